"""Goals: a model proposes, and a test decides.

Every briefing imports this package for a goal's next step, so nothing here may import anything heavy.
"""
