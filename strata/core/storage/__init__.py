"""The only layer that touches a store's files: the index, the write path and Git."""
