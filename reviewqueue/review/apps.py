from importlib import import_module

from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "reviewqueue.review"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
