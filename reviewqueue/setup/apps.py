from importlib import import_module

from django.apps import AppConfig


class SetupConfig(AppConfig):
    name = "reviewqueue.setup"

    def ready(self) -> None:
        for receivers in ("news", "exports.batches"):
            import_module(f"{self.name}.{receivers}")
