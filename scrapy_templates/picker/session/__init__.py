"""All that a user does in the picker, and all its state. Nothing here knows of HTTP or of a browser."""

from scrapy_templates.picker.session.downloads import Download
from scrapy_templates.picker.session.session import Session
from scrapy_templates.picker.session.surroundings import Fetcher, Project

__all__ = ["Download", "Fetcher", "Project", "Session"]
