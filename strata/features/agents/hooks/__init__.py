"""The hooks: what an agent is told, and when."""
