"""Matches the JSON in a template against the data in a page. No engine takes part in this.

``layout`` works out which arrays give records and which give lists, ``compiler`` makes the readers.
Those, in ``readers`` and ``arrays``, fit a pattern to one value, and ``search`` finds the values to try.
``run`` holds what they share on one page.
"""
