"""Handoff notes: a thread's working memory, kept in the journal."""
