"""The user's score command. It comes from a flag and never from the store."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.storage.programs import run_program
from strata.core.text.display import one_line
from strata.core.text.secrets import mask
from strata.features.procedures.graph import Graph
from strata.features.procedures.runs import number_in
from strata.services.llm.command import user_command

SECONDS = 600.0
_UNJUDGED = "The graph is unchanged, and the candidate is not held to be rejected."


class Scorer(NamedTuple):
    command: str | Sequence[str]
    seconds: float = SECONDS

    def score(self, entry: Entry, graph: Graph, which: str) -> float:
        """The number on the last line that the command prints. Anything else is an error, and never a zero."""
        feed = json.dumps({"id": entry.id, "claim": entry.claim, "source": entry.source, **graph.to_dict()})
        failed = f"The score command gave no score for the {which} graph"
        try:
            done = run_program(user_command(self.command), stdin=feed + "\n", seconds=self.seconds, max_bytes=16 << 20)
        except StrataError as error:
            hint = "Raise --score-timeout." if error.code == "program-timeout" else error.hint
            raise StrataError("score-failed", f"{failed}: {error.message}", f"{hint} {_UNJUDGED}") from None
        if done.status:
            words = one_line(mask(done.last_words)) or "it said nothing"
            message = f"{failed}: it ended with status {done.status} ({words})."
            raise StrataError("score-failed", message, f"Make it exit with 0 whenever it has a score. {_UNJUDGED}")
        last = done.out.strip().rpartition("\n")[2].strip()
        score = number_in(last) if re.fullmatch(r"[-+\d.eE]+", last) else None
        if score is None:
            said = f"its last line is {one_line(mask(last), 80)!r}" if last else "it printed nothing"
            raise StrataError("bad-score", f"{failed}: {said}.", f"Print one number, such as 0.8, last. {_UNJUDGED}")
        return score
