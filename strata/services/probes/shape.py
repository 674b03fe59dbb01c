"""The kinds of probe: which keys each takes, and how it reads in one line."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import TypeAlias

from strata.core.model.errors import StrataError, nearest
from strata.services.probes.comparing import compiled, number, truth
from strata.services.probes.paths import parts_of

Probe: TypeAlias = Mapping[str, str]

MAX_VALUE = 4000
_TEXT_TESTS = ("contains", "not-contains", "matches", "not-matches")
VALUE_TESTS = ("equals", "not-equals", "at-least", "at-most", *_TEXT_TESTS)
# Kind: the keys that it needs, and the tests that it takes.
_KINDS: Mapping[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "file": ((), (*_TEXT_TESTS, "sha256", "exists")),
    "path": ((), ("exists",)),
    "json": (("key",), (*VALUE_TESTS, "exists")),
    "toml": (("key",), (*VALUE_TESTS, "exists")),
    "yaml": (("key",), (*VALUE_TESTS, "exists")),
    "sqlite": (("query",), VALUE_TESTS),
    "command": ((), ("exit", *VALUE_TESTS)),
}
_SPELLINGS = {"value": "equals", "fingerprint": "sha256", "hash": "sha256"}
_PRESENCE = {"exists": "true", "absent": "false", "missing": "false"}
_FORMATS = {"json": "json", "toml": "toml", "yaml": "yaml", "yml": "yaml"}
_EXAMPLES = {
    "file": '{file: billing/terms.py, matches: "NET_DAYS = 30"}',
    "path": "{path: docs/api.md, exists: true}",
    "json": "{json: package.json, key: engines.node, equals: 22}",
    "toml": "{toml: pyproject.toml, key: project.name, equals: billing}",
    "yaml": "{yaml: deploy.yaml, key: replicas, at-least: 2}",
    "sqlite": '{sqlite: app.db, query: "select count(*) from invoice", at-least: 1}',
    "command": "{command: tests, exit: 0}",
}
_PHRASES = {
    "equals": "is",
    "not-equals": "is not",
    "at-least": "is at least",
    "at-most": "is at most",
    "contains": "contains",
    "not-contains": "does not contain",
    "matches": "matches",
    "not-matches": "does not match",
    "sha256": "has the fingerprint",
    "exit": "exits with",
}


def validate(probe: object) -> dict[str, str]:
    """The probe as front matter holds it, every value text. Raises `bad-probe`, naming the key at fault."""
    if not isinstance(probe, Mapping):
        raise _bad("A probe must be a mapping.", "file")
    clean: dict[str, str] = {}
    for written, value in probe.items():
        key = str(written).strip().lower().replace("_", "-")
        if key in clean:
            raise StrataError("bad-probe", f"The probe has `{key}` twice.", "Write one probe for each.")
        clean[key] = _as_text(key, value)
    clean = _respelled(clean)
    kind = kind_of(clean)
    needed, tests = _KINDS[kind]
    for key in clean:
        if key not in (kind, *needed, *tests):
            hint = f"{nearest(key, (*needed, *tests))}It takes {', '.join((*needed, *tests))}."
            raise StrataError("bad-probe", f"A {kind} probe has no key `{key}`.", hint)
    for key in (kind, *needed):
        if not clean.get(key, "").strip():
            raise _bad(f"A {kind} probe needs `{key}`.", kind)
    given = [key for key in tests if key in clean]
    if not given and kind not in ("path", "command"):
        raise _bad(f"A {kind} probe needs a test: one of {', '.join(tests)}.", kind)
    if kind != "command":
        parts_of(clean[kind])
    elif not re.fullmatch(r"\w[\w.:-]*", clean[kind]):
        hint = "Give the command line a name under [probes.commands] in your own configuration, and write that name."
        raise StrataError("bad-probe", "`command` must be a name, not a command line.", hint)
    for key in given:
        _check_test(kind, key, clean[key])
    if truth(clean.get("exists", "true")) is False and len(given) > 1:
        raise _bad("`exists: false` leaves nothing for another test to look at.", kind)
    return {key: clean[key] for key in (kind, *needed, *given)}


def _respelled(probe: dict[str, str]) -> dict[str, str]:
    """The other ways in which people write a probe. A key that would replace another is left, to be refused by name."""

    def rename(old: str, new: str) -> None:
        if old in probe and new not in probe:
            probe[new] = probe.pop(old)

    if len(probe) == 1 and (word := next(iter(probe))) in _PRESENCE and truth(probe[word]) is None:
        return {"path": probe[word], "exists": _PRESENCE[word]}
    for old, new in _SPELLINGS.items():
        rename(old, new)
    if "sha256" in probe:
        probe["sha256"] = probe["sha256"].removeprefix("sha256:")
    if probe.keys() & {"key", "sha256", *_TEXT_TESTS}:
        rename("path", "file")
    if "key" in probe and (kind := _FORMATS.get(probe.get("file", "").rpartition(".")[2].lower())):
        rename("file", kind)
    return probe


def kind_of(probe: Mapping[str, object]) -> str:
    """The kind of a probe whose keys are in lower case."""
    kinds = [kind for kind in _KINDS if kind in probe]
    if len(kinds) != 1:
        found = f"both `{kinds[0]}` and `{kinds[1]}`" if kinds else "none"
        raise _bad(f"A probe needs exactly one of {', '.join(_KINDS)}; this has {found}.", "file")
    return kinds[0]


def describe(probe: object) -> str:
    """One line that says what the probe expects. It never fails, since a broken probe must be nameable."""
    try:
        clean = validate(probe)
    except StrataError:
        return _line(f"an invalid probe {json.dumps(probe, ensure_ascii=False, default=str)}")
    kind = kind_of(clean)
    subject = clean[kind]
    if kind == "command":
        subject = f"the command {subject}"
    elif "key" in clean:
        subject = f"{clean['key']} in {subject}"
    elif "query" in clean:
        subject = f"`{_line(clean['query'], 160)}` on {subject}"
    tests = [_phrase(key, clean[key]) for key in _KINDS[kind][1] if key in clean]
    return _line(f"{subject} {' and '.join(tests) or ('succeeds' if kind == 'command' else 'exists')}")


def tests_meaning(probe: Probe) -> bool:
    """False for a probe that shows only that a file, key, table or column is there, not what it holds."""
    if "query" in probe:
        query = probe["query"].lower()
        tables = re.findall(r"\b(?:from|join)\s+[\"'`\[]?(?:main\.)?(\w+)", query)
        return any(not table.startswith(("pragma_", "sqlite_")) for table in tables)
    return "command" in probe or any(key in probe for key in VALUE_TESTS)


def _as_text(key: str, value: object) -> str:
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if not isinstance(value, str | int | float | Decimal):
        hint = "Write one probe for each value."
        raise StrataError("bad-probe", f"`{key}` must be one value, not a list or a mapping.", hint)
    text = str(value)
    if len(text) > MAX_VALUE:
        raise StrataError("bad-probe", f"`{key}` is longer than {MAX_VALUE:,} characters.", "Shorten it.")
    return text


def _check_test(kind: str, key: str, value: str) -> None:
    if key in _TEXT_TESTS and not value:
        raise _bad(f"`{key}` is empty, so it tests nothing.", kind)
    if key.endswith("matches"):
        compiled(value)
    elif key == "exists" and truth(value) is None:
        raise _bad(f"`exists` must be true or false, not {value!r}.", "path")
    elif key in ("at-least", "at-most") and number(value) is None:
        raise _bad(f"`{key}` must be a number, not {value!r}.", kind)
    elif key == "exit" and not re.fullmatch(r"-?[0-9]{1,10}", value):
        raise _bad(f"`exit` must be a whole number, not {value!r}.", kind)
    elif key == "sha256" and not re.fullmatch(r"[0-9a-fA-F]{8,64}", value):
        hint = "Use what `sha256sum FILE` prints, or its first 8 digits or more."
        raise StrataError("bad-probe", "`sha256` must be 8 to 64 hexadecimal digits.", hint)


def _phrase(key: str, value: str) -> str:
    if key == "exists":
        return "exists" if truth(value) else "does not exist"
    if key == "sha256":
        return f"{_PHRASES[key]} {value[:12]}"
    plain = key not in _TEXT_TESTS and number(value) is not None
    return f"{_PHRASES[key]} {value}" if plain else f'{_PHRASES[key]} "{_line(value, 100)}"'


def _line(text: str, limit: int = 300) -> str:
    text = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _bad(message: str, kind: str) -> StrataError:
    return StrataError("bad-probe", message, f"For example: {_EXAMPLES[kind]}")
