"""Coding agents: their hooks, the MCP server, and the set-up that wires both in."""
