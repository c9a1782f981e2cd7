"""Checks that compare a proposal with the evidence and return findings."""
