"""The review queue, and the part of it that needs nobody's judgement."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import counted
from strata.features.consolidate import single_entries
from strata.features.consolidate.notes import idle_notes
from strata.features.consolidate.overlaps import overlaps
from strata.features.consolidate.proposal import Proposal
from strata.features.consolidate.results import ApplyDetails
from strata.services.search.recall import semantic_of

if TYPE_CHECKING:
    from strata.acts.draft import Draft

ASSUMPTION_DAYS = 90
GOAL_DAYS = 14
NOTE_DAYS = 14


def queue(snapshot: Snapshot, view: View, core_cost: Callable[[Entry], int]) -> list[Proposal]:
    """What may mislead a reader comes first, and what is merely untidy last."""
    config, semantic = snapshot.config, semantic_of(snapshot)
    days = config.number("consolidate", "assumption-days", ASSUMPTION_DAYS)
    proposals = [
        *single_entries.doubts(view),
        *overlaps(view, semantic.similar_pairs if semantic else None),
        *single_entries.reviews(view),
        *single_entries.goals(snapshot, view, config.number("consolidate", "goal-days", GOAL_DAYS)),
        *idle_notes(snapshot, view, config.number("consolidate", "note-days", NOTE_DAYS)),
        *single_entries.crowded_core(view, config.budget, core_cost),
        *single_entries.dead_core(view),
        *single_entries.missing_reasons(view),
        *single_entries.assumptions(view, days, partial(_held_by_code, snapshot, view)),
    ]
    return sorted(proposals, key=lambda each: (-each.rank, each.ids))


def _held_by_code(snapshot: Snapshot, view: View, entries: list[Entry]) -> set[str]:
    """The entries that assert something of the code, and so fall into doubt by themselves when it changes."""
    if view.known_at or view.day != snapshot.moment.today:
        return set()
    return {key for key, ties in snapshot.code.ties(entries).items() if any(tie.asserted for tie in ties)}


def apply_safe_part(draft: Draft) -> None:
    """One act. Merges come first, since a folded entry is dead and may have been in the core."""
    from strata.acts.merging import merge

    merges = [each for each in overlaps(draft.before) if each.safe]
    for each in merges:
        merge(draft, each.ids[1:], each.ids[0], describe=False)
    marked = [each for each in single_entries.dead_core(draft.view) if each.safe]
    for each in marked:
        draft.update(draft.require(each.ids[0]), "consolidate", {"core": None})
        draft.details.append(f"no longer core: {each.ids[0]}")
    draft.extra |= ApplyDetails(applied=[each.to_item(draft.before) for each in (*merges, *marked)])
    folded = sum(len(each.ids) - 1 for each in merges)
    done = [f"merge {counted(folded, 'duplicate')}"] if merges else []
    done += [f"take {counted(len(marked), 'dead entry', 'dead entries')} out of the core"] if marked else []
    draft.describe("consolidate", f"consolidate: {', '.join(done)}" if done else "Nothing is safe to do unasked.")
