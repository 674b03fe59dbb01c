"""The acts. Each fills in a `Draft`, which becomes a `Change`; none of them touches the disk."""
