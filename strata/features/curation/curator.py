"""The curator sees the evidence, the grade and nearby entries, may look at the repository, and alone proposes."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from strata.acts.model_runs import Attempt
from strata.core.model.errors import StrataError
from strata.core.text.display import one_line
from strata.features.curation.grounding import Prober
from strata.features.curation.memory import Memory
from strata.features.curation.operations import Operation, listed_operations
from strata.features.curation.reply_schema import reply_schema
from strata.features.curation.results import RefusedProbe, refusal_of
from strata.features.curation.screening import Item, prepared
from strata.services import probes
from strata.services.llm import Asker, Prompt, json_in, prompt_from

ROLE = "curator"
# These have commands of their own, which admit them by stricter rules.
_RESERVED_CATEGORIES = ("commitment", "procedure")
_RESERVED_KEYS = ("core", "despite")
_NO_MEMORY = Memory([], [], {})


def curator_prompt(
    categories: Sequence[str],
    grade: str,
    evidence: Sequence[str] = (),
    memory: Memory = _NO_MEMORY,
    observations: Sequence[dict[str, Any]] = (),
    probes_left: int = 1,
    by_hand: bool = False,
) -> Prompt:
    allowed = [name for name in categories if name not in _RESERVED_CATEGORIES]
    return prompt_from(
        ROLE,
        reply_schema(allowed, [entry["id"] for entry in memory.entries], probes_left > 0),
        categories=allowed,
        grade=grade,
        evidence=evidence,
        entries=memory.entries,
        rejections=memory.rejections,
        observations=observations,
        probes_left=probes_left,
        by_hand=by_hand,
    )


@cache
def _example_claims() -> list[str]:
    """Small models tend to hand these back."""
    examples = [json.loads(line) for line in curator_prompt((), "pass").text.split("\n") if line.startswith('{"op"')]
    return [each.get("claim") or each["attempted_route"] for each in examples if each["op"] in ("file", "failure")]


@dataclass
class Curator:
    """`render(observations, probes left)` makes its prompt, and `screen` holds operations against the store."""

    asker: Asker
    prober: Prober
    render: Callable[[Sequence[dict[str, Any]], int], Prompt]
    screen: Callable[[Sequence[Item]], list[Item]]
    grade: str
    provenance: str
    # For the audit: the probes asked for, and the operations of replies that were sent back.
    attempts: list[Attempt] = field(default_factory=list)
    refused_probes: list[RefusedProbe] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _observations: list[dict[str, Any]] = field(default_factory=list)

    def decide(self) -> list[Item]:
        """Each round of probes must run a new one, so the limit on probes also ends the loop."""
        while True:
            prompt = self.render(self._observations, self.prober.left or 0)
            if items := self.asker.ask(prompt, partial(self._read, calls_before=len(self.asker.calls))):
                return items

    def _read(self, reply: str, calls_before: int) -> list[Item]:
        last_try = len(self.asker.calls) > calls_before
        found = json_in(reply)
        if isinstance(found, dict) and "op" not in found and found.get("probes") and not found.get("operations"):
            self._look(found["probes"])
            return []
        items = self.screen(prepared(listed_operations(found), self.prober, self._admit))
        faults = [f"Operation {item.number}: {item.refusal}" for item in items if item.refusal]
        lacks = self._lacks(items)
        # On the last try what is valid is kept, and the rest reported. A bare skip does not make up for a refusal.
        if last_try and (not faults or any(item.stands for item in items)):
            self.warnings += lacks
            return items
        if faults or lacks:
            self.attempts += [item.attempt(ROLE) for item in items]
            raise StrataError("reply-invalid", " ".join((*faults, *lacks)[:3]))
        return items

    def _look(self, asked: Any) -> None:
        ran = len(self.prober.results)
        faults = []
        for given in (asked if isinstance(asked, list) else [asked])[:20]:
            try:
                probe = probes.validate(given)
                if self.prober.outcome_of(probe):
                    continue
                outcome = self.prober.run(probe)
            except StrataError as error:
                faults.append(error)
                self.attempts.append(Attempt(ROLE, "probe", error.code))
                self.refused_probes.append({"expected": probes.describe(given), **refusal_of(error)})
            else:
                self.attempts.append(Attempt(ROLE, "probe"))
                shown = probe if len(str(probe)) < 300 else probes.describe(probe)
                self._observations.append({"probe": shown, "outcome": outcome.result, "observed": outcome.observed})
        if len(self.prober.results) == ran:
            raise faults[0] if faults else StrataError("reply-invalid", "Those probes have run.", "Give `operations`.")
        if faults:
            self._observations.append({"refused": len(faults), "why": one_line(faults[0].message, 120)})

    def _admit(self, op: Operation) -> Operation:
        for key in _RESERVED_KEYS:
            if key in op:
                raise StrataError("reserved", f"Only a person may set `{key}`.", "Leave it out.")
        if op.get("category") in (*_RESERVED_CATEGORIES, "com", "pro"):
            raise StrataError("reserved", f"The curator cannot file a {op['category']}.", "Choose another `category`.")
        said = op.get("claim") or op.get("attempted-route")
        if op["op"] in ("file", "failure") and said in _example_claims():
            raise StrataError("copied-example", "It copies an example.", "Write only about what the evidence shows.")
        # Provenance is written by code, so that no claim can hide where it came from.
        own = op.get("source")
        return {**op, "source": f"{own} ({self.provenance})" if own else self.provenance}

    def _lacks(self, items: Sequence[Item]) -> list[str]:
        """What is asked for once more, but is not worth losing a valid claim over."""
        lacks = [
            f"Operation {item.number} has no `{key}`."
            for item in items
            for key in ("confidence", "applies-to")
            if item.stands and item.op["op"] == "file" and key not in item.op
        ]
        ops = [item.op for item in items if not item.refusal]
        told = any(op["op"] == "failure" or (op["op"] == "skip" and "target" in op) for op in ops)
        if self.grade == "fail" and not told and not any(op.get("category") == "negative-knowledge" for op in ops):
            lacks.append("The task failed, but there is no `failure`, nor a `skip` with the `id` of one on record.")
        return lacks
