"""Taking knowledge away. A format turns a view into text; only `destination` touches the disk."""
