"""Goals, predictions and the audit: a model proposes, and code decides.

Every briefing imports this package for a goal's next step, so nothing here may import anything heavy.
"""

from strata.goals.auditing import audit

__all__ = ["audit"]
