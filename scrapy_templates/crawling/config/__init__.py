"""Reads and checks a spider's attributes when its crawl starts."""
