"""The reference for intake: a Django view with no middleware that inserts one row, on our database settings."""

import json
import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import models
from django.http import HttpRequest, JsonResponse
from django.urls import path

os.environ["DJANGO_SETTINGS_MODULE"] = "reviewqueue.settings"
settings.MIDDLEWARE, settings.ROOT_URLCONF = [], __name__
application = get_wsgi_application()


class Row(models.Model):
    body = models.JSONField()

    class Meta:
        app_label = "benchmarks"
        db_table = "bare_row"

    def __str__(self) -> str:
        return str(self.pk)


def insert(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"id": Row.objects.create(body=json.loads(request.body)).pk}, status=202)


urlpatterns = [path("", insert), path("ready", lambda request: JsonResponse({}))]
