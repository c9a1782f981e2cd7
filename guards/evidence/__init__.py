"""Readers that turn text into typed values with their spans."""
