"""The web server that the user's browser talks to."""
