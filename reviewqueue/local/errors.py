class CannotStart(Exception):
    """Something this installation needs could not be set up. The message says what to do."""
