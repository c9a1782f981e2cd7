from django.apps import AppConfig


class InsightsConfig(AppConfig):
    name = "reviewqueue.insights"

    def ready(self) -> None:
        from reviewqueue.insights import audit, shadow
        from reviewqueue.jobs import signals

        signals.judged.connect(audit.sample)
        signals.erased.connect(shadow.forget)
