"""Rebuilds the items of many sites as one item class that they share."""
