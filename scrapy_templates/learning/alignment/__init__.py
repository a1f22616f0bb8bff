"""Matches pages against each other, to find their fields with no examples."""
