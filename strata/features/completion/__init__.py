"""Tab completion for shells."""
