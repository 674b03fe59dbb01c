"""Text to entry and back. Pure: nothing here touches a disk."""
