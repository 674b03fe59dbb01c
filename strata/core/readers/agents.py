"""Agents' instruction and memory files: CLAUDE.md, AGENTS.md, MEMORY.md with its folder, Cursor rules."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from strata.core.checkout import project_around
from strata.core.readers import blocks
from strata.core.readers.discovery import DOT_FOLDERS, bare_name, is_rule_file
from strata.core.readers.folders import name_folder, origin_of, read_source, walk
from strata.core.readers.harvest import Folder, Harvest, Item
from strata.core.readers.inline import CODE_SPAN, WIKILINK, plain
from strata.core.readers.instructions import INDEX_LINE, Instructions, read_instructions
from strata.core.readers.prose import telling

_IMPORT = re.compile(r"(?<![\w`/@.\[])@((?:~|\.{1,2})?/?[\w.-]+(?:/[\w.@+-]+)*)")
_MAX_HOPS = 5


def read_agents(paths: Sequence[Path], store: Path | None = None, name: str | None = None) -> list[Harvest]:
    """One harvest for each project that the files belong to, or one in all if it is given a `name`."""
    # The folder is resolved and the file is not: CLAUDE.md may be a link, which `read_source` must get to judge.
    given = [path.resolve() if path.is_dir() else path.parent.resolve() / path.name for path in paths]
    roots = [_project_of(path) for path in given]
    if name and roots:
        roots = [Path(os.path.commonpath(roots))] * len(roots)
    projects: dict[Path, list[Path]] = {}
    for path, root in zip(given, roots, strict=True):
        outer = min(
            (other for other in roots if root.is_relative_to(other) and not _is_apart(root, other)), default=root
        )
        projects.setdefault(outer, []).append(path)
    return [_read_project(name_folder(root, store, name), files) for root, files in projects.items()]


def _is_apart(root: Path, other: Path) -> bool:
    return root != other and (root / ".git").exists()


def _project_of(path: Path) -> Path:
    folder = path if path.is_dir() else path.parent
    if folder.name == "memory" and folder.parent.parent.name == "projects":
        return folder
    if top := project_around(folder):
        return top
    dotted = next((above for above in (folder, *folder.parents) if above.name in DOT_FOLDERS), None)
    return dotted if dotted and dotted.parent == Path.home() else dotted.parent if dotted else folder


def _read_project(folder: Folder, given: list[Path]) -> Harvest:
    harvest = Harvest(folder, many=True)
    queue = deque((file, 0) for path in given for file in (_discover(harvest, path) if path.is_dir() else [path]))
    files: dict[Path, Instructions] = {}
    seen = set()
    while queue:
        path, hops = queue.popleft()
        harvest.watched.add(path)
        if path.is_symlink() and (target := Path(os.path.realpath(path))).is_relative_to(folder.root):
            harvest.note("skipped", origin_of(path, folder.root), f"a link to {origin_of(target, folder.root)}")
            path = target
        if path in seen:
            continue
        seen.add(path)
        if (text := read_source(harvest, path)) is None:
            continue
        files[path] = read_instructions(origin_of(path, folder.root), text)
        queue += [(other, hops + 1) for other in _imports(harvest, path, text, hops)]
        if bare_name(path.name) == "memory.md":
            queue += [(other, hops) for other in _memories(harvest, path, text)]
    for path, file in files.items():
        harvest.notices += file.notices
        for item in file.items:
            pointer = file.pointers.get(item.key)
            if not pointer or _says_more(harvest, item, files.get(_beside(path, pointer))):
                harvest.items.append(item)
    _link_memories(harvest, list(files.values()))
    return harvest


def _discover(harvest: Harvest, top: Path) -> list[Path]:
    found = []
    for path in walk(harvest, top, DOT_FOLDERS):
        name, origin = bare_name(path.name), origin_of(path, harvest.folder.root)
        if name == "claude.local.md":
            harvest.note("skipped", origin, "private to one person; name it to import it")
        elif is_rule_file(f"{harvest.folder.root.name}/{origin}") or (
            top.name in ("rules", "memory") and name.endswith(".md")
        ):
            found.append(path)
    return found


def _beside(path: Path, target: str) -> Path:
    found = Path(os.path.normpath(path.parent / unquote(target)))
    packaged = found.with_name(f"{found.name}.txt") if found.name else found
    return packaged if path.suffix == ".txt" and not os.path.exists(found) else found


def _imports(harvest: Harvest, path: Path, text: str, hops: int) -> list[Path]:
    """The Markdown files that `@path` pulls in. One from outside the project is not the project's to publish."""
    root, found = harvest.folder.root, []
    lines, _ = blocks.without_comments(text.split("\n")) if "@" in text else ([], [])
    code = blocks.code_lines(lines)
    for number, line in enumerate(lines):
        for name in () if number in code else _IMPORT.findall(CODE_SPAN.sub("", line)):
            name = name.rstrip(".")
            target = _beside(path, name)
            if target.is_relative_to(root):
                harvest.watched.add(target)
            markdown = name.lower().endswith((".md", ".mdc", ".markdown"))
            if name.startswith("~") or not target.is_relative_to(root):
                problem = "lies outside the project; import it by name"
            elif not os.path.isfile(target):
                problem = "names no file" if markdown or line.strip() == f"@{name}" else ""
            elif not markdown and target.suffix not in ("", ".txt"):
                problem = "is not Markdown, and is not followed"
            elif hops >= _MAX_HOPS:
                problem = f"is more than {_MAX_HOPS} imports deep"
            else:
                found.append(target)
                continue
            if problem:
                harvest.note("unresolved", origin_of(path, root), f"@{name} {problem}", number + 1)
    return found


def _memories(harvest: Harvest, index: Path, text: str) -> list[Path]:
    folder = index.parent if index.parent.name.lower() in ("memory", "memories") else index.parent / "memory"
    inside = walk(harvest, folder) if folder.is_dir() and not folder.is_symlink() else ()
    linked = [_beside(index, line["target"]) for line in map(INDEX_LINE.match, text.split("\n")) if line]
    harvest.watched |= {folder, *(path for path in linked if path.is_relative_to(index.parent))}
    near = [path for path in linked if path.is_relative_to(index.parent) and os.path.isfile(path)]
    return [*near, *(path for path in inside if bare_name(path.name).endswith(".md"))]


def _says_more(harvest: Harvest, line: Item, memory: Instructions | None) -> bool:
    """Whether a line of an index is a rule of its own. A hint that one memory lacks is added to that memory."""
    if not memory:
        harvest.note("unresolved", line.origin, "its file was not found, so the line itself is the entry", line.line)
        return True
    found = INDEX_LINE.match(line.body)
    hint = plain(found["hint"]) if found else line.claim
    if telling(hint) <= telling(" ".join(f"{item.claim} {item.body}" for item in memory.items)):
        return False
    if len(memory.items) == 1:
        memory.items[0].body = f"{memory.items[0].body}\n\nIn the index: {hint}".strip()
    return len(memory.items) != 1


def _link_memories(harvest: Harvest, files: list[Instructions]) -> None:
    memories = [file for file in files if file.name and file.items]
    by_name = {
        name.casefold(): file.items[0].key
        for file in memories
        for name in (PurePosixPath(bare_name(file.origin)).stem, file.name)
    }
    for file in memories:
        for name, _ in WIKILINK.findall(CODE_SPAN.sub("", file.items[0].body)):
            if key := by_name.get(name.removesuffix(".md").casefold()):
                file.items[0].link("related", key)
            else:
                harvest.note("unresolved", file.origin, f"link: no memory is named '{name}'")
