"""Comparing claims without a model: which say the same, which disagree, and where a text repeats one."""

from strata.claims.exact import exact_form, same_text
from strata.claims.index import ClaimIndex, Mention, Pair, Rival

__all__ = ["ClaimIndex", "Mention", "Pair", "Rival", "exact_form", "same_text"]
