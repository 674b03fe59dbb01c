"""Agent Skills, compiled from procedures that have proved themselves. The entry always outranks its skill."""
