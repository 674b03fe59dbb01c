"""The commands that a project defines: Make targets, just recipes, npm scripts, poe tasks and Cargo's targets."""

from __future__ import annotations

import re
from typing import Any

from strata.core.anchors import roles
from strata.core.anchors.patterns import pattern
from strata.core.anchors.settings import document
from strata.core.anchors.shell import SCRIPT_RUNNERS
from strata.core.anchors.source import Source

_RUNNER_FILES = {
    "make": r"(gnu)?makefile(\.\w+)?|.*\.mk",
    "just": r"\.?justfile|.*\.just",
    "npm": r"package\.json",
    "poe": r"pyproject\.toml|poe_tasks\.(toml|ya?ml|json)",
    "task": r"taskfile(\.\w+)?\.ya?ml",
    "cargo": r"cargo\.toml|config\.toml",
}
_RUNNER_OF = pattern("|".join(f"(?P<{runner}>{pattern})" for runner, pattern in _RUNNER_FILES.items()))
_RULE = pattern(r"^(?![ \t.])([^\n:=#]+?)[ \t]*::?(?![=:])", re.M)
_RECIPE = pattern(
    r"""^(?:@?([A-Za-z_][\w-]*)(?:"[^"\n]*"|'[^'\n]*'|[^\n:"'])*:(?!=)|(?:alias|mod\??) ([\w-]+))""", re.M
)


def runner_named(program: str) -> str | None:
    return "npm" if program in SCRIPT_RUNNERS else program if program in _RUNNER_FILES else None


def runner_of(path: str) -> str | None:
    """The runner that reads this file."""
    found = _RUNNER_OF.fullmatch(roles.base_name(path).lower())
    if not found or (path.endswith("config.toml") and not path.endswith(".cargo/config.toml")):
        return None
    return next(runner for runner in _RUNNER_FILES if found[runner])


def recipes(source: Source) -> dict[str, str] | None:
    """What each command does, by its name; None if the file cannot be parsed. Cargo's are named as `--bin x`."""
    runner = runner_of(source.path)
    if runner == "make":
        return _targets(source)
    if runner == "just":
        return {found[1] or found[2]: source.block_text(found.start()) for found in _RECIPE.finditer(source.code)}
    data = document(source)
    if not isinstance(data, dict):
        return None
    if runner == "cargo":
        return _cargo(data)
    tasks = table(data, "scripts") if runner == "npm" else table(data, "tool", "poe", "tasks") or table(data, "tasks")
    return {name: str(task)[:5000] if runner != "task" else _steps(task) for name, task in tasks.items()}


def _steps(task: Any) -> str:
    steps = task.get("cmds", ()) if isinstance(task, dict) else task
    return "\n".join(each for each in steps if isinstance(each, str)) if isinstance(steps, list) else ""


def table(data: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def _targets(source: Source) -> dict[str, str]:
    found: dict[str, str] = {}
    for rule in _RULE.finditer(source.code):
        for target in rule[1].split():
            found[target] = found.get(target, "") + source.block_text(rule.start())
    return found


def _cargo(data: dict[str, Any]) -> dict[str, str]:
    found = {name: str(alias) for name, alias in table(data, "alias").items()}
    found |= {f"--features {name}": str(parts) for name, parts in table(data, "features").items()}
    profiles = table(data, "profile").items()
    found |= {f"--profile {name}": str(each) for name, each in profiles if "inherits" in table(each)}
    if name := table(data, "package").get("name"):
        found[f"-p {name}"] = ""
    for kind in ("bin", "example", "test", "bench"):
        targets = data.get(kind)
        for target in targets if isinstance(targets, list) else ():
            found[f"--{kind} {table({'': target}, '').get('name')}"] = str(target)
    return found


def programs(source: Source) -> list[str]:
    """The programs that a manifest installs."""
    data = document(source)
    package = table(data, "package").get("name") or table(data).get("name")
    names = [*table(data, "bin"), *table(data, "project", "scripts"), *table(data, "tool", "poetry", "scripts")]
    binaries = table(data).get("bin")
    if isinstance(binaries, list):
        names += [str(each.get("name")) for each in binaries if isinstance(each, dict)]
    if package and (isinstance(binaries, str) or source.path.endswith("Cargo.toml")):
        names.append(str(package).rpartition("/")[2])
    return names
