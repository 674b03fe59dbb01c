"""`import`: copies what the readers find into the store, as one act that may be run again."""
