"""Readers of other people's documents. Each turns files into a `Harvest`, and knows nothing of the store."""
