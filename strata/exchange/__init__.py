"""Knowledge on its way into a store and out of it."""
