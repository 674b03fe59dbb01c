"""What the parts of this package hand to each other."""

from __future__ import annotations

from typing import NamedTuple


class Statement(NamedTuple):
    """An entry's text, and the file of the repository in which it is written.

    `text` is Markdown and begins at `line` of `path`; `line` is 0 in an entry's own file.
    `recorded` is the entry's `anchors:` key, if it has one.
    `confirmed` is the stamp of its last confirmation as the file spells it. An entry that is not `factual` (a goal,
    a question, a failed attempt) is tied to the files that it names, but no change to them makes it false.
    """

    key: str
    path: str
    text: str
    line: int = 0
    headings: tuple[str, ...] = ()
    recorded: tuple[str, ...] | None = None
    confirmed: str = ""
    factual: bool = True
    is_decision: bool = False

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]


class Anchor(NamedTuple):
    """A thing in the repository that a text names.

    `place` is the file in which the text says that a name or value stands; for a path in a drawn tree, the tree's
    top folder. A value whose setting is only described ("a 30-second timeout") has `words` in place of `text`.
    """

    kind: str
    text: str
    value: str = ""
    place: str = ""
    words: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.text.removeprefix("./")


class Mention(NamedTuple):
    """An anchor in its sentence. It is not `asserted` in an example, a plan or a statement of absence."""

    anchor: Anchor
    sentence: str
    line: int
    asserted: bool


class Held(NamedTuple):
    """An anchor that held, and the files that showed it. A value's anchor has the code's own name and spelling."""

    anchor: Anchor
    witnesses: tuple[str, ...]
    # How many lines into the statement it is named, where that is known.
    offset: int | None = None
    # The number of its mention, if it was found in the present code. History is asked about it only once it fails.
    untraced: int | None = None


class Basis(NamedTuple):
    """The anchors that once held.

    `commits` has for each mention the commit at which its sentence was written, or "" if history was not asked.
    `provisional` if such a sentence is uncommitted, and `unfinished` if time ran out.
    """

    held: list[Held]
    commits: list[str]
    provisional: bool = False
    unfinished: bool = False


class Outcome(NamedTuple):
    """How an anchor has fared. `change` is None while it holds, else `gone`, `moved` or `value`.

    `now` is the new path or value. `witnesses` are the files that decided it: while they stay as they are, so does
    the outcome. What is gone has none, since it may come back in any file.
    """

    change: str | None = None
    now: str | None = None
    witnesses: tuple[str, ...] = ()


def holds(*witnesses: str) -> Outcome:
    return Outcome(None, None, witnesses)


GONE = Outcome("gone")


class Tie(NamedTuple):
    """An anchor that holds, and the file that shows it."""

    kind: str
    anchor: str
    path: str
    asserted: bool


class Touch(NamedTuple):
    """A change that rewrote what a statement names. `file` is the changed file; `path` and `line` the statement's."""

    key: str
    anchor: str
    file: str
    why: str
    score: float
    path: str
    line: int
