"""Every verb that writes to a store. A new one must join this table, and is then run through all of `tests/safety`.

A row is run on a copy of the project that `furnish` makes, from the top of its repository.
"""

import json
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from strata import Store


class Verb(NamedTuple):
    """`arguments` and `options` go to the method of the row's name, after `prepare` has had the store."""

    arguments: tuple = ()
    options: dict = {}  # noqa: RUF012
    prepare: Callable | None = None
    commits: int = 1


def save(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8", newline="")


def git(*arguments, check=True):
    return subprocess.run(["git", *arguments], capture_output=True, encoding="utf-8", check=check).stdout


def printing(text):
    """A program that stands in for a model or a scorer."""
    return [sys.executable, "-S", "-c", f"import sys; sys.stdin.buffer.read(); print({text!r})"]


def failure(route, **more):
    kinds = {"layer": "method", "scope": "general", "degree": "contradicted", "recommended_action": "change_method"}
    return {
        "task_id": "refunds",
        "attempted_route": route,
        "observation": "Totals doubled",
        "rationale": "The key is not unique",
        "recommended_alternative": "Join on the order number",
        "failure": {**kinds, "risk": "high_risk_false_progress"},
        **more,
    }


def procedure(name, claim):
    steps = {"nodes": [{"id": "build"}, {"id": "upload"}], "edges": [{"source": "build", "target": "upload"}]}
    return {"id": name, "claim": claim, "source": "Wiki", **steps}


def goal(name, claim):
    test = {"file": f"{name}.txt", "matches": "done"}
    return {"id": name, "claim": claim, "source": "Plan", "done_when": test, "steps": [{"action": "write"}]}


PROBE = {"file": "terms.py", "matches": "NET_DAYS = 30"}
FACTS = (
    {"id": "NET", "claim": "Invoices are due in 30 days", "probes": [PROBE]},
    {"id": "REMIND", "claim": "Reminders go out on day 31", "depends-on": "NET"},
    {"id": "EURO", "claim": "Prices are in euros"},
    {"id": "EURO-2", "claim": "The currency of every price is the euro", "source": "Price list"},
    {"id": "FAX", "claim": "Orders arrive by fax", "status": "disproven", "reason": "None ever did"},
)
INPUTS = {
    "terms.py": "NET_DAYS = 30\n",
    "session.txt": "user: Where are the payment terms?\nagent: In terms.py\n",
    "adr/0001-use-mysql.md": "# Use MySQL\n\n## Status\n\nSuperseded by [2](0002-use-postgres.md)\n",
    "adr/0002-use-postgres.md": "# Use Postgres\n\n## Status\n\nAccepted\n",
    "AGENTS.md": "# Linting\n\n- Run the linter before every commit.\n- Never edit generated files by hand.\n",
    "wiki/Refunds.md": "# Refunds take five days\n\nThe bank needs them.\n",
    "bundle/orders.md": "---\ntype: Table\ntitle: Orders holds one row for each order\n---\nDetail.\n",
    "bank.jsonl": json.dumps(failure("Join refunds on the postal code")) + "\n",
}


def furnish():
    """Makes the project in the working directory."""
    git("init", "-q", "--template=")
    for path, text in INPUTS.items():
        save(path, text)
    store = Store.init("store", commit=False)
    store.file_batch(FACTS, defaults={"category": "finding", "source": "Terms"}, commit=False)
    git("add", ".")
    git("commit", "-qm", "Start")


def _proposed(store):
    operation = {"op": "supersede", "id": "NET", "claim": "Invoices are due in 45 days", "source": "New terms"}
    store.propose([{**operation, "reason": "Terms changed", "confidence": "low", "applies-to": "*"}])


def _edited_by_hand(store):
    for name, old, new in (("NET", "30 days", "45 days"), ("EURO", "status: assumed", "status: retired")):
        file = store.root / "finding" / f"{name}.md"
        save(file, file.read_text("utf-8").replace(old, new))


def _conflicted(store):
    git("checkout", "-qb", "other")
    store.confirm("NET", evidence="Contract")
    git("checkout", "-q", "main")
    store.bury("NET", "Terms changed", status="retired")
    git("merge", "other", check=False)


def _left_on_a_branch(store):
    git("checkout", "-qb", "other")
    store.supersede("NET", "Invoices are due in 45 days", "New terms")
    git("checkout", "-q", "main")


def _duplicated(store):
    save(store.root / "finding/EURO-3.md", (store.root / "finding/EURO.md").read_text("utf-8"))
    store.commit()


def _rounds(store):
    store.failure_add([failure("Join on the email address", id="R1"), failure("Join on the surname", id="R2")])


def _procedure(store):
    store.procedure_add(procedure("PRO", "How to release"))


def _proven(store):
    _procedure(store)
    for run in ("one", "two"):
        store.procedure_record("PRO", "success", run=run)


def _goal(store):
    store.goal_add(goal("GOAL", "Write the report"))


def _goal_met(store):
    _goal(store)
    save("GOAL.txt", "done\n")


def _goal_overtaken(store):
    _goal(store)
    later = Store(store.root, now="2026-06-01T12:00:05Z")
    later.file("Nobody reads the report", "finding", "Survey", id="UNREAD")


def _exported(store):
    other = Store.init("other", commit=False)
    other.file("Parcels leave at noon", "finding", "Depot", id="NOON", commit=False)
    other.export_jsonl("facts.jsonl")


def _mountable(_):
    Store.init("team")


def _mounted(store):
    _mountable(store)
    store.mount_add("team", "team")


_NEW = {
    "op": "file",
    "claim": "Terms live in one file",
    "category": "convention",
    "confidence": "low",
    "applies-to": "*",
}
_REPLY = json.dumps({"evidence": ["terms.py holds the terms."], "operations": [_NEW]})
_EDITS = {"add_nodes": [{"id": "announce"}], "add_edges": [{"source": "upload", "target": "announce"}]}
_BATCH = [{"claim": "Parcels leave at noon"}, {"claim": "Prices are in francs", "supersedes": "EURO"}]

VERBS = {
    "file": Verb(("Parcels leave at noon", "observation", "Depot")),
    "file_batch": Verb((_BATCH,), {"defaults": {"category": "decision", "source": "Board"}}),
    "supersede": Verb(("NET", "Invoices are due in 45 days", "New terms")),
    "bury": Verb(("NET", "The contract says otherwise")),
    "revive": Verb(("FAX", "One came today")),
    "drop": Verb((("NET", "EURO"), "Noise")),
    "confirm": Verb(("NET",), {"status": "settled"}),
    "merge": Verb((["EURO-2"], "EURO")),
    "commit": Verb((), {"reason": "Terms changed"}, _edited_by_hand, commits=2),
    # In a merge, the commit is the user's to make.
    "resolve": Verb(prepare=_conflicted, commits=0),
    "adopt": Verb(("other",), prepare=_left_on_a_branch),
    "consolidate": Verb((), {"apply": True}, _duplicated),
    "verify": Verb(),
    "propose": Verb(([{**_NEW, "source": "terms.py"}],)),
    "inbox_accept": Verb((), {"all": True}, _proposed),
    "inbox_reject": Verb((None, "Not signed yet"), {"all": True}, _proposed),
    "curate": Verb(("session.txt", "pass"), {"model": {"command": shlex.join(printing(_REPLY))}}),
    "failure_add": Verb((failure("Join on the email address"),)),
    "failure_distill": Verb(
        (["R1", "R2"],),
        {
            "record": failure(
                "Join on a person's details",
                ruled_out_routes=["Email", "Surname"],
                synthesised_diagnosis="No personal detail is a key",
            )
        },
        _rounds,
    ),
    "review": Verb((), {"text": "Take orders by fax: orders arrive by fax.", "record": True}),
    "import_adr": Verb(("adr",)),
    "import_agents": Verb(("AGENTS.md",)),
    "import_markdown": Verb(("wiki",)),
    "import_okf": Verb(("bundle",)),
    "import_failures": Verb(("bank.jsonl",)),
    "import_jsonl": Verb(("facts.jsonl",), prepare=_exported),
    "note_add": Verb(("Half way through the refunds",)),
    "note_close": Verb(prepare=lambda store: store.note_add("Half way")),
    "note_rewrite": Verb(("Refunds are done",), prepare=lambda store: store.note_add("Half way")),
    "procedure_add": Verb((procedure("PRO", "How to release"),)),
    "procedure_record": Verb(("PRO", "success"), prepare=_procedure),
    "procedure_refine": Verb(("PRO",), {"edits": _EDITS, "score_command": printing("1")}, _procedure),
    "skill_compile": Verb(("PRO",), {"out": "skills"}, _proven),
    "goal_add": Verb((goal("GOAL", "Write the report"),)),
    "goal_step": Verb(("GOAL", "write"), prepare=_goal),
    "goal_check": Verb(prepare=_goal_met),
    "goal_abandon": Verb(("GOAL", "Nobody needs it"), {"evidence": "UNREAD"}, _goal_overtaken),
    "predict": Verb(("NET", PROBE)),
    "observe": Verb(prepare=lambda store: store.predict("NET", PROBE)),
    "follow": Verb(("RULES.md",), {"kind": "agents"}, lambda _: save("RULES.md", "- Never push to main.\n")),
    "mount_add": Verb(("team", "team"), prepare=_mountable),
    "mount_remove": Verb(("team",), prepare=_mounted),
}

# Methods with `dry_run` that write only outside the store, and arguments with which the tests show that.
ELSEWHERE = {
    "setup": Verb(("claude",)),
    "mount_allow": Verb(("team",), prepare=_mounted),
    "export_agents": Verb(("OUT.md",)),
    "export_jsonl": Verb(("out.jsonl",)),
    "export_okf": Verb(("out",)),
    "export_wiki": Verb(("out",)),
    "site": Verb(("out",)),
}
