"""`check`: every problem in a store, with its line and its remedy."""
