"""Fetches pages and what they name through Scrapy, and keeps public pages away from private addresses."""
