"""`import jsonl`: restoring an export, and plain lines from other tools."""
