"""The self-test."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from strata.core.model.errors import StrataError
from strata.core.snapshot import When
from strata.interface.verbs import Base, StrPath, Texts, listed

if TYPE_CHECKING:
    from strata.core.format.json_input import Objects
    from strata.features.selftest.results import Comparison, Report, Sheet
    from strata.services.llm import Choice


class SelftestVerbs(Base):
    def selftest(
        self,
        *,
        condition: str = "headstoned",
        budget: int | None = None,
        kinds: Texts | None = None,
        per_kind: int | None = None,
        seed: int = 0,
        thread: str | None = None,
        questions: Objects | None = None,
        sheet: bool = False,
        answers: Objects | None = None,
        model: Choice = None,
        out: StrPath | None = None,
        progress: Callable[[int, int], None] | None = None,
        as_of: When = None,
        known_at: When = None,
    ) -> Report | Sheet:
        """Asks questions made from the files, and checks that each briefing holds the evidence.

        With `answers` or a `model`, it grades answers; `model={}` is the one in the user's configuration.
        `sheet` gives the questions alone. `questions` and `answers` are JSON Lines files, or lists of mappings.
        `out` gets the results as JSON Lines. `progress(done, total)` is called as the model answers.
        """
        from strata.core.format.json_input import objects_in
        from strata.features.selftest import answering, running
        from strata.features.selftest.own import answers_in
        from strata.services.llm import connect

        if sheet + (answers is not None) + (model is not None) > 1 or (sheet and out):
            message = "A run prints a sheet, or grades answers, or asks a model; and a sheet has no results for --out."
            raise StrataError("bad-request", message, "Give only one of --sheet, --answers and a model.")
        if out:
            running.check_writable(out)
        own = [] if questions is None else objects_in(questions)
        settings = running.Settings(condition, budget, listed(kinds), per_kind, seed, thread, own)
        answerer = None if model is None else connect(model)
        test = self._read(lambda snapshot, view: running.prepared(snapshot, view, settings), as_of, known_at)
        if sheet:
            return answering.sheet(test.cases, test.day)
        if answerer:
            data = running.report(test, "model", answering.ask_all(answerer, test.cases, test.day, progress))
        elif answers is not None:
            given = answers_in(objects_in(answers), {question.id for question, _ in test.cases})
            data = running.report(test, "answers", answering.Answered(given, {}, []))
        else:
            data = running.report(test, "evidence")
        if out:
            running.save(out, data)
        return data

    @staticmethod
    def selftest_compare(a: Objects, b: Objects) -> Comparison:
        """Pairs two runs: `rate_a`, `rate_b`, `gained`, `lost` and the exact McNemar `p`, overall and in `kinds`."""
        from strata.core.format.json_input import objects_in
        from strata.features.selftest.comparing import compare

        return compare(objects_in(a), objects_in(b))
