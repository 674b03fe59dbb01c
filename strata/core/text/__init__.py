"""Plain text: its words, its cost in tokens, and what is unsafe in it."""
