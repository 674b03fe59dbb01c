"""What an import says of itself, in its result and in its commit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from strata.acts.draft import Draft
from strata.core.readers.harvest import NOTICE_KINDS, Notice
from strata.core.text import secrets
from strata.core.text.display import one_line

OUTCOMES = ("added", "superseded", "updated", "unchanged")
_LISTED = 20


def report(
    draft: Draft, form: str, names: Sequence[str], counts: Mapping[str, int], notices: Sequence[tuple[str, Notice]]
) -> None:
    """Describes the act. `names` are the sets, `counts` go by `OUTCOMES`, and each notice comes with its set."""
    tally = {outcome: counts.get(outcome, 0) for outcome in OUTCOMES}
    said = ", ".join(f"{number} {outcome}" for outcome, number in tally.items() if number)
    if not draft.touched:
        said = f"nothing changed ({tally['unchanged']} up to date)" if tally["unchanged"] else "nothing to import"
    named = [name for name in names if name != "."]
    where = f" {one_line(', '.join(named), 50)}" if 0 < len(named) < 3 else f" from {len(named)} sets" * bool(named)
    touched = [entry for key in draft.touched[:_LISTED] if (entry := draft.view.entry(key))]
    lines = [f"{entry.id} ({entry.status}): {one_line(entry.claim, 100)}" for entry in touched]
    if len(draft.touched) > _LISTED:
        lines.append(f"and {len(draft.touched) - _LISTED} more")
    draft.describe("import", f"import {form}{where}: {said}", *lines)
    draft.extra |= {"format": form, "sets": list(names), "counts": tally, **{kind: [] for kind in NOTICE_KINDS}}
    for name, notice in dict.fromkeys(notices):
        told = {key: value for key, value in vars(notice).items() if key != "kind"}
        draft.extra[notice.kind].append({"set": name, **told, "message": secrets.mask(notice.message, likely=False)})
