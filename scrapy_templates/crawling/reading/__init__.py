"""Turns a response into items."""
