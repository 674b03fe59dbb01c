"""The ID rules that acts use."""

from strata.core.storage.ids import checked_id, random_suffix, stem_of

__all__ = ["checked_id", "random_suffix", "stem_of"]
