"""The only code that reads or writes the source of a template."""
