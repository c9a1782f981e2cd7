"""Reads an invoice into an answer for each field. `reading.read` is the way in."""
