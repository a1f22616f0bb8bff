"""Counts what each theme finds, and says so when a site has changed or a crawl may have lost pages."""
