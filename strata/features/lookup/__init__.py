"""Looking entries up: search, list, show, why and sweep."""
