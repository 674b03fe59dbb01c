"""Comparing claims without a model: which say the same, which disagree, and where a text repeats one."""

from strata.core.claims.exact import exact_form, same_text
from strata.core.claims.index import ClaimIndex, Mention, Pair, Rival
from strata.core.claims.likeness import pairs_by_meaning

__all__ = ["ClaimIndex", "Mention", "Pair", "Rival", "exact_form", "pairs_by_meaning", "same_text"]
