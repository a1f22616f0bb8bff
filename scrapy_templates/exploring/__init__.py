"""Looks around a site from one of its pages: for pages of the same kind, and for the way to the next."""
