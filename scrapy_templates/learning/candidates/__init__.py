"""Proposes the rules that could capture a value."""
