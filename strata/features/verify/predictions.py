"""`predict` and `observe`: an expectation is sealed before the action, and receipts decide a hypothesis."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from strata.acts.burying import bury
from strata.acts.confirming import confirm
from strata.acts.draft import Draft
from strata.acts.guard import epitaph
from strata.core.format.document import plain_key
from strata.core.format.fields import as_text, items_of
from strata.core.model.entry import Entry, Record, key_of
from strata.core.model.errors import StrataError
from strata.core.rules.receipts import Receipt, heads, probe_hash
from strata.core.rules.view import View
from strata.core.storage.config import Config
from strata.core.text.display import command, counted, one_line
from strata.features.verify.results import EntryTally, Observed, Predicted, PredictionResult, Registered
from strata.services import probes
from strata.services.probes import MATCH, MISMATCH, Outcome

KIND = "prediction"
_EXPECTS = {"match": MATCH, "true": MATCH, "pass": MATCH, "mismatch": MISMATCH, "false": MISMATCH, "fail": MISMATCH}
_SPELLINGS = {"expected": "expect", "predicted": "expect", "outcome": "expect", "probes": "probe"}
_EXAMPLE = '{"probe": {"path": "out.csv", "exists": true}, "expect": "match", "action": "run export"}'


class Expectation(NamedTuple):
    """That after `action` the probe will give `expect`."""

    probe: Mapping[str, Any]
    expect: str
    action: str

    def __str__(self) -> str:
        return ("" if self.expect == MATCH else "it is false that ") + probes.describe(self.probe)


class Prediction(NamedTuple):
    """`receipt` is None while it waits. It is `void` if it, its receipt or the claim changed after sealing."""

    record: Record
    expectation: Expectation
    receipt: Receipt | None
    void: bool


def expectations_from(raw: Mapping[str, Any]) -> list[Expectation]:
    """A probe, which states what is expected; or `{probe, expect, action}`, whose `probe` may be several."""
    given = {_SPELLINGS.get(plain_key(str(key)), plain_key(str(key))): value for key, value in raw.items()}
    expect, action = given.pop("expect", None), given.pop("action", None) or ""
    found = []
    for item in items_of(given.pop("probe", None)) or [{}]:
        probe, outcome = item, MATCH if expect is None else as_text(expect)
        if isinstance(item, Mapping):
            probe = {**given, **item}
            if expect is not None and _awaits_value(probe):
                probe, outcome = {**probe, "equals": expect}, MATCH
        if not isinstance(outcome, str) or outcome.strip().lower() not in _EXPECTS or not isinstance(action, str):
            message = "`expect` must be match or mismatch, and `action` must be text."
            raise StrataError("bad-prediction", message, f"For example {_EXAMPLE}.")
        found.append(Expectation(probes.validate(probe), _EXPECTS[outcome.strip().lower()], one_line(action, 300)))
    return found


def _awaits_value(probe: Mapping[str, Any]) -> bool:
    """A query or a key with no test of its own: what is expected of it is its value."""
    keys = {plain_key(str(key)) for key in probe}
    return len(keys) == 2 and bool(keys & {"query", "key"})


def _seal(entry: Entry, expectation: Expectation, at: str) -> str:
    probe = probe_hash(expectation.probe)
    return probe_hash({**expectation._asdict(), "probe": probe, "claim": entry.claim, "at": at})


def predictions_of(view: View, entry: Entry) -> list[Prediction]:
    answers: dict[str, list[Receipt]] = {}
    for receipt in map(Receipt.of, view.records("receipt", entry)):
        answers.setdefault(key_of(receipt.prediction), []).append(receipt)
    found, seals = [], set()
    for record in view.records(KIND, entry):
        probe, fields = record.fields.get("probe"), record.fields
        said = Expectation(
            probe if isinstance(probe, Mapping) else {}, str(fields.get("expect")), str(fields.get("action", ""))
        )
        seal = _seal(entry, said, record.recorded_at)
        # Where two branches observed one prediction it still counts once, and the mismatch wins.
        receipts = sorted(answers.get(key_of(record.id), ()), key=lambda each: each.outcome == MATCH)
        answer = receipts[0] if receipts else None
        copied = (seal, record.follows) in seals
        seals.add((seal, record.follows))
        void = copied or fields.get("seal") != seal or (answer is not None and not _answers(answer, record, seal))
        found.append(Prediction(record, said, answer, void))
    return found


def _answers(receipt: Receipt, prediction: Record, seal: str) -> bool:
    """`follows` shows that the prediction came first, which two clocks could not."""
    follows = key_of(prediction.id) in map(key_of, receipt.record.follows)
    return follows and receipt.seal == probe_hash({"of": seal, "outcome": receipt.outcome})


def predict(draft: Draft, name: str, expectations: Sequence[Expectation]) -> None:
    entry = draft.require(name)
    if draft.view.phase(entry) == "dead":
        message = f"A dead entry predicts nothing. {epitaph(draft.view, entry)}"
        raise StrataError("already-dead", message, "`strata revive` undoes a burial.")
    listed, new = [], 0
    for expected in expectations:
        known = predictions_of(draft.view, entry)
        waiting = [each for each in known if not (each.receipt or each.void)]
        # One look at the world must not count twice, so a probe waits only once.
        same = next(
            (each for each in waiting if probe_hash(each.expectation.probe) == probe_hash(expected.probe)), None
        )
        if same and same.expectation.expect != expected.expect:
            message = f"{same.record.id} predicts the opposite, and a prediction is not taken back."
            raise StrataError("prediction-waiting", message, f"Run `{command('observe', entry.id)}` first.")
        if same is None:
            fields = {
                **expected._asdict(),
                "action": expected.action or None,
                "seal": _seal(entry, expected, draft.now),
            }
            latest = [each.id for each in heads([each.record for each in known])]
            record = draft.record(KIND, fields, about=[entry.id], follows=latest, body=f"Predicted: {expected}")
            draft.details.append(f"predicted: {expected}")
            new += 1
        listed.append(Registered(id=same.record.id if same else record.id, about=entry.id, predicted=str(expected)))
    draft.shown.append(entry.id)
    draft.extra |= Predicted(predictions=listed)
    subject = f"register {counted(new, 'prediction')} of {entry.id}" if new else "already predicted; nothing changed"
    draft.describe("predict", subject)


def waiting(view: View, config: Config, names: Sequence[str]) -> dict[str, Mapping[str, Any]]:
    """The probes to run, by their prediction's ID. A name is that of an entry or of one prediction."""
    found: dict[str, Mapping[str, Any]] = {}
    for entry, only in _chosen(view, names):
        every = [each for each in predictions_of(view, entry) if only in (None, each.record.id)]
        own = {each.record.id: each.expectation.probe for each in every if not (each.receipt or each.void)}
        if names and not own and entry.key not in undecided(view, config):
            void = sum(each.void and not each.receipt for each in every)
            message = f"No prediction of {entry.id} is waiting." + f" Changed since they were made: {void}." * bool(
                void
            )
            hint = f"Register one before the action, with `{command('predict', entry.id, 'FILE')}`."
            raise StrataError("no-prediction", message, hint)
        found |= own
    return found


def _chosen(view: View, names: Sequence[str]) -> list[tuple[Entry, str | None]]:
    records = {key_of(record.id): record for record in view.records(KIND) if record.about}
    if not names:
        entries = {entry.key: entry for record in records.values() if (entry := view.entry(record.about[0]))}
        return [(entry, None) for entry in entries.values() if view.phase(entry) != "dead" and not entry.mount]
    chosen = []
    for name in names:
        record = records.get(key_of(name))
        entry = view.require(record.about[0] if record else name)
        if view.phase(entry) == "dead":
            raise StrataError("already-dead", f"There is nothing left to decide. {epitaph(view, entry)}")
        chosen.append((entry, record.id if record else None))
    return chosen


def observe(draft: Draft, outcomes: Mapping[str, Outcome], names: Sequence[str]) -> None:
    """`outcomes` go by the ID of their prediction."""
    results, tallies, decided = [], [], []
    ripe = undecided(draft.view, draft.snapshot.config).keys() & {entry.key for entry, _ in _chosen(draft.view, names)}
    for entry, _ in _chosen(draft.view, ()):
        every = predictions_of(draft.view, entry)
        due = [each for each in every if each.record.id in outcomes and not (each.receipt or each.void)]
        if void := sum(each.void for each in every) if due or not outcomes else 0:
            draft.warnings.append(f"{entry.id}: {counted(void, 'prediction')} changed after sealing, and not counted.")
        if due or entry.key in ripe:
            results += [_receipt(draft, draft.require(entry.id), each, outcomes[each.record.id]) for each in due]
            tallies.append(tally := _decide(draft, entry))
            decided += [f"{entry.id} is {tally['verdict']}"] if tally["verdict"] else []
            draft.shown.append(entry.id)
    draft.extra |= Observed(results=results, tallies=tallies, errors=sum(each["match"] is None for each in results))
    counts = {words: sum(each["match"] is kind for each in results) for words, kind in _OUTCOMES}
    summary = "; ".join(decided[:2]) or ", ".join(f"{count} {words}" for words, count in counts.items() if count)
    subject = f"observe {counted(len(results), 'prediction')}: {summary}" if results else "no prediction is waiting"
    draft.describe("observe", f"observe: {summary}" if decided and not results else subject)


_OUTCOMES = (("matched", True), ("mismatched", False), ("could not run", None))


def _receipt(draft: Draft, entry: Entry, prediction: Prediction, outcome: Outcome) -> PredictionResult:
    record, expected = prediction.record, prediction.expectation
    said: PredictionResult = {
        "id": entry.id,
        "prediction": record.id,
        "predicted": str(expected),
        "observed": outcome.observed,
        "outcome": outcome.result,
        "match": None,
        "receipt": None,
    }
    if not outcome.ran:
        return said
    matched = outcome.result == expected.expect
    result = MATCH if matched else MISMATCH
    seal = probe_hash({"of": record.fields["seal"], "outcome": result})
    fields = {KIND: record.id, "predicted": str(expected), "observed": outcome.observed or None, "match": matched}
    receipt = draft.record(
        "receipt", {**fields, "outcome": result, "seal": seal}, about=[entry.id], follows=[record.id]
    )
    draft.details.append(f"{entry.id}: {result}: predicted {expected}; observed {outcome.observed}")
    return {**said, "outcome": result, "match": matched, "receipt": receipt.id}


class Tally(NamedTuple):
    """The receipts that count. `verdict` is the status that they call for, if the entry does not have it yet."""

    matches: list[Receipt]
    misses: list[Receipt]
    holds: bool
    verdict: str | None

    def __str__(self) -> str:
        return f"{len(self.misses)} of {len(self.matches + self.misses)} predictions failed"


def _tally(view: View, config: Config, entry: Entry) -> Tally:
    # Whoever revived the hypothesis has answered the receipts that buried it.
    burials = [event for event in entry.history if event.set.get("status") == "disproven"]
    spent = {name for event in burials for name in event.set.get("evidence", ())}
    counting = [each.receipt for each in predictions_of(view, entry) if each.receipt and not each.void]
    matches = [each for each in counting if each.outcome == MATCH]
    misses = [each for each in counting if each.outcome != MATCH and each.id not in spent]
    setting = config.number
    holds = len(matches) >= max(1, setting("predictions", "matches-to-settle", 2))
    holds = holds and len(misses) / len(matches + misses) < setting("predictions", "max-mismatch-share", 0.34)
    verdict = None
    if entry.category == "hypothesis" and len(misses) >= max(1, setting("predictions", "mismatches-to-disprove", 3)):
        verdict = "disproven"
    elif entry.category == "hypothesis" and holds and entry.status in ("open", "assumed"):
        verdict = "settled"
    return Tally(matches, misses, holds, verdict)


def undecided(view: View, config: Config) -> dict[str, Tally]:
    """By key, the hypotheses whose receipts reached a verdict that nobody drew, as when two branches merge."""
    found = {}
    for entry, _ in _chosen(view, ()):
        tally = _tally(view, config, entry)
        # Whoever opened it again after these very matches had settled it has answered them.
        cited = {name for event in view.whole(entry).history for name in event.set.get("evidence", ())}
        if tally.verdict == "disproven" or (tally.verdict and not cited.issuperset(each.id for each in tally.matches)):
            found[entry.key] = tally
    return found


def _decide(draft: Draft, entry: Entry) -> EntryTally:
    tally = _tally(draft.view, draft.snapshot.config, entry)
    matches, misses, holds, verdict = tally
    if verdict == "disproven":
        last = misses[-1]
        reason = f"{tally}, such as: {one_line(last.predicted, 120)}. Observed: {last.observed or 'no'}"
        bury(draft, entry.id, reason, evidence=[each.id for each in misses])
    elif verdict == "settled":
        given = {"status": "settled", "evidence": [each.id for each in matches]}
        confirm(draft, entry.id, given, f"{len(matches)} of {len(matches + misses)} predictions came true")
    elif misses and not holds and (entry.status == "settled" or entry.category != "hypothesis"):
        draft.warnings.append(f"{entry.id} stays {entry.status}, but {tally}. If it is wrong, bury it.")
    return {"id": entry.id, "matches": len(matches), "mismatches": len(misses), "verdict": verdict}
