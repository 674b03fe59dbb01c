"""Memory for AI agents and the people who work with them, kept as plain Markdown in Git."""

__version__ = "0.1.0"
