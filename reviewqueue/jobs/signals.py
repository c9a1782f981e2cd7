"""How the apps above this one hear of a job. Each is sent inside the transaction, with `job`."""

from django.dispatch import Signal

# The guards have judged it and it has moved on; also with `attempt` and `outcome`.
judged = Signal()
# A person's decision has taken effect; also with `event`.
decided = Signal()
# Its content is being erased: drop every copy. With `whole` false (retention), its result stays.
erased = Signal()
