"""The review desk: the queue, the item page, claims and decisions that can still be undone."""
