"""One folder for each feature: `verbs.py` (its `Store` methods), `cli.py`, `mcp.py`, `checks.py`, and its logic."""
