"""The store beside its Git history: hand edits, conflicts, the log and changes in belief."""
