"""What features build their `Store` methods, commands and MCP tools from."""
