from reviewqueue.jobs.models.job import Job, Status, Tray
from reviewqueue.jobs.models.source import Identity, SourceFile
from reviewqueue.jobs.models.trail import Attempt, Event, Finding

__all__ = ["Attempt", "Event", "Finding", "Identity", "Job", "SourceFile", "Status", "Tray"]
