"""Which entries a text is about: by keywords always, and by meaning too when a model is switched on."""

from strata.services.search.loading import open_semantic
from strata.services.search.ranking import find, neighbours
from strata.services.search.results import Hit, Searchable
from strata.services.search.semantic import Semantic

__all__ = ["Hit", "Searchable", "Semantic", "find", "neighbours", "open_semantic"]
