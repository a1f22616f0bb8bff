"""Stores clues for later, and works through them in another crawl."""
