"""The self-test: questions made from a store's files, and a check or a grade of what its briefings can answer."""
