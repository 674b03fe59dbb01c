"""How often the hooks show the decision record that a real commit went on to cite.

    python benchmarks/tasks/replay.py TASKS.json CLONES [--only OWNER/NAME ...]

TASKS.json is as `mine.py` writes it, and CLONES holds a clone of each project as OWNER+NAME. Each project is checked
out at its commit, and its records are followed. For each task, a new conversation sends the commit's subject to the
prompt hook and a read of each changed file to the tool hook. Every prompt is also sent to the other projects' stores,
where it is noise.
"""

import argparse
import contextlib
import io
import json
import math
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean

from strata import Store
from strata.cli import main as strata


def hook(event, **payload):
    out, stdin = io.StringIO(), sys.stdin
    sys.stdin = io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode()))
    with contextlib.redirect_stdout(out):
        strata(["hook", event, "--agent", "claude"])
    sys.stdin = stdin
    return json.loads(out.getvalue())["hookSpecificOutput"]["additionalContext"] if out.getvalue() else ""


def bm25(texts):
    """Ranks whole records for a query, with the usual k1 = 1.2 and b = 0.75."""
    counts = {name: Counter(re.findall(r"\w+", text.lower())) for name, text in texts.items()}
    holders = Counter(word for each in counts.values() for word in each)
    usual = mean(each.total() for each in counts.values())

    def score(query, own):
        damping = 1.2 * (0.25 + 0.75 * own.total() / usual)
        rarity = {word: math.log(1 + (len(counts) - holders[word] + 0.5) / (holders[word] + 0.5)) for word in query}
        return sum(rarity[word] * own[word] * 2.2 / (own[word] + damping) for word in query)

    return lambda query: sorted(counts, key=lambda name: -score(set(re.findall(r"\w+", query.lower())), counts[name]))


def checked_out(project, clones, folder):
    top = folder / project["commit"][:12]
    if not top.exists():
        subprocess.run(["git", "clone", "-qsn", clones / project["repo"].replace("/", "+"), top], check=True)
        # A mirror may lack its largest files, which no task reads.
        subprocess.run(["git", "-C", top, "checkout", "-q", project["commit"]], capture_output=True, check=False)
        Store.init(top / "store", commit=False).follow([top / project["folder"]], commit=False)
    return top


def replayed(project, top, foreign):
    records = {fact.id: fact.followed["path"] for fact in Store(top / "store").list()}
    rank = bm25({path: (top / path).read_text("utf-8", "replace") for path in set(records.values())})
    (top / "store/.strata/hooks.sqlite").unlink(missing_ok=True)

    def named(text):
        """Every record whose ID is in the text counts as shown, also as a replacement."""
        return {records[word] for word in re.findall(r"[\w.-]*\w", text) if word in records}

    for task in project["tasks"]:
        common, cited = {"session_id": task["commit"], "cwd": str(top)}, set(task["records"])
        first = text = hook("prompt", prompt=task["prompt"], **common)
        for path in task["paths"]:
            read = {"tool_name": "Read", "tool_input": {"file_path": str(top / path)}}
            text += hook("tool", hook_event_name="PostToolUse", **read, **common)
        yield {
            "BM25 top 5": bool(cited & set(rank(task["prompt"])[:5])),
            "prompt": bool(cited & named(first)),
            "with files": bool(cited & named(text)),
            "records": len(named(text)),
            "over 8": len(named(text)) > 8,
            "characters": len(text),
        }
    yield from ({"foreign": len(hook("prompt", prompt=prompt, cwd=str(top)))} for prompt in foreign)


def report(name, rows):
    columns = dict.fromkeys(column for row in rows for column in row)
    means = (f"{column} {mean(row[column] for row in rows if column in row):.2f}" for column in columns)
    print(f"{name}, {sum('prompt' in row for row in rows)} tasks: {', '.join(means)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--only", nargs="*", metavar="OWNER/NAME", help="Replay only these projects.")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="Keep the checkouts here, for the next run.")
    given = parser.parse_args()
    projects, everything = json.loads(given.tasks.read_text("utf-8")), []
    with tempfile.TemporaryDirectory() as scratch:
        for project in (each for each in projects if not given.only or each["repo"] in given.only):
            foreign = [task["prompt"] for each in projects if each["repo"] != project["repo"] for task in each["tasks"]]
            top = checked_out(project, given.clones.resolve(), (given.keep or Path(scratch)).resolve())
            rows = list(replayed(project, top, foreign))
            report(project["repo"], rows)
            everything += rows
    report("all", everything)


if __name__ == "__main__":
    main()
