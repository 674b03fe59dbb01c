"""The values that a file gives to names: constants, defaults, and the keys of TOML, YAML and JSON."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from strata.core.anchors import roles
from strata.core.anchors.literals import canonical, evaluate
from strata.core.anchors.patterns import pattern
from strata.core.anchors.source import Source

_STRUCTURED = ("json", "jsonc", "toml", "yaml", "yml")
_MAX_KEYS = 20_000
_MAX_DEPTH = 20
_EXPRESSION = r"""((?:"[^"\n]*"|'[^'\n]*'|\([^()\n]*\)|[^\n,;(){}"'])+)"""
_ASSIGNMENT = pattern(
    r"""["']?[ \t]*(?::[ \t]*[\w&'\[\]|.<>, ]+?[ \t]*=(?![=>])|[ \t]\w+[ \t]=(?!=)|:?[:?]?=(?![=>])|:(?!:))[ \t]*"""
)
# What follows a name wherever it is given a value. A file without it need not be lexed.
_MAY_GIVE = pattern(r"""["']|[ \t]*(?:\w+[ \t]*)?[:?|=]|[ \t]+[\d("'-]""")
_FALLBACK = pattern(r"""(?:["'](?:,\s*(?:default=)?|[\])]\s*(?:\?\?|\|\||or)\s*)|\s*(?:\?\?|\|\|)\s*|:-)""")
_READS_DEFAULT = pattern(r"""(?i)(?:(?:env\w*|environ\.get|\.get)[(\[]\s*["']|env\.|\$\{)$""")
_DEFAULT = pattern(rf"""\bdefault(?:_value(?:_t)?)?\s*[=:(]\s*{_EXPRESSION}""")
_CALL_DEFAULT = pattern(rf"""[\w.]*(?:(?:Field|Option)\(|(?i:getenv|environ\.get)\(\s*["']\w+["'],)\s*{_EXPRESSION}""")
_NUMBER_GIVEN = pattern(r"""[=:][ \t]*["']?-?\d""")
_LAST_NAME = pattern(r"""(?<![\w-])([A-Za-z_][\w-]*)["']?(?::[ \t]*[\w\[\]| ]+)?[ \t:?]*$""")


class Setting(NamedTuple):
    """`value` is None where the code computes it."""

    name: str
    value: str | None


def is_structured(path: str) -> bool:
    return roles.extension(path) in _STRUCTURED


def document(source: Source) -> Any:
    """The data of a TOML, YAML or JSON file; None if it cannot be parsed. Numbers stay text, so `3.10` survives."""
    kind = roles.extension(source.path)
    try:
        if kind in ("json", "jsonc"):
            uncommented = Source("settings.jsonc", source.text).code
            return json.loads(re.sub(r",(?=\s*[}\]])", "", uncommented), parse_float=str)
        if kind in ("yaml", "yml"):
            return _yaml(source.text)
        return tomllib.loads(source.text, parse_float=str)
    except (ValueError, RecursionError):
        return None


def _yaml(text: str) -> Any:
    import yaml

    if re.search(r"[\[{]{100}|(?:- ){100}", text):
        return None  # Nesting this deep overflows the C parser's stack.
    try:
        documents = list(yaml.load_all(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except yaml.YAMLError:
        return None
    return documents[0] if len(documents) == 1 else documents


def keys(source: Source) -> list[Setting] | None:
    """Every key of a structured file, by its dotted path."""
    data = document(source)
    return None if data is None else list(islice(_flattened(data, "", 0), _MAX_KEYS))


def _flattened(data: Any, name: str, depth: int) -> Iterator[Setting]:
    if not isinstance(data, dict | list):
        yield Setting(name, "null" if data is None else canonical(str(data)))
    elif depth < _MAX_DEPTH:
        yield Setting(name, None)
        for key, item in data.items() if isinstance(data, dict) else (("", each) for each in data):
            yield from _flattened(item, f"{name}.{key}".strip("."), depth + 1)


def is_key(name: str, path: str) -> bool:
    """Whether a name as people write it, such as `ruff.line-length`, is this key."""
    return f".{path}".endswith(f".{name}")


def assigned(source: Source, name: str) -> list[str | None]:
    """What code gives to a name, at each place that gives it anything."""
    if not _may_give(source.text, name):
        return []
    code, values = source.code, []
    for at in source.occurrences(name):
        before, _ = source.line_around(at, 0)
        end = at + len(name)
        if _READS_DEFAULT.search(before):
            if fallback := _FALLBACK.match(code, end):
                values.append(_value_at(source, fallback.end()))
        elif name.startswith("--") and before.endswith(("'", '"')):
            default = _DEFAULT.search(source.block_text(code.rfind("(", 0, at)))
            values.append(evaluate(default[1]) if default else None)
        elif assignment := _ASSIGNMENT.match(code, end):
            values.append(_value_at(source, assignment.end()))
        elif before.strip() in ("#define", "ENV"):
            values.append(_value_at(source, end))
    return values


def _may_give(text: str, name: str) -> bool:
    """A test of the raw text, which spares most files the reading of their comments and strings."""
    at = text.find(name)
    while at >= 0 and not _MAY_GIVE.match(text, at + len(name)):
        at = text.find(name, at + 1)
    return at >= 0


def _value_at(source: Source, at: int) -> str | None:
    code = source.code
    expression = re.compile(_EXPRESSION).match(code, at, at + 300)
    if expression and (value := evaluate(expression[1])) is not None:
        return value
    if re.compile(r"[\w.]+\(").match(code, at):
        call = source.block_text(at)[:600]
        found = _DEFAULT.search(call) or _CALL_DEFAULT.search(call)
        return evaluate(found[1]) if found else None
    line = code[at : at + 300].partition("\n")[0].strip()
    if source.family == "hash" and re.fullmatch(r"[\w./:@-]+", line):
        return canonical(line)
    return None


def numbered(source: Source) -> list[str]:
    """The names to which a file gives a number."""
    if is_structured(source.path):
        return list(dict.fromkeys(each.name for each in keys(source) or () if each.value and each.value[0].isdigit()))
    code = source.code
    leads = (code[max(found.start() - 120, 0) : found.start()] for found in islice(_NUMBER_GIVEN.finditer(code), 5000))
    names = (_LAST_NAME.search(lead.rpartition("\n")[2]) for lead in leads)
    return list(dict.fromkeys(name[1] for name in names if name))
