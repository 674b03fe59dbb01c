"""Two runs, paired question by question."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from strata.core.format.json_input import placed
from strata.core.model.errors import StrataError
from strata.core.text.display import counted, one_line
from strata.features.selftest.own import Items
from strata.features.selftest.results import Comparison, Paired

_TRUTH = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}


class Result(NamedTuple):
    ok: bool
    kind: str
    mode: str


def mcnemar(gained: int, lost: int) -> float:
    """The exact two-sided test: the chance of so uneven a split, if each flip were the toss of a coin."""
    flips, tail, ways = gained + lost, 0, 1
    for fewer in range(min(gained, lost) + 1):
        tail += ways
        ways = ways * (flips - fewer) // (fewer + 1)
    return min(1.0, 2 * tail / (1 << flips))


def _results(items: Items) -> dict[str, Result]:
    results: dict[str, Result] = {}
    for place, item in items:
        fields = {str(key).strip().lower(): value for key, value in item.items()}
        name, ok = fields.get("id"), _TRUTH.get(str(fields.get("ok")).strip().lower())
        if fields.get("valid") is False:
            error = StrataError("invalid-run", "This run failed the audit, and has no results.", "Run it again.")
        elif not isinstance(name, str | int) or name == "" or ok is None:
            hint = 'Each line is such as {"id": "q1", "ok": true}; `strata selftest --out FILE` writes them.'
            error = StrataError("bad-result", "A result needs an `id`, and an `ok` of true or false.", hint)
        elif str(name).strip() in results:
            error = StrataError("duplicate-id", f"The question {str(name)[:80]!r} is there twice.", "Keep one result.")
        else:
            results[str(name).strip()] = Result(ok, *(one_line(str(fields.get(k) or "")) for k in ("kind", "mode")))
            continue
        raise placed(error, place)
    return results


def _paired(pairs: Sequence[tuple[Result, Result]]) -> Paired:
    gained, lost = sum(b.ok and not a.ok for a, b in pairs), sum(a.ok and not b.ok for a, b in pairs)
    rates = [sum(pair[side].ok for pair in pairs) / len(pairs) for side in (0, 1)]
    return {
        "n": len(pairs),
        "rate_a": rates[0],
        "rate_b": rates[1],
        "gained": gained,
        "lost": lost,
        "p": mcnemar(gained, lost),
    }


def compare(first: Items, second: Items) -> Comparison:
    """`gained` are wrong in the first run and right in the second."""
    a, b = _results(first), _results(second)
    pairs = [(a[name], b[name]) for name in a if name in b]
    if not pairs:
        hint = "Make both runs on the same store, with the same --seed, --kind and --questions."
        raise StrataError("nothing-to-compare", "The two runs have no question in common.", hint)
    kinds: dict[str, list[tuple[Result, Result]]] = {}
    for pair in pairs:
        kinds.setdefault(pair[0].kind or pair[1].kind, []).append(pair)
    warnings = []
    if unpaired := len(a.keys() ^ b.keys()):
        warnings.append(f"Left out, as only one run has it: {counted(unpaired, 'question')}.")
    if any({one.mode, other.mode} in ({"evidence", "model"}, {"evidence", "answers"}) for one, other in pairs):
        warnings.append("One run checked evidence and the other graded answers, so their rates mean different things.")
    return {
        **_paired(pairs),
        "kinds": {kind or "(none)": _paired(each) for kind, each in kinds.items()} if any(kinds) else {},
        "only_a": [name for name in a if name not in b],
        "only_b": [name for name in b if name not in a],
        "warnings": warnings,
    }
