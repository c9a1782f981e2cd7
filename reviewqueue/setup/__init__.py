"""Setting workflows up without code, putting jobs in by hand, and taking results out."""
