"""Proposals that wait for a verdict, and the two model roles that make them from a transcript."""
