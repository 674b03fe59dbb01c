"""Git: the one runner, history through GitPython, and commits on the terms of the team."""
