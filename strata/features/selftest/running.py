"""One run of the self-test: its questions, each with its memory, and the report."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from strata.core.format.document import plain_key
from strata.core.model.errors import StrataError, nearest
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage.config import Config
from strata.core.text.display import counted, one_line
from strata.features.notes.thread import thread_name
from strata.features.selftest.answering import Answered, Case
from strata.features.selftest.conditions import Memories, checked_condition
from strata.features.selftest.evidence import missing
from strata.features.selftest.grading import graded
from strata.features.selftest.making import Maker
from strata.features.selftest.own import Items, own_questions
from strata.features.selftest.question import KINDS
from strata.features.selftest.results import QuestionResult, Report, Score
from strata.services.llm import usage_of

_CHECKED = {
    "evidence": "No model answered. This checked only that each briefing holds the evidence for its question.",
    "answers": "Code graded the answers given.",
    "model": "Code graded a model's answers.",
}


class Settings(NamedTuple):
    condition: str
    budget: int | None
    kinds: tuple[str, ...]
    per_kind: int | None
    seed: int
    thread: str | None
    own: Items


class Test(NamedTuple):
    """`kinds` are all that were asked for, with or without questions."""

    cases: list[Case]
    kinds: list[str]
    condition: str
    budget: int
    day: str
    config: Config
    warnings: list[str]


def prepared(snapshot: Snapshot, view: View, settings: Settings) -> Test:
    condition, thread = checked_condition(settings.condition), thread_name(snapshot, settings.thread)
    own = own_questions(view, settings.own)
    every = list(dict.fromkeys((*KINDS, *(question.kind for question in own))))
    for kind in (wanted := list(map(plain_key, settings.kinds))):
        if kind not in every:
            hint = f"{nearest(kind, every)}The kinds are {', '.join(every)}."
            raise StrataError("bad-value", f"{kind[:60]!r} is not a kind of question.", hint)
    kinds = [kind for kind in every if kind in wanted or not wanted]
    most = snapshot.config.number("selftest", "per-kind", 12) if settings.per_kind is None else settings.per_kind
    maker = Maker(view, thread, settings.seed) if most > 0 else None
    made = [question for kind in kinds if maker and kind in KINDS for question in maker.questions(kind, most)]
    questions = list({each.id: each for each in (*made, *own) if each.kind in kinds}.values())
    if not questions or not view.entries():
        hint = "File some facts first, ask for more kinds, or give your own with --questions."
        raise StrataError("no-questions", "The store gives no questions to ask.", hint)
    kinds = [kind for kind in kinds if maker or any(question.kind == kind for question in questions)]
    memories = Memories(snapshot, view, condition, settings.budget, thread)
    cases = [(question, memories.of(question)) for question in questions]
    budget = snapshot.config.budget if settings.budget is None else settings.budget
    unread = len(snapshot.catalog.unreadable())
    warnings = [f"{counted(unread, 'file')} cannot be read and gave no questions: see `strata check`."] * bool(unread)
    return Test(cases, kinds, condition, budget, view.day, snapshot.config, [*snapshot.notices, *warnings])


def _result(case: Case, mode: str, answered: Answered | None) -> QuestionResult:
    question, memory = case
    lack = missing(question, memory)
    result: QuestionResult = {
        "id": question.id,
        "ok": lack is None,
        "kind": question.kind,
        "abstained": None,
        "tokens": memory.tokens,
        "mode": mode,
        "evidence": lack is None,
        "why": lack,
        "question": question.text,
        "about": question.about,
    }
    if answered is None:
        return result
    answer = answered.answers.get(question.id)
    ok, abstained = graded(question, answer) if answer else (False, False)
    expected = " and ".join(repr(group[0]) for group in question.expected) or "an abstention"
    why = f"answered {one_line(answer, 80)!r}, and not {expected}" if answer else "not answered"
    why += f" ({answered.refused[question.id]})" if question.id in answered.refused else ""
    why += f"; {lack}" if lack else ""
    return {**result, "ok": ok, "abstained": abstained, "why": None if ok else why, "answer": answer}


def _score(results: Sequence[QuestionResult]) -> Score:
    passed, total = sum(result["ok"] for result in results), len(results)
    return {
        "total": total,
        "passed": passed,
        "rate": passed / total if total else None,
        "abstained": sum(bool(result["abstained"]) for result in results),
        "tokens": sum(result["tokens"] for result in results),
    }


def report(test: Test, mode: str, answered: Answered | None = None) -> Report:
    """A run that fails the audit has no score and no results: nobody knows what its model was really shown."""
    data: Report = {
        "mode": mode,
        "condition": test.condition,
        "budget": test.budget,
        "as_of": test.day,
        "valid": True,
        "warnings": list(test.warnings),
        "ok": False,
        "checked": "The run is invalid, and was not scored.",
        "kinds": {},
        "results": [],
    }
    if answered and answered.calls:
        from strata.features.curation.audit import audit, limits_of

        verdict = audit(answered.calls, limits=limits_of(test.config))
        data = {**data, "valid": verdict["valid"], "audit": verdict, "usage": usage_of(answered.calls)}
    if not data["valid"]:
        return data
    results = [_result(case, mode, answered) for case in test.cases]
    if unanswered := sum(not result["answer"] for result in results) if answered else 0:
        data["warnings"].append(f"{counted(unanswered, 'question')} had no answer, which counts as a wrong one.")
    return {
        **data,
        "ok": all(result["ok"] for result in results),
        "checked": _CHECKED[mode],
        **_score(results),
        "kinds": {kind: _score([result for result in results if result["kind"] == kind]) for kind in test.kinds},
        "results": results,
    }


def check_writable(path: str | os.PathLike[str]) -> None:
    """Before a run, so that a model's answers are not lost to a wrong path."""
    file = Path(path)
    if os.path.isdir(file) or not os.access(file if os.path.exists(file) else file.parent, os.W_OK):
        raise StrataError(
            "cannot-write", f"Cannot write the results to {file}.", "Name a file in a folder that exists."
        )


def save(path: str | os.PathLike[str], data: Report) -> None:
    """An invalid run leaves one line that says so, lest an earlier run's results pass for its own."""
    lines: Sequence[object] = (
        data["results"] if data["valid"] else [{"valid": False, "reasons": data["audit"]["reasons"]}]
    )
    try:
        Path(path).write_bytes("".join(json.dumps(line) + "\n" for line in lines).encode())
    except OSError as error:
        message = f"Cannot write the results to {os.fspath(path)}: {error.strerror}."
        raise StrataError("cannot-write", message, "Check the free space and the permissions.") from None
