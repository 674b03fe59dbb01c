"""How often search and briefings hold the right fact, measured through `strata.Store`.

    python benchmarks/retrieval.py DATA [--semantic [MODEL]] [--json]

DATA holds `locomo/conversations.json` (a list of `{facts, questions: [{question, relevant}]}`) and
`changed-facts/facts.json` (`{facts: [{n, text, superseded_by}], questions: [{question, evidence}]}`).
"""

import argparse
import hashlib
import json
import re
import sqlite3
import tempfile
import warnings
from contextlib import closing
from pathlib import Path

from strata import Store
from strata.services.search.loading import DEFAULT_MODEL

TOP = 10
BUDGET = 500
# Weights and thresholds are chosen on this many conversations, from the first. The rest are held out.
TUNING = 3
NOW = "2026-06-01T12:00:00Z"


def name(number: int) -> str:
    """An ID that shares no word with a question, and whose order says nothing about the fact."""
    return "OBS-" + "".join(chr(65 + byte % 26) for byte in hashlib.sha256(str(number).encode()).digest()[:8])


def make_store(folder: Path, lines: list[dict], model: str | None) -> Store:
    Store.init(folder, commit=False)
    store = Store(folder, author="benchmark", now=NOW)
    store.file_batch(lines, defaults={"category": "observation", "source": "data set"}, commit=False)
    if model:
        with (folder / "strata.toml").open("a", encoding="utf-8") as file:
            file.write(f"\n[semantic]\nenabled = true\nmodel = {json.dumps(model)}\n")
    return store


def plain_bm25(conversation: dict) -> list[bool]:
    """The baseline: SQLite's own BM25 with Porter stems, on any word of the question."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE facts USING fts5(text, tokenize='porter unicode61')")
        db.executemany("INSERT INTO facts(rowid, text) VALUES (?, ?)", enumerate(conversation["facts"]))
        found = []
        for asked in conversation["questions"]:
            query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", asked["question"]))
            rows = db.execute("SELECT rowid FROM facts WHERE facts MATCH ? ORDER BY rank LIMIT ?", (query, TOP))
            found.append(any(number in asked["relevant"] for (number,) in rows))
        return found


def says_nothing(store: Store, questions: list[dict]) -> list[bool]:
    return [not store.brief(asked["question"], budget=BUDGET).entries for asked in questions]


def on_conversation(store: Store, conversation: dict, off_topic: dict[str, list[dict]]) -> dict[str, list[bool]]:
    searched, briefed, silent = [], [], []
    for asked in conversation["questions"]:
        relevant = {name(number) for number in asked["relevant"]}
        searched.append(any(fact.id in relevant for fact in store.search(asked["question"], limit=TOP)))
        shown = store.brief(asked["question"]).entries
        briefed.append(any(fact.id in relevant for fact in shown))
        silent.append(not shown)
    return {
        "plain BM25: a relevant fact in the top 10": plain_bm25(conversation),
        "search: a relevant fact in the top 10": searched,
        "brief: holds a relevant fact": briefed,
        "brief: nothing, on topic": silent,
        **{f"brief: nothing, {kind}": says_nothing(store, questions) for kind, questions in off_topic.items()},
    }


def locomo(conversations: list[dict], trivia: list[dict], folder: Path, model: str | None) -> dict[str, dict]:
    results = []
    for at, conversation in enumerate(conversations):
        lines = [{"id": name(number), "claim": text} for number, text in enumerate(conversation["facts"])]
        store = make_store(folder / f"conversation-{at}", lines, model)
        # Other people's lives, in the same everyday words: the hardest kind of question to turn away.
        others = conversations[(at + 1) % len(conversations)]["questions"]
        results.append(on_conversation(store, conversation, {"off topic": trivia, "another conversation": others}))
    table: dict[str, dict] = {}
    for part, chosen in {"tuning": results[:TUNING], "held out": results[TUNING:], "all": results}.items():
        for measure in chosen[0] if chosen else ():
            outcomes = [outcome for result in chosen for outcome in result[measure]]
            table.setdefault(measure, {})[part] = round(sum(outcomes) / len(outcomes), 3)
            table[measure][f"{part} questions"] = len(outcomes)
    return table


def changed_facts(data: dict, folder: Path, model: str | None) -> dict[str, int]:
    """With the links filed, so this measures filtering and not the discovery of what changed."""
    lines = {fact["n"]: {"id": name(fact["n"]), "claim": fact["text"]} for fact in data["facts"]}
    stale = set()
    for fact in data["facts"]:
        if fact["superseded_by"] is not None:
            lines[fact["superseded_by"]].setdefault("supersedes", []).append(name(fact["n"]))
            stale.add(name(fact["n"]))
    store = make_store(folder / "changed", list(lines.values()), model)
    holding = misleading = 0
    for asked in data["questions"]:
        briefing = store.brief(asked["question"], budget=BUDGET)
        current = {fact.id for fact in briefing.entries if fact.details["section"] != "headstones"}
        holding += name(asked["evidence"]) in current and briefing.tokens <= BUDGET
        misleading += bool(current & stale)
    return {
        "briefings": len(data["questions"]),
        f"hold the current fact within {BUDGET} tokens": holding,
        "show a stale fact as current": misleading,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--semantic", nargs="?", const=DEFAULT_MODEL, metavar="MODEL", help="switch the model on")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    conversations = json.loads((options.data / "locomo/conversations.json").read_bytes())
    changed = json.loads((options.data / "changed-facts/facts.json").read_bytes())
    # A fall-back to keywords must stop the run, or its figures would pass for the model's.
    warnings.filterwarnings("error", "Searching by keywords only")
    with tempfile.TemporaryDirectory() as folder:
        results = {
            "model": options.semantic,
            "locomo": locomo(conversations, changed["questions"], Path(folder), options.semantic),
            "changed_facts": changed_facts(changed, Path(folder), options.semantic),
        }
    if options.json:
        print(json.dumps(results, indent=2))
        return
    parts = ("tuning", "held out", "all", "all questions")
    print(f"{'LoCoMo, ' + (options.semantic or 'no model'):44}" + "".join(f"{part:>15}" for part in parts))
    for measure, row in results["locomo"].items():
        print(f"{measure:44}" + "".join(f"{row.get(part, '-'):>15}" for part in parts))
    print("\nChanged facts")
    for measure, count in results["changed_facts"].items():
        print(f"{measure:44}{count:>15}")


if __name__ == "__main__":
    main()
