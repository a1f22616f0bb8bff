"""Runs ``Click`` clues in a browser."""
