from django.urls import path

from reviewqueue.operations import health

urlpatterns = [path("healthz", health.healthz, name="healthz")]
