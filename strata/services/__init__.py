"""Capabilities that several features share: search, probes and language models."""
