"""Capabilities that several features share: search, probes, language models, and finding what is in doubt."""
