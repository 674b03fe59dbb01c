"""Which entries a text is about: by keywords always, and by meaning too when a model is switched on."""

from strata.search.loading import open_semantic
from strata.search.ranking import find, neighbours
from strata.search.results import Hit, Searchable
from strata.search.semantic import Semantic

__all__ = ["Hit", "Searchable", "Semantic", "find", "neighbours", "open_semantic"]
