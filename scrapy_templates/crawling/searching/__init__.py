"""Runs a spider's ``SEARCH``."""
