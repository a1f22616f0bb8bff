"""Checks and ranks the candidate rules."""
