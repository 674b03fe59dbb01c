"""Where a project keeps its decision records and its agents' rule files, judged from paths alone."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from strata.core.model.errors import StrataError
from strata.core.readers.folders import RULE_FOLDERS, origin_of, walk
from strata.core.readers.harvest import Folder, Harvest
from strata.core.readers.markup import SUFFIXES
from strata.core.text.decoding import read_text

_RULE_FILES = re.compile(
    r"(claude|agents?|agents\.override|gemini|memory|qwen|warp|crush|copilot-instructions)\.md"
    r"|\.(cursor|windsurf|cline|roo|kilocode)?rules|\.goosehints|\.augment-guidelines|.*\.mdc|.*\.instructions\.md"
)
# Each agent's own folder, and the paths within it that the agent loads as rules or memories.
_AGENT_FOLDERS = {
    ".agent": "rules/.*",
    ".agents": "rules/.*",
    ".aiassistant": "rules/.*",
    ".amazonq": "rules/.*",
    ".augment": r"rules/.*|guidelines\.md",
    ".claude": "rules/.*",
    ".clinerules": "(?!workflows/).*",
    ".codex": "rules/.*",
    ".continue": "rules/.*",
    ".cursor": "rules/.*",
    ".gemini": r"rules/.*|styleguide\.md",
    ".github": "(rules|instructions)/.*",
    ".idx": r"airules\.md",
    ".junie": r"guidelines\.md|rules/.*",
    ".kilocode": "rules[^/]*/.*",
    ".kiro": "steering/.*",
    ".openhands": "microagents/.*",
    ".qoder": "rules/.*",
    ".roo": "rules[^/]*/.*",
    ".serena": "memories/.*",
    ".specify": "memory/.*",
    ".tabnine": "guidelines/.*",
    ".trae": "rules/.*",
    ".windsurf": "rules/.*",
    "cline_docs": ".*",
    "memory-bank": ".*",
}
DOT_FOLDERS = frozenset(name for name in _AGENT_FOLDERS if name.startswith("."))
_RECORD_FOLDER = re.compile(
    r"(\d+[-_. ])?(m?adrs?|(.*[-_ ])?(adrs?|decisions|decision[-_ ]?(records?|logs?))|architecture[-_ ]decision)", re.I
)
_RECORD_NAME = re.compile(r"m?adr[-_ ]?\d", re.I)
LOG_NAME = re.compile(
    r"(?-i:ADR[sS]?)|((architectur\w+|design|tech\w*|key)[-_ ])?(decisions|decision[-_ ]?(log|records))", re.I
)
_SEVERAL = 3
# Other projects' files, and samples of files, say nothing about this project.
_FOREIGN = re.compile(
    r"vendor(ed)?|third[-_]?party|node_modules|site-packages|_*(test[-_]?)?(fixtures?|snapshots?|data)_*"
    r"|_?templates?|skills|evals?|examples?|samples?|worktrees|\{\{.*\}\}",
    re.I,
)


class Source(NamedTuple):
    """`kind` is `adr` or `agents`. `path` is a file or a folder, relative to the top of the repository."""

    kind: str
    path: str


def bare_name(name: str) -> str:
    """In lower case, and without the `.txt` that people add to keep agents from loading a copy."""
    return re.sub(r"(?<=\.md)\.txt$|(?<=\.mdc)\.txt$|(?<=rules)\.txt$", "", name.lower())


def is_rule_file(path: str) -> bool:
    """Whether some agent loads the file at this path as rules or memories."""
    *folders, name = bare_name(path).split("/")
    if _RULE_FILES.fullmatch(name):
        return True
    is_kept = any(above.startswith(".") and below in RULE_FOLDERS for above, below in pairwise(folders))
    if is_kept and name.endswith(".md") and name != "readme.md":
        return True
    inside = ((_AGENT_FOLDERS.get(folder), "/".join([*folders[n + 1 :], name])) for n, folder in enumerate(folders))
    return name.endswith(".md") and any(loaded and re.fullmatch(loaded, rest) for loaded, rest in inside)


def kind_of(path: Path) -> str:
    """The reader for a file or folder that was named without one: `adr`, `agents` or `markdown`."""
    if not path.is_dir():
        if is_rule_file(path.as_posix()) or bare_name(path.name) == "claude.local.md":
            return "agents"
        return "adr" if LOG_NAME.fullmatch(path.stem) or _RECORD_FOLDER.fullmatch(path.parent.name) else "markdown"
    if path.name in _AGENT_FOLDERS or path.name == "memory" or is_rule_file(f"{path.as_posix()}/any.md"):
        return "agents"
    return "adr" if any(map(_RECORD_FOLDER.fullmatch, path.parts[-2:])) else "markdown"


def find_sources(top: Path, files: Iterable[str] | None = None) -> list[Source]:
    """A project's folders and logs of decision records, then its rule files, each sorted by path.

    `files` are the paths to consider, relative to `top`, such as Git's list. By default the folder is searched.
    """
    if files is None:
        files = (origin_of(path, top) for path in walk(Harvest(Folder(top, ".")), top, DOT_FOLDERS))
    named = _named_by_adr_tools(top)
    records: dict[str, int] = defaultdict(int)
    rules = []
    named_as_records: dict[str, int] = defaultdict(int)
    for file in files:
        path = PurePosixPath(file)
        if path.suffix.lower() not in (*SUFFIXES, ".mdc", "") or any(map(_FOREIGN.fullmatch, path.parts[:-1])):
            continue
        if is_rule_file(file):
            # A page of a manual may bear an agent's name; below the top, the files that agents load are in capitals.
            is_page = re.fullmatch(r"[a-z]+\.md", path.name) and file not in ("agents.md", "claude.md")
            if path.parent.name in _AGENT_FOLDERS or not is_page or _in_own_folder(path):
                rules.append(file)
        elif path.suffix.lower() in SUFFIXES:
            above = [folder for folder in reversed(path.parents) if _holds_records(folder, named)]
            if above:
                records[above[0].as_posix()] += path.stem.lower() not in ("readme", "index", "template")
            elif LOG_NAME.fullmatch(path.stem):
                records[file] += 1
            elif _RECORD_NAME.match(path.name) and path.parent.name:
                named_as_records[path.parent.as_posix()] += 1
    # A folder of any name holds records if several of its files are called so. One file may only discuss a record.
    folders = [folder for folder, count in named_as_records.items() if count >= _SEVERAL]
    records |= dict.fromkeys(folders, 1)
    records = {path: count for path, count in records.items() if not path.startswith(tuple(f"{f}/" for f in folders))}
    found = [Source("adr", path) for path, count in sorted(records.items()) if count]
    return [*found, *(Source("agents", path) for path in sorted(rules))]


def _in_own_folder(path: PurePosixPath) -> bool:
    return is_rule_file(path.with_name("any.md").as_posix())


def _holds_records(folder: PurePosixPath, named: str) -> bool:
    return bool(folder.name) and (folder.as_posix() == named or bool(_RECORD_FOLDER.fullmatch(folder.name)))


def _named_by_adr_tools(top: Path) -> str:
    try:
        return PurePosixPath(read_text(top / ".adr-dir").strip()).as_posix()
    except StrataError:
        return ""
