"""Holding entries against the world: `verify`, and predictions with `predict` and `observe`."""
