"""Sentences and synonyms. Search needs neither to make its terms, so they load apart from those."""
