"""Stores clues for later, and works through stored ones."""
