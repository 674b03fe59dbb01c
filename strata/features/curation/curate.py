"""`curate`: from a transcript, through the distiller and the curator, to proposals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from strata.acts.draft import Draft
from strata.acts.model_runs import calls_so_far, record_run
from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.decoding import read_input
from strata.core.text.display import counted, one_line
from strata.features.curation.chunking import chunks
from strata.features.curation.curator import ROLE, Curator, curator_prompt
from strata.features.curation.distiller import cost_of, distill, distiller_prompts, evidence_in, task_of
from strata.features.curation.grounding import Prober
from strata.features.curation.memory import Memory, memory_near
from strata.features.curation.proposals import judged_by, state_of
from strata.features.curation.propose import put_in_inbox, tally
from strata.features.curation.results import CurateDetails
from strata.features.curation.screening import Item, report_on, screened
from strata.features.curation.transcripts import Turn, turns_of
from strata.features.curation.verdicts import enact
from strata.services.llm import Asker, Model, Prompt, usage_of

T = TypeVar("T")

MAX_PROBES = 4
GRADES = ("pass", "fail")
# What the results of the curator's probes may add to its prompt, at most a third of what is free.
_PROBE_TOKENS = 700


class Read(Protocol):
    def __call__(self, use: Callable[[Snapshot, View], T], /) -> T: ...


class Task(NamedTuple):
    """A transcript and its grade. `digest` names the transcript without keeping it."""

    turns: list[Turn]
    grade: str
    name: str
    digest: str
    # The numbers of its lines that could not be read.
    unread: list[int]


def task_in(path: str | Path, grade: str) -> Task:
    if grade not in GRADES:
        raise StrataError("bad-grade", f"The grade is {one_line(str(grade), 40)!r}.", "Give pass or fail.")
    name = "standard input" if path == "-" else one_line(Path(path).name, 80)
    text = read_input(path)
    unread: list[int] = []
    try:
        turns = turns_of(text, unread)
    except StrataError as error:
        raise error.at(name) from None
    return Task(turns, grade, name, sha256("\n".join(map(str, turns)).encode()).hexdigest()[:12], unread)


def warnings_on(task: Task) -> list[str]:
    if not task.unread:
        return []
    return [f"{task.name}:{task.unread[0]}: not valid JSON; {counted(len(task.unread), 'line')} left out in all."]


class _Plan(NamedTuple):
    """What the store says about a curation, and how the curator's prompt is shared out, in tokens."""

    root: Path
    categories: list[str]
    probes: int
    evidence: int
    evidence_and_memory: int


def _plan(snapshot: Snapshot, room: int) -> _Plan:
    categories = list(snapshot.config.categories)
    free = room - curator_prompt(categories, "pass").tokens - 20
    if free < 600:
        raise StrataError("model-settings", "The curator's instructions fill the context.", "Raise --model-context.")
    free -= min(_PROBE_TOKENS, free // 3)
    return _Plan(
        snapshot.top, categories, snapshot.config.number("curation", "max-probes", MAX_PROBES), free // 2, free
    )


def _memory(read: Read, plan: _Plan, evidence: Sequence[str]) -> Memory:
    return read(
        lambda snapshot, view: memory_near(snapshot, view, evidence, plan.evidence_and_memory - cost_of(evidence))
    )


def given_evidence(path: str | Path) -> list[str]:
    """A reply to the distiller's prompt, from an agent that answered by hand."""
    try:
        return evidence_in(read_input(path), 1 << 30)
    except StrataError as error:
        raise error.at(str(path)) if error.code.startswith("reply-") else error from None


def prompts_for(read: Read, task: Task, room: int, role: str, evidence: Sequence[str] | None) -> list[Prompt]:
    """For an agent that answers in place of a model. Without evidence, its curator is shown the transcript itself."""
    plan = read(lambda snapshot, _: _plan(snapshot, room))
    texts = [str(turn) for turn in task.turns]
    if role == "distiller":
        return distiller_prompts(texts, room, plan.evidence, task_of(task.turns))
    if role != ROLE:
        raise StrataError("bad-request", f"There is no role {one_line(role, 40)!r}.", "Give distiller or curator.")
    items = _excerpt(texts, plan.evidence) if evidence is None else evidence
    sample = items[:: len(items) // 60 + 1]
    memory = read(lambda snapshot, view: memory_near(snapshot, view, sample, plan.evidence_and_memory - plan.evidence))
    return [curator_prompt(plan.categories, task.grade, items, memory, (), plan.probes, by_hand=True)]


def _excerpt(texts: Sequence[str], tokens: int) -> list[str]:
    """The transcript's lines; of a long one, how it began and how it ended."""
    lines = [line for text in texts for line in text.split("\n") if line.strip()]
    # Every line costs a token, so those further in than that could never be shown.
    lines[tokens:-tokens] = []
    lines = [piece for line in lines for piece in chunks([line], 100)]
    if cost_of(lines) <= tokens:
        return lines
    first, last = (
        sum(total <= share for total in accumulate(cost_of([line]) for line in ordered))
        for ordered, share in ((lines, tokens // 3), (lines[::-1], tokens * 2 // 3))
    )
    gap = "[The middle is left out: go by what you remember of it, or start with --role distiller.]"
    return [*lines[:first], gap, *lines[len(lines) - last :]]


@dataclass
class Curation:
    """What the two roles came to. Nothing is written until `record` runs as an act."""

    task: Task
    evidence: list[str]
    memory: Memory
    curator: Curator
    items: list[Item]

    @classmethod
    def of(cls, read: Read, task: Task, model: Model) -> Curation:
        plan, earlier = read(lambda snapshot, view: (_plan(snapshot, model.room), calls_so_far(view)))
        asker, prober = Asker(model, earlier), Prober(plan.root, plan.probes)
        evidence = distill(asker, task.turns, plan.evidence)
        memory = _memory(read, plan, evidence)
        curator = Curator(
            asker,
            prober,
            partial(curator_prompt, plan.categories, task.grade, evidence, memory),
            lambda items: read(lambda snapshot, _: screened(snapshot, items, prober, task.digest)),
            task.grade,
            f"curated from {task.name}, graded {task.grade}",
        )
        return cls(task, evidence, memory, curator, curator.decide())

    def record(self, draft: Draft, accept: bool) -> None:
        curator, prober = self.curator, self.curator.prober
        # The store may have changed while the model worked.
        items = screened(draft.snapshot, self.items, prober, self.task.digest)
        now = [item for item in items if accept and item.stands and self._is_fresh(draft.before, item)]
        subjects = []
        for item in now:
            enact(draft, item.op, prober)
            subjects.append(draft.subject)
        later = [item for item in items if item not in now]
        new, listed = put_in_inbox(draft, later, self.memory.seen, self.task.digest)
        details = report_on(draft, [item._replace(advice=()) if item in now else item for item in items], listed)
        draft.warnings += [*warnings_on(self.task), *curator.warnings]
        calls = curator.asker.calls
        run = record_run(draft, "curate", calls, [*curator.attempts, *(item.attempt(ROLE) for item in items)])
        draft.extra |= CurateDetails(
            **details,
            evidence=self.evidence,
            probes=prober.results,
            usage=usage_of(calls),
            refused_probes=curator.refused_probes,
            run=run,
        )
        outcome = [f"{len(now):,} accepted"] * accept + [counted(len(new), "proposal")] * bool(new or not accept)
        subject = f"curate {self.task.name}: {', '.join(outcome)}{tally(details, len(new))}"
        draft.describe("curate", subject, *subjects, *(each["summary"] for each in listed))

    def _is_fresh(self, view: View, item: Item) -> bool:
        states = {entry.key: state_of(view, entry) for entry in judged_by(view, item.op)}
        return all(self.memory.seen.get(key, state) == state for key, state in states.items())
