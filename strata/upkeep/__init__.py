"""The store beside its Git history: checks, hand edits, conflicts, the log and changes in belief."""
