"""Running an installation: health, status, metrics and retention."""
