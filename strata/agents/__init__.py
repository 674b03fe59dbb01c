"""What a coding agent runs: the hooks and the MCP server."""
