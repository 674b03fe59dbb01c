"""`commit`: finding every unrecorded edit, and cutting them into acts on separate files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypedDict

from strata.acts.draft import Draft
from strata.acts.perform import Writer, conclude
from strata.core.format.reader import claim_hash, read_file
from strata.core.model.change import Change, FileChange
from strata.core.model.entry import LINK_KEYS, Entry, key_of
from strata.core.model.errors import StrataError
from strata.core.model.results import Problem, WriteResult
from strata.core.rules.history import last_stamp, unheeded_status
from strata.core.rules.view import View, id_in
from strata.core.snapshot import Snapshot
from strata.core.storage.config import load
from strata.core.storage.git.settings import git_settings
from strata.core.storage.repository import Repository
from strata.core.text.display import counted
from strata.features.history.aborted_acts import bring_back
from strata.features.history.edit_acts import Answers, is_one_sided, record_edits
from strata.features.history.edits import Edit, Edits, Version, edits_since
from strata.features.history.moved_store import record_move
from strata.features.history.overwritten_files import against_its_burial, as_new, with_its_record
from strata.features.history.revisions import Revisions, repository_of

Plan = list[tuple[Change, WriteResult]]
# More files than this that were stamped in one second are one batch; as many more hand-written ones are one arrival.
_BATCH = 20
_ARRIVAL = 100


class CommitDetails(TypedDict):
    """`skipped` is what a person must decide. `uncommitted` says why Git did not take everything, if it did not."""

    acts: list[WriteResult]
    skipped: list[Problem]
    uncommitted: str | None


def record_all(writer: Writer, answers: Answers, base: str | None, only: Sequence[str]) -> WriteResult:
    """Acts that an abort undid come back first, and a move of the store goes before the edits made with it."""
    settings = git_settings(load(writer.root)).overridden(writer.commit)
    not_brought_back: list[Problem] = []
    notes = [] if only else bring_back(replace(writer, commit=False), not_brought_back)
    results = [move] if (move := record_move(writer, settings)) else []
    skipped: list[Problem] = []
    if not (move and move.details.get("uncommitted")):
        recorded, more = replace(writer, patient=settings.mode == "commit").perform_all(
            lambda snapshot: _plan(snapshot, writer.author, answers, base, only, skipped, settings.mode)
        )
        results, notes = [*results, *recorded], [*notes, *more]
    refusal = next(filter(None, (result.details.get("uncommitted") for result in results)), None)
    if not refusal and settings.mode != "none" and (refusal := _lack_of_git(writer)):
        notes.append(f'Nothing can be committed. {refusal} To do without Git, set mode = "none" under [git].')
    details = CommitDetails(acts=results, skipped=[*not_brought_back, *skipped], uncommitted=refusal)
    return _summary(details, notes, writer.dry_run)


def _lack_of_git(writer: Writer) -> str | None:
    repository = Repository.around(writer.root)
    if repository is None:
        return "The store is in no Git repository (run `git init`)."
    return None if repository.text("version") else "Git is not installed."


def baseline(snapshot: Snapshot, base: str | None, *, strict: bool = False) -> tuple[Revisions | None, Edits]:
    """The edits since the last commit, or since the branch left `base`. Without Git there are none to be seen.

    With `strict`, a Git that is there and fails is an error.
    """
    try:
        revisions = Revisions(snapshot, repository_of(snapshot))
    except StrataError as error:
        if base or (strict and error.code == "git"):
            raise
        return None, Edits([], [], {}, [])
    head = revisions.repository.sure_head()
    start = revisions.fork_point(revisions.commit(base), head or "HEAD") if base else head
    return revisions, edits_since(snapshot, revisions, start)


def _plan(
    snapshot: Snapshot,
    author: str | None,
    answers: Answers,
    base: str | None,
    only: Sequence[str],
    skipped: list[Problem],
    mode: str,
) -> Plan:
    """An edit that cannot be recorded holds back no other: it is added to `skipped`."""
    view = snapshot.view()
    revisions, edits = baseline(snapshot, base, strict=True)
    pending = set(revisions.changed_since(revisions.repository.sure_head())) if revisions and base else None
    unreadable = () if only else snapshot.index.unreadable_files()
    skipped[:] = [
        Problem(f.code, "error", f.path, f.line, f.message, f.hint) for f in unreadable if f.code != "stray-file"
    ]
    every = {edit.entry.key: edit for edit in (*_unfinished(snapshot, view), *edits.entries)}
    originals = {entry.claim_hash: entry for entry in view.entries() if not entry.reworded}
    every = {key: _with_origin(originals, revisions, against_its_burial(snapshot, edit)) for key, edit in every.items()}
    named = [id_in(name) for name in only]
    wanted = {key_of(name) if key_of(name) in every else view.require(name).key for name in named}
    changed = pending if pending is not None else {each.entry.path for edit in edits.entries for each in edit if each}
    plan: Plan = []
    for group in _groups(view, list(every.values())):
        if wanted and not any(edit.entry.key in wanted for edit in group):
            continue
        draft = Draft(snapshot, author)
        try:
            record_edits(draft, [with_its_record(edit) for edit in group], answers)
            change, result = conclude(draft)
        except StrataError as error:
            skipped.append(Problem(error.code, "error", group[0].entry.path, 1, error.message, error.hint))
            continue
        if change.files or changed.intersection(change.edited):
            plan.append((change, result))
    others = [path for path in edits.others if pending is None or path in pending]
    plan = plan if only else [*_other_files(others, edits.lost), *plan]
    if mode == "commit":
        return plan
    # Where people commit for themselves, an act that is complete on disk needs staging at most.
    unstaged = set(revisions.unstaged()) if revisions and mode == "stage" else set()
    return [(change, result) for change, result in plan if change.files or unstaged.intersection(change.paths)]


def _other_files(paths: list[str], lost: dict[str, bytes]) -> Iterator[tuple[Change, WriteResult]]:
    records = [path for path in paths if path != "strata.toml"]
    changes = []
    if "strata.toml" in paths:
        changes.append(Change("configure", "configure the store", edited=("strata.toml",)))
    if records:
        changes.append(
            Change("record", f"record {counted(len(records), 'file')} of the journal and inbox", edited=tuple(records))
        )
    if lost:
        files = tuple(FileChange(path, None, data) for path, data in lost.items())
        changes.append(Change("restore", f"restore {counted(len(lost), 'file')} of the journal", files=files))
    return ((change, WriteResult(summary=change.subject, paths=tuple(change.paths))) for change in changes)


def _unfinished(snapshot: Snapshot, view: View) -> Iterator[Edit]:
    """What is incomplete on its face, also if it was committed with plain Git."""
    for entry in view.entries():
        if entry.mount:
            continue
        half_linked = any(is_one_sided(view, entry, new) for new in view.successors(entry.key))
        is_unheeded = view.overwritten(entry) or (unheeded_status(entry) and not follows_its_source(entry))
        if snapshot.has_file(entry) and (entry.reworded or not entry.recorded_at or half_linked or is_unheeded):
            now = Version(entry, snapshot.read(entry.path) or b"")
            yield Edit(now if entry.recorded_at else None, now)


def follows_its_source(entry: Entry) -> bool:
    """Whether its status may differ from its history because its source changed, and not by anyone's hand."""
    return bool(entry.followed or (entry.dropped and entry.origin))


def _with_origin(originals: dict[str | None, Entry], revisions: Revisions | None, edit: Edit) -> Edit:
    """For a claim that no longer matches its hash: the version in Git that does, or the entry it was copied from."""
    entry = edit.entry
    if edit.now is None or not entry.reworded or (edit.was and not edit.was.entry.reworded):
        return edit
    path = edit.was.entry.path if edit.was else entry.path
    for data in revisions.earlier(path) if revisions else ():
        old = read_file(path, data)
        if isinstance(old, Entry) and claim_hash(old.claim) == entry.claim_hash:
            return Edit(Version(old, data), edit.now)
    return as_new(edit.now, originals[entry.claim_hash]) if entry.claim_hash in originals else edit


def _groups(view: View, edits: list[Edit]) -> list[list[Edit]]:
    """Edits go together if recording them could write to the same file. Oldest first."""
    parent: dict[str, str] = {}

    def root(key: str) -> str:
        while parent.setdefault(key, key) != key:
            parent[key] = parent.setdefault(parent[key], parent[key])
            key = parent[key]
        return key

    stamped: dict[str, list[str]] = defaultdict(list)
    for edit in edits:
        for other in _neighbours(view, edit):
            parent[root(other)] = root(edit.entry.key)
        if edit.was is None or edit.new_events():
            stamped[last_stamp(edit.entry)].append(edit.entry.key)
    for stamp, keys in stamped.items():
        for key in keys if len(keys) > (_BATCH if stamp else _ARRIVAL) else ():
            parent[root(key)] = root(keys[0])
    groups: dict[str, list[Edit]] = defaultdict(list)
    for edit in sorted(edits, key=lambda edit: (last_stamp(edit.entry) or "9", edit.entry.key)):
        groups[root(edit.entry.key)].append(edit)
    return list(groups.values())


def _neighbours(view: View, edit: Edit) -> Iterator[str]:
    for entry in (version.entry for version in edit if version):
        yield entry.key
        merged = [entry.merged_into] if entry.merged_into else []
        names = (
            *entry.supersedes,
            *entry.superseded_by,
            *view.successor_ids(entry.key),
            *view.predecessor_ids(entry.key),
        )
        yield from map(view.resolve, (*names, *merged))
        if edit.is_renamed:
            yield from (holder.key for key in LINK_KEYS for holder in view.linking(view.resolve(entry.id), key))


def _summary(details: CommitDetails, notes: Sequence[str], dry_run: bool) -> WriteResult:
    """One result for all the acts."""
    results = details["acts"]
    subjects = [result.summary for result in results]
    summary = (
        subjects[0] if len(subjects) == 1 else f"record {len(subjects):,} acts" if subjects else "nothing to record"
    )
    return WriteResult(
        summary=summary,
        entries=tuple(entry for result in results for entry in result.entries),
        commit=next((result.commit for result in reversed(results) if result.commit), None),
        warnings=tuple(dict.fromkeys((*notes, *(warning for result in results for warning in result.warnings)))),
        doubted=tuple({entry.id: entry for result in results for entry in result.doubted}.values()),
        paths=tuple(path for result in results for path in result.paths),
        dry_run=dry_run,
        details=details,
    )
