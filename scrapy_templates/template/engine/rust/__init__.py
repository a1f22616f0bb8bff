"""The Python side of the compiled engine, whose source is in rust/. Its way in is ``search.search``."""
