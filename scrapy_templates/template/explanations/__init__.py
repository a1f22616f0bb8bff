"""Says why a template does not match a page, and what would."""
