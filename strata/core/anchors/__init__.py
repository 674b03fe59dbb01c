"""Anchors: the things in the repository that an entry's text names, and whether the code still has them."""
