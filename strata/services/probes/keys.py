"""Probes on a key in a JSON, TOML or YAML file."""

from __future__ import annotations

import datetime
import json
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

from strata.services.probes.comparing import find, holds, shown, truth
from strata.services.probes.outcome import CannotRun, Outcome, judged
from strata.services.probes.paths import MAX_FILE, locate, read_bytes, text_of
from strata.services.probes.shape import Probe, kind_of

# These two parsers are slower than JSON's, and cannot be interrupted.
MAX_CONFIG = 1 << 20
MAX_DEPTH = 100
MAX_NODES = 500_000
_MISSING = object()
_LONG_TOML_KEY = r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){100}"""


def observe_key(probe: Probe, root: Path, seconds: float) -> Outcome:
    kind = kind_of(probe)
    written, key = probe[kind], probe["key"]
    data = read_bytes(locate(root, written), written, MAX_FILE if kind == "json" else MAX_CONFIG)
    if data is None:
        return judged(False, f"{written} does not exist")
    try:
        documents = _parse(kind, text_of(data), seconds)
    except (ValueError, RecursionError, ArithmeticError) as error:
        raise CannotRun(f"{written} cannot be read as {kind.upper()}: {error}") from None
    value = next((found for tree in documents if (found := _look_up(tree, key)) is not _MISSING), _MISSING)
    wanted = truth(probe.get("exists", "true"))
    if value is _MISSING:
        return judged(not wanted, f"{key} is not set")
    if isinstance(value, datetime.date | datetime.time):
        value = value.isoformat().replace("+00:00", "Z")
    # With the key beside it, a credential is recognised and masked.
    return judged(bool(wanted) and holds(probe, value, seconds), f"{key} = {shown(value)}")


def _parse(kind: str, text: str, seconds: float) -> list[Any]:
    if kind == "json":
        return [json.loads(text, parse_float=Decimal)]
    if kind == "yaml":
        return _yaml(text)
    import tomllib

    # tomllib takes quadratic time over the parts of a dotted key.
    if find("matches", _LONG_TOML_KEY, text, seconds) is not None:
        raise ValueError(f"a key is more than {MAX_DEPTH} levels deep")
    return [tomllib.loads(text, parse_float=Decimal)]


def _yaml(text: str) -> list[Any]:
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    left = MAX_NODES

    def plain(node: Any) -> Any:
        """Scalars stay text, so `1.10` and `NO` survive. Counting the nodes bounds what aliases expand to."""
        nonlocal left
        left -= 1 + (len(node.value) // 50 if isinstance(node.value, str) else 0)
        if left < 0:
            raise ValueError("its aliases expand too far")
        if isinstance(node, yaml.SequenceNode):
            return [plain(item) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            mapping = {shown(plain(key)): plain(value) for key, value in node.value}
            merged = mapping.pop("<<", [])
            for source in merged if isinstance(merged, list) else [merged]:
                for key, value in source.items() if isinstance(source, dict) else ():
                    mapping.setdefault(key, value)
            return mapping
        words = {"true": True, "false": False, "null": None, "~": None, "": None}
        return node.value if node.style else words.get(node.value.lower(), node.value)

    try:
        depth = 0
        for event in yaml.parse(text, Loader=loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise ValueError(f"it is more than {MAX_DEPTH} levels deep")
        return [plain(node) for node in yaml.compose_all(text, Loader=loader)]
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from None


def _look_up(tree: Any, key: str) -> Any:
    """Follow `a.b.0` or `a.b[0]`. A name may itself hold dots: the longest name that is there wins."""
    steps = re.sub(r"\[(-?\d+)\]", r".\1", key).split(".")
    if key.startswith("["):
        del steps[0]
    while steps:
        if isinstance(tree, list) and re.fullmatch(r"-?[0-9]{1,9}", steps[0]):
            index = int(steps.pop(0))
            if not -len(tree) <= index < len(tree):
                return _MISSING
            tree = tree[index]
            continue
        if not isinstance(tree, dict):
            return _MISSING
        for length in range(min(len(steps), 20), 0, -1):
            name = ".".join(steps[:length]).strip("\"'")
            if name in tree:
                tree, steps = tree[name], steps[length:]
                break
        else:
            return _MISSING
    return tree
