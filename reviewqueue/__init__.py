"""A human review queue for small local models."""
