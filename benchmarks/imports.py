"""What the importers find in other projects' files, and how long they take, measured through `strata.Store`.

    python benchmarks/imports.py DATA [--project CLONE] [--sizes 1000 4000]

DATA holds `adr/PROJECT/records/` with `adr/PROJECT/expected.json` (by file: `superseded_by`, `supersedes`),
`agent-files/PROJECT/` and `eips/records/`. A part that is missing is passed over. CLONE is a full clone of a project
with `docs/adr` and `AGENTS.md`; its headstones are printed, to be read and judged.
"""

import argparse
import json
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from strata import Store, StrataError
from strata.core.text.markdown import classified


@contextmanager
def empty_store() -> Iterator[Store]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Store.init(Path(folder, "store"))


def decision_records(folder: Path) -> None:
    print("project          records  imported  links  found  false  rewritten by a second run")
    for labels in sorted(folder.glob("*/expected.json")):
        expected = json.loads(labels.read_text(encoding="utf-8"))
        wanted = {(old, new) for old, said in expected.items() for new in said["superseded_by"]}
        wanted |= {(old, new) for new, said in expected.items() for old in said["supersedes"]}
        with empty_store() as store:
            store.import_adr(labels.parent / "records")
            again = store.import_adr(labels.parent / "records")
            facts = {fact.id: fact for fact in store.list()}
        links = {(facts[old].origin, fact.origin) for fact in facts.values() for old in fact.supersedes}
        imported = {fact.origin for fact in facts.values()} & expected.keys()
        figures = (len(expected), len(imported), len(wanted), len(wanted & links), len(links - wanted))
        print("{:16} {:7} {:9} {:6} {:6} {:6}".format(labels.parent.name, *figures), f"{len(again.paths):2}")


def letters(text: str) -> str:
    """Text without its markup: link targets, list numbers and everything that is not a letter or a digit."""
    return re.sub(r"[\W_]", "", re.sub(r"\]\([^)]*\)|^\s*\d+\.\s|\(\d+\) ", "", text, flags=re.M)).casefold()


def rule_files(folder: Path) -> None:
    """A line counts as kept if its text stands, in order, in the claim, context or body of an entry from its file."""
    files = sorted(path for path in folder.glob("*/*") if ".md" in path.name)
    entries = total = reported = 0
    lost = []
    for file in files:
        with empty_store() as store:
            result = store.import_agents(file)
            facts = [fact for fact in store.list() if fact.origin == file.name]
        held = " ".join(f"{letters(fact.context or '')} {letters(fact.claim)} {letters(fact.body)}" for fact in facts)
        skipped = {notice["line"] for notice in result.details["skipped"] if notice["origin"] == file.name}
        text = file.read_text(encoding="utf-8-sig")
        header = re.match(r"---\n.*?\n---\n", text, re.S)
        for number, line, kind in classified(text.split("\n"), 1):
            frame = kind == "fence" or (kind == "text" and re.match(r"#+ |@\S+$", line))
            if frame or not letters(line) or (header and number <= header[0].count("\n")):
                continue
            total += 1
            reported += number in skipped
            if number not in skipped and letters(line) not in held:
                lost.append(f"  {file.parent.name}/{file.name}:{number}: {line[:80]}")
        entries += len(facts)
    print(f"\n{len(files)} rule files, {entries} entries; of {total} lines of text, {reported} are reported as skipped")
    print(f"and {len(lost)} are in no entry", *lost, sep="\n")


def proposals(folder: Path) -> None:
    with empty_store() as store:
        began = time.perf_counter()
        result = store.import_markdown(folder)
        took = time.perf_counter() - began
        facts = {fact.id: fact for fact in store.list()}
    premises = sum(len(fact.depends_on) for fact in facts.values())
    print(f"\n{len(list(folder.glob('*.md')))} proposals, {len(facts)} entries in {took:.1f} s;", end=" ")
    print(f"{premises} premises, {len(result.details['unresolved'])} unresolved links")
    for fact in facts.values():
        if fact.standing == "doubt":
            print(f"  {fact.id} rests on", ", ".join(sorted({doubt.chain[-1] for doubt in fact.doubts})))


def headstones(project: Path) -> None:
    with empty_store() as store:
        store.import_adr(project / "docs/adr")
        dead = [fact for fact in store.list() if fact.standing == "dead"]
        refused = 0
        for fact in dead:
            try:
                store.file(fact.claim, category="decision", source="A chat", dry_run=True)
            except StrataError:
                refused += 1
    explained = sum(bool(fact.reason) for fact in dead)
    print(f"\n{len(dead)} dead records: {explained} have a reason, {refused} are refused when filed again")
    print(*(f"  {fact.origin}: {fact.reason}" for fact in dead), sep="\n")
    with empty_store() as store:
        store.import_agents(project / "AGENTS.md", history=True)
        past = [fact for fact in store.list() if fact.standing == "dead"]
    buried = [fact for fact in past if not fact.dropped]
    print(f"\n{len(past)} past rules: {len(past) - len(buried)} dropped, {len(buried)} with a headstone")
    print(*(f"  {fact.claim[:150]}" for fact in buried), sep="\n")


def growth(sizes: list[int]) -> None:
    """Generated records, every tenth of which supersedes the one before. Times include the commit."""
    print("\nrecords  first import  unchanged re-import")
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder, empty_store() as store:
            for n in range(1, size + 1):
                status = "Accepted" + f"\n\nSupersedes ADR-{n - 1}" * (n % 10 == 0)
                text = (
                    f"# {n}. Service {n}\n\nDate: 2024-01-10\n\n## Status\n\n{status}\n\n## Decision\n\nUse port {n}.\n"
                )
                Path(folder, f"{n:05}-service.md").write_text(text, encoding="utf-8")
            times = []
            for _ in range(2):
                began = time.perf_counter()
                store.import_adr(folder, name="generated")
                times.append(time.perf_counter() - began)
        print(f"{size:7} {times[0]:11.1f} s {times[1]:18.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--project", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=[1000, 4000])
    options = parser.parse_args()
    for measure, name in ((decision_records, "adr"), (rule_files, "agent-files"), (proposals, "eips/records")):
        if (options.data / name).is_dir():
            measure(options.data / name)
    if options.project:
        headstones(options.project)
    if options.sizes:
        growth(options.sizes)


if __name__ == "__main__":
    main()
