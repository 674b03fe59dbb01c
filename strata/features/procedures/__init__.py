"""Procedures: graphs of steps in an entry's body, their recorded runs, and refinement behind a score gate."""
