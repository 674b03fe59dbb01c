"""What every kind of anchor must provide.

The two questions are not mirror images. To have held, an anchor must be the project's own, beyond doubt. To still
hold, any trace of it will do. What falls between the two is never reported.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from strata.core.anchors.model import Anchor, Held, Outcome
from strata.core.anchors.trees import Tree


class Kind(NamedTuple):
    """The last argument of all but `tokens` is the folder of the statement's file, for relative paths."""

    # The tokens for which the others will search.
    tokens: Callable[[Anchor], Iterable[str]]
    # The anchor with its witnesses, if the tree plainly has it.
    establish: Callable[[Anchor, Tree, str], Held | None]
    # How an anchor that held has fared. It reads the witnesses first, and the rest of the tree only if they fail.
    check: Callable[[Held, Tree, str], Outcome]
    # The anchor with its witnesses, if it holds in the tree whatever history may say of it.
    present: Callable[[Anchor, Tree, str], Held | None]
