"""Failure records, and the gate on plans."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.core.snapshot import When
from strata.interface.verbs import Base, StrPath, Texts, listed

if TYPE_CHECKING:
    from strata.acts.draft import Draft
    from strata.core.format.json_input import Objects
    from strata.services.llm import Choice


class FailureVerbs(Base):
    def failure_add(
        self, records: Objects | None = None, *, dry_run: bool = False, commit: bool | None = None, **fields: Any
    ) -> WriteResult:
        """Files one failure from `tried=`, `because=` and `instead=`, with `command=` and `error=` if a command failed.

        Or files `records`, all or nothing: a mapping, several, or a JSON file (`-` for standard input).
        """
        from strata.core.format.json_input import objects_in
        from strata.features.failures.add import file_failure, file_failures

        if (records is None) != bool(fields):
            hint = "Give --tried, --because and --instead, or else a JSON file."
            raise StrataError("bad-request", "A failure is filed from either its fields or a file.", hint)
        if records is None:
            # Even an empty `tried` marks the one-line form, so that an error names that form's fields.
            record = {**fields, "tried": fields.get("tried") or ""}
            return self._write(lambda draft: file_failure(draft, record), dry_run, commit)
        given = objects_in(records)
        return self._write(lambda draft: file_failures(draft, given), dry_run, commit)

    def failure_distill(
        self,
        ids: Texts,
        *,
        record: Objects | None = None,
        model: Choice = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Makes one deep record of several rounds. `record` answers the prompt; without it a model is asked."""
        from strata.acts.model_runs import calls_so_far, record_run
        from strata.core.format.json_input import one_object, placed
        from strata.features.failures import distill as distilling
        from strata.services.llm import Asker, connect, usage_of

        names = listed(ids)
        rounds, earlier = self._read(lambda _, view: (distilling.rounds_named(view, names), calls_so_far(view)))
        if record is not None:
            place, given = one_object(record)
            try:
                distilling.deep_record(rounds, given)
            except StrataError as error:
                raise placed(error, place) from None
            return self._write(lambda draft: distilling.distill(draft, names, given), dry_run, commit)
        asker = Asker(connect(model), earlier)
        answer = distilling.ask(asker, rounds)

        def act(draft: Draft) -> None:
            distilling.distill(draft, names, answer)
            draft.extra["usage"] = usage_of(asker.calls)
            if draft.touched:
                record_run(draft, "failure distill", asker.calls)

        return self._write(act, dry_run, commit)

    def failure_distill_prompt(self, ids: Texts) -> str:
        """What `failure distill --print-prompt` prints."""
        from strata.features.failures.distill import prompt_for, rounds_named

        names = listed(ids)
        return self._read(lambda _, view: prompt_for(rounds_named(view, names)).text)

    def failure_bank(
        self,
        topic: Texts | None = None,
        *,
        task: str | None = None,
        budget: int | None = None,
        as_of: When = None,
        known_at: When = None,
    ) -> dict[str, Any]:
        """The failures that still hold: `text` for a prompt, and `records` in the form that `failure_add` takes."""
        from strata.features.failures.bank import bank

        topics = listed(topic)
        return self._read(lambda _, view: bank(view, topics, task, budget), as_of, known_at)

    def review(
        self,
        plan: StrPath | None = None,
        *,
        text: str | None = None,
        record: bool = False,
        as_of: When = None,
        known_at: When = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> dict[str, Any]:
        """Holds a plan, given as a file or as `text`, against failures and headstones. It does not raise: see `passed`.

        `entries` are those that bear on it, and `missing` the IDs that lack a stance. `related` are the IDs of
        failures that only share its subject. `record` journals the verdicts.
        """
        from strata.core.text.decoding import read_input
        from strata.features.failures import gate
        from strata.features.failures.plans import read_plan

        if (plan is None) == (text is None):
            raise StrataError("bad-request", "A review takes one plan.", "Give either its path or `text`.")
        if record and (as_of or known_at):
            raise StrataError("bad-request", "A review of the past cannot be recorded.", "Leave --record out.")
        name = "plan" if plan is None or plan == "-" else os.fspath(plan)
        read = read_plan(read_input(plan) if plan is not None else text or "", name)
        if not any(character.isalnum() for character in read.prose):
            raise StrataError("empty-plan", f"{name}: the plan is empty.", "Write what you mean to do, then review it.")
        if not record:
            return self._read(lambda s, view: gate.result(view, gate.judge(s, view, read, name), name), as_of, known_at)

        def act(draft: Draft) -> None:
            judged = gate.judge(draft.snapshot, draft.before, read, name)
            draft.extra |= {**gate.result(draft.before, judged, name), "record": None}
            draft.warnings += judged.warnings
            gate.keep(draft, judged, read, name if name == "plan" else _shared_name(name, draft.snapshot.top))

        done = self._write(act, dry_run, commit)
        return {
            **done.details,
            "summary": done.summary,
            "commit": done.commit,
            "rivals": [],
            "dry_run": done.dry_run,
            "warnings": [*dict.fromkeys(done.warnings)],
        }


def _shared_name(path: str, top: Path) -> str:
    """What every clone calls the plan. A path on this machine has no place in the journal."""
    full = Path(os.path.realpath(path))
    return full.relative_to(top).as_posix() if full.is_relative_to(top) else full.name
