"""The outbox: callbacks and notifications."""
