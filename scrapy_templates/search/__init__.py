"""One request and one item class for many sites."""
