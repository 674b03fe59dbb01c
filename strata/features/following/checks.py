"""What `check` says of followed sources, beyond those that cannot be read."""

from __future__ import annotations

from collections.abc import Iterator

from strata.core.followed.follower import Follower
from strata.core.followed.outdated import is_out_of_date
from strata.core.followed.sources import from_store
from strata.core.model.results import Problem
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import command, one_line
from strata.features.following.report import notices_of


def source_problems(snapshot: Snapshot, view: View) -> Iterator[Problem]:
    def warning(code: str, path: str, line: int | None, message: str, hint: str) -> Problem:
        return Problem(code, "warning", from_store(snapshot.root, snapshot.top, path), line or 1, message, hint)

    for entry in view.entries():
        if entry.followed and is_out_of_date(view, entry):
            message = f'This still says "{one_line(entry.claim, 100)}", but {entry.id} is {view.fate(entry)}.'
            hint = f"Bring the file up to date; `{command('why', entry.id)}` says what holds now."
            yield warning("source-out-of-date", entry.followed.path, entry.followed.line, message, hint)
    for notice in notices_of(Follower(snapshot.root, snapshot.config).readings(snapshot.index.db)):
        path, line, message = notice["path"], notice["line"], notice["message"]
        if notice["kind"] == "masked":
            hint = "Take it out, and revoke it if it was ever committed."
            yield warning("source-credential", path, line, f"In this followed file, {message}.", hint)
        elif notice["kind"] == "guessed" and "status" in message:
            hint = "Give it a status such as accepted, proposed, rejected, deprecated or superseded."
            yield warning("source-status", path, line, f"In this followed file: {message.rstrip('.')}.", hint)
