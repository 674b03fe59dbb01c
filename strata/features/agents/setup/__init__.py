"""Wiring Strata into a coding agent's settings, and checking what is wired."""
