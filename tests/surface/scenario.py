"""Runs every command with `--json`, and describes its exit status, its JSON, and what the `Store` method returned."""

import contextlib
import functools
import inspect
import json
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

import pytest

from scripts.command_reference import every_command
from strata import Store, WriteResult
from tests.safety import verbs
from tests.surface.declared import public_methods

ROWS = {**verbs.VERBS, **verbs.ELSEWHERE}
MODEL = f"--model-command {shlex.quote(ROWS['curate'].options['model']['command'])}"
SCORER = f"--score-command {shlex.quote(shlex.join(verbs.printing('1')))}"
INPUTS = {
    "batch.json": ROWS["file_batch"].arguments[0],
    "operations.json": ROWS["propose"].arguments[0],
    "failure.json": ROWS["failure_add"].arguments[0],
    "distilled.json": ROWS["failure_distill"].options["record"],
    "procedure.json": ROWS["procedure_add"].arguments[0],
    "edits.json": ROWS["procedure_refine"].options["edits"],
    "goal.json": ROWS["goal_add"].arguments[0],
    "probe.json": verbs.PROBE,
}
TEXTS = {
    "plan.md": "Orders arrive by fax.\n\nJoin on the email address for refunds.\n",
    "events.txt": "Refunds are done\nThe courier was changed\n",
    "wiki/picture.png": "",
}


def _broken(store):
    verbs.save(store.root / "finding/BROKEN.md", "---\nid: [\n---\n")


def _drifted(_):
    verbs.save("terms.py", "NET_DAYS = 45\n")


def _before(method):
    return ROWS[method].prepare


# Each story has its own copy of the furnished project. A step is a command line, or a function of the store.
STORIES = (
    (
        "file 'Parcels leave at noon' -c observation -s Depot",
        "file 'Invoices are due in 60 days' -c finding -s Rumour --dry-run",
        "file 'Late fees start when invoices are due in 30 days' -c decision -s Board --dry-run",
        "file 'Orders arrive by fax' -c finding -s Rumour",
        "file --batch batch.json -c decision -s Board",
        "confirm NET --status settled",
        "supersede NET 'Invoices are due in 45 days' -s 'New terms' --id NET-45",
        "brief invoices",
        "brief --as-of 2026-06-01 --known-at 2026-06-02",
        "search invoices",
        "list",
        "show NET",
        "show REMIND",
        "why REMIND",
        "why NET",
        "why NET-45",
        "sweep",
        "log",
        "log NET",
        "diff HEAD~4",
        "graph",
        "scan plan.md",
        "consolidate",
        "export agents OUT.md --check",
        "export agents OUT.md",
        "export agents OUT.md --check",
        "export jsonl out.jsonl",
        "export okf okf-out",
        "export wiki wiki-out",
        "site site-out",
        "selftest --per-kind 1 --out a.jsonl",
        "selftest --per-kind 1 --condition none --out b.jsonl",
        "selftest --per-kind 1 --sheet",
        "selftest compare a.jsonl b.jsonl",
        "revive FAX --reason 'One came today'",
        "scan plan.md",
    ),
    (
        "check",
        "verify",
        _drifted,
        "verify",
        "verify --strict",
        "merge EURO-2 --into EURO",
        "bury NET --reason 'The contract says otherwise'",
        "drop EURO --reason Noise",
        "note add 'Half way through the refunds'",
        "note rewrite 'Refunds are done. Orders arrive by fax.'",
        "note show --all",
        "note coverage events.txt",
        "note add --task mailer 'The mailer is half moved'",
        "note close --task mailer Deployed",
        "brief",
        "setup claude",
        "doctor",
        "stats",
        "setup claude --remove",
        "completion bash",
        "show NOTHING",
        "show",
        "list --category nothing",
        "list --status nothing",
        "list --standing nothing",
        "list --as-of never",
        "list --store nowhere",
        _broken,
        "check",
        "commit",
    ),
    (_before("commit"), "check", "diff", "commit --reason 'Terms changed'"),
    (_before("resolve"), "check", "resolve"),
    (_before("adopt"), "adopt other"),
    (_before("consolidate"), "consolidate", "consolidate --apply"),
    (
        "propose operations.json",
        "inbox",
        "inbox reject --all --reason 'Not signed yet'",
        "inbox --rejected",
        "propose operations.json",
        _before("inbox_accept"),
        "inbox",
        "inbox accept --all",
    ),
    (
        "curate session.txt --grade pass --print-prompt",
        f"curate session.txt --grade pass {MODEL}",
        "audit",
        "review plan.md",
        "failure add failure.json",
        "failure bank",
        "review plan.md --record",
    ),
    (
        _before("failure_distill"),
        "failure distill R1 R2 --print-prompt",
        "failure distill R1 R2 --from distilled.json",
        "import adr adr",
        "import agents AGENTS.md --history",
        "import markdown wiki",
        "import okf bundle",
        "import failures bank.jsonl",
        _before("import_jsonl"),
        "import jsonl facts.jsonl",
    ),
    (
        "procedure add procedure.json",
        "procedure record PRO --outcome success --run one --step build --step upload",
        "procedure record PRO --outcome success --run two",
        "procedure show PRO",
        "procedure next PRO --at build",
        "procedure next PRO --at build --advise --print-prompt",
        "skill compile PRO --out skills",
        "procedure refine PRO --print-prompt",
        f"procedure refine PRO --edits edits.json {SCORER}",
    ),
    (
        "goal add goal.json",
        "goal step GOAL --action write",
        "goal step GOAL --action wander --target elsewhere",
        "goal list",
        "goal drift",
        "goal check GOAL",
        lambda _: verbs.save("GOAL.txt", "done\n"),
        "goal check",
        "predict NET probe.json",
        "observe",
        "predict NET probe.json",
        _drifted,
        "observe",
    ),
    (
        _before("goal_abandon"),
        "goal abandon GOAL --reason 'Nobody needs it' --evidence UNREAD",
        "init team",
        "mount add team team",
        "mount allow team",
        "mount list",
        "mount remove team",
    ),
)

_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array", dict: "object"}
# An object with all these keys is an entry. They are listed once, and not again for each place that holds one.
_ENTRY_KEYS = {
    *("id", "claim", "category", "status", "standing", "source", "valid_from", "valid_until", "recorded_at"),
    *("recorded_by", "topics", "supersedes", "superseded_by", "depends_on", "related", "merged_into", "core"),
    *("reason", "doubts", "origin", "path"),
}


def shape(owner, value, path="$"):
    """Each key path with its JSON type. A null shows only that the key is there."""
    is_entry = isinstance(value, dict) and value.keys() >= _ENTRY_KEYS
    yield f"{owner} {path} is {'entry' if is_entry else _TYPES.get(type(value), 'present')}"
    if isinstance(value, list):
        for item in value:
            yield from shape(owner, item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            if is_entry and key in _ENTRY_KEYS:
                yield from shape("json entry", item, f"$.{key}")
            else:
                yield from shape(owner, item, f"{path}.{'*' if key.isdigit() else key}")


def _as_json(value):
    return json.loads(json.dumps(value, default=lambda it: dict(it) if isinstance(it, Mapping) else it.to_dict()))


def _returned(name, result):
    yield f"result Store.{name} type {type(result).__name__}"
    if isinstance(result, WriteResult):
        yield from shape(f"result Store.{name} details", _as_json(result.details))
    elif not isinstance(result, Store):
        yield from shape(f"result Store.{name}", _as_json(result))


@contextlib.contextmanager
def _watching(found):
    """Describes what each `Store` method returns to the command that called it."""
    running = []

    def watched(name, method):
        @functools.wraps(method)
        def call(*arguments, **options):
            running.append(name)
            try:
                result = method(*arguments, **options)
            finally:
                running.pop()
            if not running:
                found.update(_returned(name, result))
            return result

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name, method in public_methods().items():
            if inspect.isfunction(inspect.getattr_static(Store, name)):
                patch.setattr(Store, name, watched(name, method))
        yield


def _run(cli, line, found):
    words = shlex.split(line)
    paths = {path for path, _ in every_command()}
    command = " ".join(words[:2]) if " ".join(words[:2]) in paths else words[0]
    with _watching(found):
        ran = cli(*words, "--json")
    data = ran.json
    found.add(f"exit {ran.status} from strata {line.partition(' --model-command')[0].partition(' --score-command')[0]}")
    if isinstance(data, dict) and list(data) == ["error"]:
        found.update(shape("json error", data), [f"error {data['error']['code']} from strata {line}"])
    else:
        found.update(shape(f"json strata {command}", data))
    if command == "check":
        found.update(f"problem {each['code']} is {each['severity']}" for each in data["problems"])
    if command == "selftest compare":
        found.update(_returned("selftest_compare", Store.selftest_compare(*words[2:])))


def lines(cli, folder):
    found = set()
    furnished = Path(folder, "furnished")
    for name, text in {**TEXTS, **{name: json.dumps(data) for name, data in INPUTS.items()}}.items():
        verbs.save(furnished / name, text)
    with contextlib.chdir(furnished):
        verbs.furnish()
    for number, story in enumerate(STORIES):
        with contextlib.chdir(shutil.copytree(furnished, Path(folder, f"story-{number}"))):
            for step in story:
                if callable(step):
                    step(Store("store"))
                else:
                    _run(cli, step, found)
    with contextlib.chdir(furnished):
        # The commands of these names do not go through the methods.
        found.update(_returned("setup", Store("store").setup("claude")), _returned("doctor", Store("store").doctor()))
        # A hook never fails: an agent would take that for "block this prompt".
        for line in ("hook session-start", "hook nothing"):
            found.add(f"exit {cli(*line.split(), stdin='{}').status} from strata {line}")
    return found
