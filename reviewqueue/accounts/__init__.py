"""Users, their roles per workflow, and API tokens."""
