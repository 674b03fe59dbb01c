"""Doubt of an entry that names something which the code once had, and no longer has."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from strata.core.model.doubt import Doubt
from strata.core.model.entry import Entry
from strata.core.rules.doubts.kind import DoubtKind, Remedy
from strata.core.text.display import command, one_line

if TYPE_CHECKING:
    from strata.core.rules.view import View


class Breakage(NamedTuple):
    """An anchor that once held and does not now. Paths are relative to the repository.

    `witness` is the file that had it, and `path` and `line` are where the statement is written. `commit` is None while
    the change is uncommitted (`pending`), and where history does not reach. If the statement can be corrected,
    `written` is what it says and `corrected` what it should say instead.
    """

    kind: str
    anchor: str
    change: str
    was: str | None
    now: str | None
    witness: str
    path: str
    line: int
    commit: str | None = None
    subject: str | None = None
    pending: bool = False
    written: str | None = None
    corrected: str | None = None

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


# What a view is told about the code: an entry's broken anchors.
CodeState = Callable[[Entry], Sequence[Breakage]]


def what_changed(broken: Breakage) -> str:
    """Such as: `make test-fast` is gone from Makefile (a1b2c3d, "Merge the test targets")."""
    anchor, witness, now = (one_line(text or "", 160) for text in (broken.anchor, broken.witness, broken.now))
    if broken.change == "value":
        was = one_line(broken.was or "", 80)
        # A number with no name of its own is known by the words around it, with a gap in its place.
        if "…" in broken.anchor:
            text = f"says {one_line(broken.written or was)}; {witness} has `{anchor.replace('…', now, 1)}`"
        elif broken.anchor.endswith(" version"):
            name = "version" if anchor == "project version" else anchor.removesuffix(" version")
            text = f"says {name} {was}; {witness} has {now}"
        else:
            text = f"says `{anchor}` is {was}; {witness} has {now}"
    elif broken.change == "moved":
        text = f"`{anchor}` has moved {'' if broken.kind == 'path' else f'from {witness} '}to {now}"
    else:
        text = f"`{anchor}` is gone" + ("" if broken.kind == "path" else f" from {witness}")
    if broken.commit:
        return f'{text} ({broken.commit[:7]}, "{one_line(broken.subject or "", 60)}")'
    return f"{text} (not committed yet)" if broken.pending else text


def corrected(text: str, breakages: Sequence[Breakage]) -> str | None:
    """The text with each moved path and changed value put right; None if it has none, or one of them twice over."""
    edits: dict[tuple[int, int], str] = {}
    for each in breakages:
        if each.written and each.corrected:
            found = list(re.finditer(rf"(?<![\w./-]){re.escape(each.written)}(?![\w/]|\.\w)", text))
            if each.change == "value" and len(found) > 1:
                return None
            edits |= {place.span(): each.corrected for place in found}
    for (start, end), new in sorted(edits.items(), reverse=True):
        text = text[:start] + new + text[end:]
    return text if edits else None


def breakage_of(view: View, entry: Entry, doubt: Doubt) -> Breakage:
    return next(each for each in view.breakages(entry) if _doubt(entry, each) == doubt)


def _doubt(entry: Entry, broken: Breakage) -> Doubt:
    return Doubt("code", (entry.id,), 0, broken.anchor, broken.change, broken.now, broken.commit)


def _detect(view: View, entry: Entry) -> list[Doubt]:
    return [_doubt(entry, each) for each in view.breakages(entry)]


def _describe(view: View, entry: Entry, doubt: Doubt) -> str:
    return what_changed(breakage_of(view, entry, doubt))


def _remedies(view: View, entry: Entry, doubt: Doubt) -> list[Remedy]:
    broken, every = breakage_of(view, entry, doubt), view.breakages(entry)
    claim = corrected(entry.claim, every) if all(each.corrected for each in every) else None
    reason = what_changed(broken._replace(pending=False)).replace("`", "").replace('"', "")
    when = "if the code is right" if claim else "to say what is true now"
    if entry.followed:
        when = f"unless you correct {one_line(broken.place)} itself, {when}"
    return [
        (command("supersede", entry.id, claim or "NEW CLAIM"), when),
        (command("bury", entry.id, "--as", "retired", "--reason", reason), "if it no longer applies"),
        (command("confirm", entry.id), "if it still holds"),
    ]


KIND = DoubtKind("code", _detect, _describe, _remedies, "names code that has changed")
