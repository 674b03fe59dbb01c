"""The MCP server. Only `server` imports the SDK."""
