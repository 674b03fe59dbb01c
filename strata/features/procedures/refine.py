"""`procedure refine`: a candidate replaces the graph only if it is sound and does not score lower.

Models and the score command run between a read and the act, so that the store is not locked while they work.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from strata.acts.draft import Draft
from strata.acts.filing import Filing
from strata.acts.given import refuse_unfit_text
from strata.acts.linking import already_superseded
from strata.acts.model_runs import Attempt, calls_so_far, record_run
from strata.acts.superseding import supersede
from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage.ids import checked_id
from strata.core.text.display import counted, one_line
from strata.features.procedures.add import body_of, warn_of_loose_nodes
from strata.features.procedures.edits import Edits, applied, edits_of
from strata.features.procedures.graph import Graph, Node
from strata.features.procedures.lookup import Procedure, to_act_on
from strata.features.procedures.rejections import Rejection, rejection, rejections_of, remember
from strata.features.procedures.results import RefineDetails
from strata.features.procedures.runs import Run, runs_of
from strata.features.procedures.scoring import Scorer
from strata.services.llm import Asker, Call, Model, Prompt, json_in, prompt_from, usage_of

ROLE = "refiner"
# What `audit` allows one render, less the canaries and a correction.
_ROOM = 5600
_MOST_TRACES = 24
_MOST_REJECTIONS = 12

NodeCheck = Callable[[tuple[Node, ...]], tuple[Node, ...]]


@dataclass
class Refinement:
    """One attempt, from what was read to the verdict. `error` is raised once what was learned is recorded."""

    procedure: Procedure
    graph: Graph
    runs: list[Run]
    known: list[Rejection]
    earlier_calls: int
    new_id: str | None = None
    source: str | None = None
    edits: Edits = field(default_factory=Edits)
    candidate: Graph | None = None
    scores: tuple[float, float] | None = None
    refused: list[Rejection] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    error: StrataError | None = None

    def prompt(self, room: int = _ROOM) -> Prompt:
        """The newest traces and rejections that fit. Failures and successes get equal shares of the traces."""
        graph = self.graph.to_dict()
        edges = [{key: value for key, value in edge.items() if value} for edge in graph["edges"]]
        traces, rejections = _MOST_TRACES, _MOST_REJECTIONS
        while True:
            prompt = prompt_from(
                ROLE,
                claim=self.procedure.entry.claim,
                nodes=graph["nodes"],
                edges=edges,
                allow_cycles=self.graph.allow_cycles,
                traces=[_trace(run) for run in _sample(self.runs, traces)],
                rejections=[{"edits": each.edits, "why": each.why} for each in self.known[::-1][:rejections]],
            )
            if prompt.tokens <= min(room, _ROOM) or traces + rejections == 0:
                return prompt
            traces, rejections = traces * 2 // 3, rejections * 2 // 3

    def propose(self, edits: Edits, checked: NodeCheck) -> None:
        """Makes the candidate, or raises. `checked` resolves the entries that new nodes name."""
        refuse_unfit_text({"edit": edits.to_dict()})
        edits = edits._replace(add_nodes=checked(edits.add_nodes))
        try:
            candidate = applied(self.graph, edits)
        except StrataError as error:
            self.refused.append(rejection(self.procedure, edits, error))
            raise
        self.edits = edits
        self.candidate = None if candidate.fingerprint == self.graph.fingerprint else candidate

    def take(self, given: object, checked: NodeCheck) -> None:
        try:
            self.propose(edits_of(given), checked)
        except StrataError as error:
            self.error = error
        if not self.error and not self.candidate:
            hint = f"Give at least one change under {', '.join(Edits._fields)}."
            self.error = StrataError("no-change", "The edits leave the graph as it is.", hint)

    def ask(self, model: Model, checked: NodeCheck) -> None:
        def validate(reply: str) -> None:
            found = json_in(reply)
            try:
                self.propose(edits_of(found), checked)
                self._refuse_repeat()
            except StrataError as error:
                self.candidate = None
                self.attempts.append(Attempt(ROLE, "edit", error.code))
                raise
            self.attempts.append(Attempt(ROLE, "edit" if self.candidate else "skip"))

        prompt = self.prompt(model.room)
        if prompt.tokens > model.room:
            message = f"The graph takes about {prompt.tokens:,} tokens, and the model has room for {model.room:,}."
            raise StrataError("prompt-too-long", message, "Raise --model-context, or give --edits.")
        asker = Asker(model, self.earlier_calls)
        try:
            asker.ask(prompt, validate)
        except StrataError as error:
            hint = error.hint.replace("Nothing was written.", "The graph is unchanged.")
            self.error = StrataError(error.code, error.message, hint)
        self.calls = asker.calls

    def _refuse_repeat(self) -> None:
        """A person may score a refused graph again, on new tasks. A model may not: it would pass by chance."""
        for each in self.known:
            if self.candidate and each.candidate == self.candidate.fingerprint:
                message = f"This very graph was refused on {each.recorded_at[:10]}. {each.why}"
                raise StrataError("already-rejected", message, "Propose another edit, or none.")

    def gate(self, scorer: Scorer) -> None:
        """Both graphs are scored now, since a kept score would not notice a change of the tasks."""
        if self.candidate is None:
            return
        entry = self.procedure.entry
        try:
            self.scores = old, new = (
                scorer.score(entry, self.graph, "present"),
                scorer.score(entry, self.candidate, "candidate"),
            )
        except StrataError as error:
            self.error = error
            return
        if new < old:
            message = f"The candidate scores {new:.15g}, lower than the {old:.15g} of the present graph."
            self.error = StrataError("lower-score", message, f"Try another edit than: {self.edits.summary}.")
            refused = rejection(self.procedure, self.edits, self.error)
            self.refused.append(refused._replace(candidate=self.candidate.fingerprint, score=old, candidate_score=new))

    def conclude(self, draft: Draft) -> None:
        entry = self.procedure.entry
        kept = [each for each in self.refused if remember(draft, entry, each)]
        record_run(draft, "procedure refine", self.calls, self.attempts)
        draft.extra |= RefineDetails(usage=usage_of(self.calls)) if self.calls else {}
        if self.error or self.candidate is None or self.scores is None:
            subject = f"refuse {counted(len(kept), 'edit')} of {entry.id}" if kept else f"keep {entry.id} as it is"
            details = (f"{each.summary}: {each.why}" for each in kept)
            draft.describe("procedure-refine", subject, *details, *([] if self.error else ["The refiner had no edit."]))
            draft.shown.append(entry.id)
            draft.extra |= RefineDetails(accepted=False)
            return
        old, new = self.scores
        present = to_act_on(draft.snapshot, draft.view, entry.id)
        if present.version != self.procedure.version:
            message = f"The graph of {entry.id} was edited while the candidate was scored."
            raise StrataError("changed-meanwhile", message, "Nothing was written. Run the command again.")
        entry = present.entry
        fields: dict[str, Any] = {key: value for key in ("related", "probes") if (value := entry.field(key))}
        fields["source"] = self.source or f"Refinement of {entry.id}, scored {new:.15g}"
        body = body_of(self.candidate, present.parsed.before, present.parsed.after)
        reason = f"Refined, with a score of {new:.15g} against {old:.15g}: {self.edits.summary}"
        supersede(draft, entry.id, Filing(entry.claim, fields, body, self.new_id), reason=reason)
        warn_of_loose_nodes(draft, self.candidate)
        draft.extra |= RefineDetails(accepted=True, score=old, candidate_score=new, edits=self.edits.to_dict())


def begin(
    snapshot: Snapshot, view: View, name: str, allow_cycles: bool, new_id: str | None, source: str | None
) -> Refinement:
    """What the act would refuse is refused here, before anything is spent on scores."""
    procedure = to_act_on(snapshot, view, name)
    graph, draft = procedure.required_graph(), Draft(snapshot, None)
    entry = draft.require(procedure.entry.id)
    if view.successors(entry.key):
        raise already_superseded(view, entry)
    if new_id is not None and draft.is_taken(checked_id(new_id)):
        raise StrataError("id-taken", f"The ID {new_id} is taken.", "Choose another, or leave --id out.")
    graph = graph._replace(allow_cycles=graph.allow_cycles or allow_cycles)
    runs, known = runs_of(view, procedure), rejections_of(view, entry)
    return Refinement(procedure, graph, runs, known, calls_so_far(view), new_id, source and one_line(source))


def _sample(runs: list[Run], most: int) -> list[Run]:
    ranked = [
        (rank, run)
        for outcome in ("failure", "success")
        for rank, run in enumerate(each for each in reversed(runs) if each.outcome == outcome)
    ]
    return [run for _, run in sorted(ranked, key=lambda pair: pair[0])[:most]]


def _trace(run: Run) -> dict[str, Any]:
    steps = [one_line(step, 120) for step in run.steps[-40:]]
    trace = {"outcome": run.outcome, "score": run.score, "steps": steps, "note": one_line(run.note, 400) or None}
    return {key: value for key, value in trace.items() if value is not None}
