"""Failure records: what was tried, why it failed and what to do instead; and the gate that holds plans to them."""
