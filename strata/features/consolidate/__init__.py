"""Keeping a store tidy: the review queue, its safe part, and the search for dead claims in other texts."""
