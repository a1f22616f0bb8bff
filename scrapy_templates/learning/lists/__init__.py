"""Learns the template of a list of records."""
