"""One group of hand edits, completed into the act that it stands for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypedDict

from strata.acts.burying import end_before_burial
from strata.acts.draft import STAMP, Draft
from strata.acts.given import checked_category
from strata.acts.guard import Company
from strata.acts.linking import fix_predecessors, in_cycles, last_live_status, link, refuse_cycle, unlink
from strata.acts.open_goals import refuse_ending_goal
from strata.core.claims import same_text
from strata.core.format.editor import edit as edit_lines
from strata.core.format.reader import claim_hash, read_document, read_entry
from strata.core.format.reformatted import differ_in_marks
from strata.core.model.entry import DEAD_STATUSES, LINK_KEYS, Entry, alternatives, key_of
from strata.core.model.errors import StrataError
from strata.core.rules.catalog import MemoryCatalog
from strata.core.rules.view import View
from strata.core.text import secrets
from strata.core.text.decoding import decode
from strata.core.text.display import command, one_line
from strata.features.history.edit_messages import act_of, describe
from strata.features.history.edits import Edit, Version
from strata.features.history.overwritten_files import struck_out, with_its_burial

# What belongs to the old entry alone, when its edited file becomes a new one.
_NOT_INHERITED = (
    *("history", "recorded-at", "recorded-by", "claim-hash", "supersedes", "superseded-by", "split", "reason"),
    *("aliases", "verified-at", "origin", "origin-set", "despite", "dropped", "anchors", "older-history"),
)


class Rewording(TypedDict):
    """An item of `details["reworded"]`: a changed claim that became a supersession. `id` is the old entry's."""

    id: str
    was: str
    now: str


class Answers(NamedTuple):
    """What only the person knows, by the ID of an entry."""

    reason: Callable[[str], str | None]
    is_typo: Callable[[str], bool]


def record_edits(draft: Draft, edits: Sequence[Edit], answers: Answers) -> None:
    _Recorder(draft, answers).record(edits)


class _Recorder:
    def __init__(self, draft: Draft, answers: Answers) -> None:
        self.draft = draft
        self.answers = answers
        self.by_hand = f"written by hand by {draft.author}" if draft.author else "written by hand"
        # For a file that was renamed as its claim changed: the new name, which the new claim keeps.
        self.new_names: dict[str, Entry] = {}

    def record(self, edits: Sequence[Edit]) -> None:
        draft = self.draft
        edits = [self._under_its_old_name(self._as_meant(edit)) for edit in edits]
        for edit in edits:
            if edit.now:
                secrets.refuse(decode(edit.now.data).text, edit.entry.path)
        rewordings = [(edit, old) for edit in edits if (old := self._take(edit))]
        for edit in edits:
            if edit.is_renamed:
                self._follow_rename(edit)
            if edit.now and edit.was:
                self._revive(edit)
            self._withdraw(edit)
        made = [self._supersede(edit, old) for edit, old in rewordings]
        entries = [draft.view.require(entry.id) for entry in (*(edit.entry for edit in edits), *made)]
        cyclic = in_cycles(draft.view, entries)
        for entry in entries:
            self._join_sides(entry, entry.key in cyclic)
        for edit in edits:
            self._end(edit)
        describe(draft, edits)
        # The doubt that is reported is the doubt that the edits caused, so it is measured from before them.
        earlier = MemoryCatalog((edit.was.entry for edit in edits if edit.was), base=draft.snapshot.catalog)
        draft.before = View(earlier, draft.before.day)

    def _as_meant(self, edit: Edit) -> Edit:
        name = edit.entry.id
        if (buried := with_its_burial(edit)) and not self.answers.reason(name):
            revive = command("revive", name, "--reason", "WHY")
            self.draft.warnings.append(
                f"{name} was written over, and stays {buried.entry.status}. To undo that: {revive}"
            )
            return buried
        return (None if self.answers.is_typo(name) else struck_out(edit)) or edit

    def _is_typo(self, edit: Edit) -> bool:
        old_claim = edit.old_claim()
        names = [version.entry.id for version in edit if version]
        return any(map(self.answers.is_typo, names)) or bool(old_claim and _reads_alike(old_claim, edit.entry.claim))

    def _under_its_old_name(self, edit: Edit) -> Edit:
        """DEF-14 saved as DEF-30 with another claim is a supersession, in which each claim keeps its own name."""
        if not (edit.was and edit.now and edit.is_renamed) or edit.old_claim() is None or self._is_typo(edit):
            return edit
        was = edit.was.entry
        self.new_names[was.key] = edit.entry
        return Edit(edit.was, Version(edit.entry._replace(id=was.id, path=was.path), edit.now.data))

    def _take(self, edit: Edit) -> Entry | None:
        """Brings one file into the draft. For a claim that changed in substance, gives the restored entry."""
        draft, entry = self.draft, edit.entry
        if edit.was and edit.was.entry.path != entry.path:
            draft.include(edit.was.entry.path)
        if edit.now is None:
            assert edit.was is not None
            draft.adopt(entry._replace(reworded=False), edit.was.data, {}, None)
            return None
        if (present := draft.before.entry(entry.id)) and present.twin:
            draft.require(entry.id)
        old_claim, is_typo = edit.old_claim(), self._is_typo(edit)
        if old_claim is not None and not is_typo:
            return self._restore(edit, old_claim)
        if entry.reworded and old_claim is None and not is_typo:
            hint = f"If it was a typo, run `{command('commit', entry.id, '--amend')}`; or put the old claim back."
            hint += " If it was also renamed in a commit, give --base with a revision before that."
            raise StrataError("reworded", f"The claim of {entry.id} changed, and Git has no earlier text of it.", hint)
        was = {**edit.unexplained(draft.before), **({"claim": old_claim} if old_claim else {})}
        data = edit_lines(
            edit.now.data, {"claim-hash": claim_hash(entry.claim)} if entry.reworded else {}, edit.lost_events()
        )
        if not entry.recorded_at:
            _refuse_unfit(draft, entry)
            hold_against_the_dead(draft, entry)
            self._complete(entry.path, data)
            return None
        act = "amend" if old_claim else act_of(was, entry)
        note = self.answers.reason(entry.id) if act in ("amend", "edit", "confirm", "revive") else None
        draft.adopt(read_entry(entry.path, data), data, was, act, note)
        return None

    def _complete(self, path: str, data: bytes) -> Entry:
        draft, entry, present = self.draft, read_entry(path, data), read_document(data).blocks
        today = draft.snapshot.moment.filing_day
        stated = {key: entry.field(key) for key in ("category", "status") if key not in present}
        data = edit_lines(data, stated)
        entry = draft.adopt(read_entry(path, data), data, {}, None)
        defaults = {
            "source": self.by_hand,
            "valid-from": min(today, entry.valid_until or today),
            "recorded-by": draft.author,
        }
        missing = {key: value for key, value in defaults.items() if not entry.field(key)}
        return draft.update(entry, None, {**missing, "recorded-at": STAMP})

    def _restore(self, edit: Edit, old_claim: str) -> Entry:
        """The file as it was before the rewording. What else was changed with the claim goes to the new entry."""
        assert edit.now is not None
        entry = edit.entry
        if edit.was and not edit.new_events():
            buried = entry.status in DEAD_STATUSES and entry.status != edit.was.entry.status
            ending = {key: entry.field(key) for key in ("status", "valid-until", "superseded-by") if entry.field(key)}
            data = edit_lines(edit.was.data, ending) if buried else edit.was.data
        else:
            data = edit_lines(
                edit.now.data, {"claim": old_claim, "claim-hash": claim_hash(old_claim)}, edit.lost_events()
            )
        old = read_entry(entry.path, data)._replace(reworded=False)
        if old.status in DEAD_STATUSES and not (edit.was and edit.was.entry.status not in DEAD_STATUSES):
            hint = f'Put back "{one_line(old_claim, 300)}", and file the new claim on its own.'
            hint += f" If it was a typo, run `{command('commit', entry.id, '--amend')}`."
            raise StrataError("reworded", f"{entry.id} is {old.status}, so a new claim cannot supersede it.", hint)
        rewording = f"To keep it under the new words, run `{command('commit', entry.id, '--amend')}`."
        refuse_ending_goal(edit.was.entry if edit.was else old, rewording)
        hold_against_the_dead(self.draft, self.new_names.get(entry.key, entry))
        if not old.recorded_at:
            return self._complete(entry.path, data)
        was = Edit(edit.was, Version(old, data)).unexplained(self.draft.before)
        return self.draft.adopt(old, data, was, "supersede" if was else None)

    def _supersede(self, edit: Edit, old: Entry) -> Entry:
        assert edit.now is not None
        draft, edited = self.draft, edit.entry
        was = edit.was.entry if edit.was else edited
        values: dict[str, Any] = dict.fromkeys(_NOT_INHERITED)
        if edited.valid_from == was.valid_from:
            values["valid-from"] = max(draft.snapshot.moment.filing_day, old.valid_from or "")
        if edited.source == was.source:
            values["source"] = self.by_hand + (f"; the earlier claim came from: {old.source}" if old.source else "")
        if edited.status in (*DEAD_STATUSES, "open"):
            values["status"] = "assumed" if last_live_status(was) == "open" else last_live_status(was)
        if edited.valid_until and edited.valid_until <= (values.get("valid-from") or edited.valid_from or ""):
            values["valid-until"] = None
        folder = edited.path.rpartition("/")[0]
        category = edited.category if edited.category in draft.snapshot.config.categories else "finding"
        named = self.new_names.get(edited.key)
        path = named.path if named else f"{folder}/{draft.new_id(category, edited.claim)}.md"
        values["supersedes"] = tuple(name for name in edited.supersedes if name not in was.supersedes) or None
        new = self._complete(path, edit_lines(edit.now.data, values))
        own_reason = edited.reason if edited.reason != was.reason else None
        link(draft, old, new, reason=own_reason or self.answers.reason(old.id) or "The claim was changed by hand")
        draft.shown.append(new.id)
        draft.extra.setdefault("reworded", []).append(Rewording(id=old.id, was=old.claim, now=new.claim))
        return new

    def _follow_rename(self, edit: Edit) -> None:
        """The old name stays as an alias, for the journal, history lines and other branches."""
        assert edit.was is not None
        draft, old, entry = self.draft, edit.was.entry, self.draft.view.require(edit.entry.id)
        if old.key not in map(key_of, entry.aliases):
            draft.update(entry, "rename", {"aliases": (*entry.aliases, old.id)})

        def renamed(item: str) -> str:
            return " or ".join(entry.id if key_of(name) == old.key else name for name in alternatives(item))

        for key in LINK_KEYS:
            for holder in draft.view.linking(entry.key, key):
                if not (holder.mount or holder.reworded or holder.twin):
                    value = holder.field(key)
                    names = renamed(value) if isinstance(value, str) else tuple(dict.fromkeys(map(renamed, value)))
                    draft.update(holder, None, {key: names})

    def _revive(self, edit: Edit) -> None:
        assert edit.was is not None
        draft, entry = self.draft, self.draft.view.require(edit.entry.id)
        by_hand = edit.unexplained(draft.before)
        if by_hand.get("status") not in DEAD_STATUSES or entry.status in DEAD_STATUSES:
            return
        if living := [end for end in draft.view.live_ends(entry) if not entry.merged_into]:
            message = f"{entry.id} was set to {entry.status}, but {living[0].id} replaced it and is live."
            raise StrataError("successor-live", message, f"Bury {living[0].id} first, or set the status back.")
        for successor in draft.view.successors(entry.key):
            unlink(draft, entry, successor, "revive")
        until = end_before_burial(entry._replace(status=by_hand["status"]))
        undone = {"valid-until": until, "reason": None, "merged-into": None, "superseded-by": None, "dropped": None}
        draft.update(entry, "revive", {key: value for key, value in undone.items() if key not in by_hand})

    def _withdraw(self, edit: Edit) -> None:
        """A proposal that is deleted or buried takes nothing with it, as with `bury`."""
        entry = self.draft.view.require(edit.entry.id)
        was_open = edit.was is not None and edit.was.entry.status == "open" and not edit.new_events()
        if was_open and (edit.now is None or entry.status in DEAD_STATUSES):
            fix_predecessors(self.draft, entry._replace(status="open"), "bury")

    def _join_sides(self, entry: Entry, is_cyclic: bool) -> None:
        draft = self.draft
        older = [(found, entry) for name in draft.view.predecessor_ids(entry.key) if (found := draft.view.entry(name))]
        newer = [(entry, found) for name in draft.view.successor_ids(entry.key) if (found := draft.view.entry(name))]
        for old, new in (*older, *newer):
            if is_one_sided(draft.view, draft.view.require(old.id), draft.view.require(new.id)):
                if is_cyclic:
                    refuse_cycle(draft.view, old, new)
                if not new.mount and not new.recorded_at and not draft.view.require(new.id).recorded_at:
                    self._complete(new.path, draft.snapshot.read(new.path) or b"")
                reason = None if old.reason else draft.view.reason(old) or self.answers.reason(old.id)
                link(draft, old, new, reason=reason)

    def _end(self, edit: Edit) -> None:
        """A deleted entry is retired, and a dead status gets its date and reason."""
        draft, entry = self.draft, self.draft.view.require(edit.entry.id)
        deleted = edit.now is None and entry.status not in DEAD_STATUSES
        buried = entry.status in DEAD_STATUSES and (
            "status" in edit.unexplained(draft.before) or not edit.entry.recorded_at
        )
        if not (deleted or buried) or entry.merged_into:
            return
        values: dict[str, Any] = {"status": "retired" if deleted else entry.status}
        if values["status"] in ("retired", "superseded") and (deleted or not entry.valid_until):
            today = draft.snapshot.moment.filing_day
            values["valid-until"] = max(min(today, draft.view.end(entry) or today), entry.valid_from or "")
        if deleted or not entry.reason:
            unsaid = (
                "Its file was deleted" if deleted else None if entry.superseded_by else f"Marked {entry.status} by hand"
            )
            values["reason"] = self.answers.reason(entry.id) or unsaid
            draft.extra.setdefault("buried", []).append(entry.id)
        draft.update(entry, "bury" if edit.entry.recorded_at else None, values)


def _reads_alike(old: str, new: str) -> bool:
    """Whether two claims differ only in case, spacing, or how their Markdown is spelled."""
    from markdown_it import MarkdownIt

    render = MarkdownIt().renderInline
    return same_text(old, new) or differ_in_marks(old, new) or same_text(render(old), render(new))


def _refuse_unfit(draft: Draft, entry: Entry) -> None:
    """What `file` would refuse is not recorded for having been written by hand."""
    checked_category(entry.category, draft.snapshot.config)
    if entry.valid_from and entry.valid_until and entry.valid_until < entry.valid_from:
        message = f"{entry.id} ends on {entry.valid_until}, before it starts on {entry.valid_from}."
        raise StrataError("bad-period", message, "Correct one of the two dates.")


def hold_against_the_dead(draft: Draft, entry: Entry) -> None:
    """The guard, for a claim written by hand."""
    view = draft.before
    if view.phase(entry) == "dead":
        return
    company = Company(draft, without=entry.key)
    try:
        company.refuse_resurrection(entry.claim, [name for name in entry.despite if view.entry(name)])
    except StrataError as error:
        dead = next(each for each in company.restating(entry.claim) if not (each.merged_into or each.dropped))
        hint = f"If it has become true again, add the line `despite: [{dead.id}]` to its front matter."
        raise StrataError(error.code, error.message, hint) from None


def is_one_sided(view: View, old: Entry, new: Entry) -> bool:
    if old.mount or new.mount or new.status in ("open", "rejected"):
        return False
    linked = new.key in map(view.resolve, old.superseded_by) and old.key in map(view.resolve, new.supersedes)
    # An import leaves out a date that its source does not give.
    undated = old.status == "superseded" and not old.valid_until and not old.origin
    return not linked or old.status not in DEAD_STATUSES or undated
