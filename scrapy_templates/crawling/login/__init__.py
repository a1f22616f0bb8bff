"""Pages behind a login: a request with credentials, which parts of it are secret, and how to hide them."""
