"""Workflows, their immutable versions, and how each kind obtains a proposal."""
