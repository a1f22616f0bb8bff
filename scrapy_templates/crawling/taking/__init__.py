"""Feeds a crawl from the clue store."""
