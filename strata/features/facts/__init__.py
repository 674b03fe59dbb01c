"""Making a store, and the acts on its entries: file, supersede, bury, revive, confirm and merge."""
