"""Matches the JSON in a template against the data in a page. No engine takes part in this.

``layout`` works out which arrays give records and which give lists, ``readers`` fit a pattern to one value,
and ``search`` finds the values to try. ``run`` holds what they share on one page.
"""
