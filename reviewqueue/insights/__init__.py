"""Drift, the audit sample, replay, shadow runs and `eval`."""
