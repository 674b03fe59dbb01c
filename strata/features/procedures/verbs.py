"""Procedures, and the skills compiled from them."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from strata.core.model.errors import StrataError
from strata.core.snapshot import When
from strata.interface.verbs import Base, StrPath, Texts, listed

if TYPE_CHECKING:
    from strata.core.model.results import WriteResult
    from strata.features.procedures.graph import Node
    from strata.features.procedures.results import Ahead, Shown
    from strata.services.llm import Choice


class ProcedureVerbs(Base):
    def procedure_add(
        self,
        procedure: StrPath | Mapping[str, Any],
        *,
        allow_cycles: bool = False,
        claim: str | None = None,
        source: str | None = None,
        id: str | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Files `{claim, source, nodes, edges}`, or a file of that or of a Markdown runbook (`-` for standard input).

        `claim`, `source` and `id` go before those of the procedure.
        """
        from strata.core.format.json_input import one_object
        from strata.features.procedures.add import add, read_procedure

        given, remarks = (
            read_procedure(procedure) if isinstance(procedure, str | os.PathLike) else (one_object(procedure)[1], [])
        )
        overrides = {"claim": claim, "source": source, "id": id}
        return self._write(lambda draft: add(draft, given, allow_cycles, overrides, remarks), dry_run, commit)

    def procedure_show(self, id: str, *, as_of: When = None, known_at: When = None) -> Shown:
        """The graph, as data, `text` and `mermaid`, with each stage's facts, the runs and the refused edits."""
        from strata.features.procedures.show import show

        return self._read(lambda snapshot, view: show(snapshot, view, id), as_of, known_at)

    def procedure_next(
        self,
        id: str,
        *,
        at: str | None = None,
        hops: int | None = None,
        advise: bool = False,
        steps: Texts | None = None,
        task: str | None = None,
        model: Choice = None,
        print_prompt: bool = False,
        as_of: When = None,
        known_at: When = None,
    ) -> Ahead:
        """The graph ahead of the node `at` (all of it, if that is unknown), and that stage's `facts`; `text` has both.

        With `advise`, a model turns the subgraph, the `task` and the last three `steps` into `advice`.
        `print_prompt` gives `{"prompt"}` and calls no model.
        """
        from strata.features.procedures.show import ahead, joined

        data = self._read(lambda snapshot, view: ahead(snapshot, view, id, at, hops), as_of, known_at)
        if not advise and not print_prompt:
            return cast("Ahead", joined(data))
        from strata.features.procedures import advisor as advising
        from strata.services.llm import connect

        prompt = advising.advisor_prompt(data, listed(steps), task)
        if print_prompt:
            return cast("Ahead", {"prompt": prompt.text})
        advice, usage = advising.advise(connect(model), prompt)
        return cast("Ahead", {**joined(data, advice), "usage": usage})

    def procedure_record(
        self,
        id: str,
        outcome: str,
        *,
        run: str | None = None,
        steps: Texts | None = None,
        score: float | None = None,
        note: str | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Records a run as a `success` or a `failure`. One that is named by `run` counts once, as last recorded."""
        from strata.features.procedures.runs import record

        taken = listed(steps)
        return self._write(lambda draft: record(draft, id, outcome, run, taken, score, note), dry_run, commit)

    def procedure_refine(
        self,
        id: str,
        *,
        edits: StrPath | Mapping[str, Any] | None = None,
        score_command: str | Sequence[str] | None = None,
        score_timeout: float = 600,
        allow_cycles: bool = False,
        new_id: str | None = None,
        source: str | None = None,
        model: Choice = None,
        print_prompt: bool = False,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Supersedes the graph with an edited one, if that is sound and `score_command` does not score it lower.

        Without `edits`, a model proposes them. A refused candidate is recorded, and then raised as a `StrataError`.
        `print_prompt` only gives the refiner's prompt, as `details["prompt"]`.
        """
        from strata.core.format.json_input import one_object
        from strata.core.model.results import WriteResult
        from strata.features.procedures.add import with_known_entries
        from strata.features.procedures.refine import begin
        from strata.features.procedures.scoring import Scorer
        from strata.services.llm import connect, is_set

        def checked(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
            return self._read(lambda _, view: with_known_entries(view, nodes))

        attempt = self._read(lambda snapshot, view: begin(snapshot, view, id, allow_cycles, new_id, source))
        if print_prompt:
            return WriteResult(summary="nothing changed", details={"prompt": attempt.prompt().text})
        if not score_command or not 0 < score_timeout < 1e7:
            hint = "Give --score-command, a program that reads a graph's JSON and prints its score on held-out tasks."
            raise StrataError("bad-request", "A refinement needs a score command, and time for it to run.", hint)
        if edits is not None:
            attempt.take(one_object(edits)[1], checked)
        elif is_set(model):
            attempt.ask(connect(model), checked)
        else:
            hint = "Give --edits FILE, or --model-command, or answer --print-prompt yourself and give that as --edits."
            raise StrataError("no-model", "There are no edits, and no model to propose them.", hint)
        attempt.gate(Scorer(score_command, score_timeout))
        if attempt.error and not attempt.refused and not attempt.calls:
            raise attempt.error
        result = self._write(attempt.conclude, dry_run, commit)
        if error := attempt.error:
            kept = ["The candidate is kept in rejection memory."] if attempt.refused and not dry_run else []
            raise StrataError(error.code, error.message, " ".join((error.hint, *kept, *result.warnings)).strip())
        return result

    def skill_compile(
        self,
        id: str,
        *,
        out: StrPath | Sequence[StrPath] | None = None,
        name: str | None = None,
        force: bool = False,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Writes `NAME/SKILL.md`, under each `out` folder or the agents' own, once the procedure has succeeded twice.

        `details` has its `name`, `files` and `text`. The files lie outside the store, and are left to be committed.
        """
        from strata.features.procedures.skills.compile import compiled, note, save

        folders = [os.fspath(each) for each in ([out] if isinstance(out, str | os.PathLike) else out or ())]
        skill = self._read(lambda snapshot, view: compiled(snapshot, view, id, folders, name, force))
        if not dry_run:
            save(skill)
        return self._write(lambda draft: note(draft, skill), dry_run, commit)
