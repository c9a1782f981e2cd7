from django.urls import path

from reviewqueue.operations import health, metrics, views

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("metrics", metrics.metrics, name="metrics"),
    path("status/", views.status, name="status"),
    path("items/<uuid:id>/erase/", views.erase, name="erase"),
]
