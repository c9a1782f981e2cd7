from django.urls import include, path

from reviewqueue.insights.api import router as insights_router
from reviewqueue.jobs.api.root import api, public_urls

api.add_router("", insights_router)

urlpatterns = [
    path("api/v1/", public_urls()),
    path("", include("reviewqueue.review.urls")),
    path("", include("reviewqueue.accounts.urls")),
    path("", include("reviewqueue.setup.urls")),
    path("", include("reviewqueue.insights.urls")),
    path("", include("reviewqueue.operations.urls")),
]
