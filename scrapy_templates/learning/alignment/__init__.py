"""Lines pages, or the rows of a list, up against each other, to find their fields with no examples.

    regions ──► labelled, unlabelled, repeats ──► choosing ──► naming ──► whole_page or rows ──► printer

``regions`` holds what is compared. The next three each propose one kind of ``Field``, and ``choosing`` keeps
those that are worth having and that the real matcher gives back. For a list, ``row_finding`` comes first.
Every number that can be tuned is in ``tuning``.
"""
