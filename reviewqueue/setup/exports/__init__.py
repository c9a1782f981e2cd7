"""Results as files. Everything streams, so memory does not grow with the number of rows."""
