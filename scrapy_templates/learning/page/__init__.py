"""A page as the learner sees it: its tree, and the places that hold a value."""
