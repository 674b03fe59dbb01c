"""Other stores, read beside this one: adding, allowing and removing them."""
