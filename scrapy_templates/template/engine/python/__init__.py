"""The reference engine, in Python. Its way in is ``search.ProgramSearch``."""
