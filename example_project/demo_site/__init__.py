"""A small site to crawl without a network. Each section is a module that gives its routes."""

from demo_site.server import serve

__all__ = ["serve"]
