"""Finding a set's files, and naming the set without giving away a path of this machine."""

from __future__ import annotations

import os
import re
import tempfile
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from strata.core.checkout import project_around
from strata.core.model.errors import StrataError
from strata.core.readers.harvest import Folder, Harvest
from strata.core.readers.prose import word_set
from strata.core.text import secrets
from strata.core.text.decoding import decode, plain_lines
from strata.core.text.display import visible
from strata.core.text.markdown import classified

MAX_SOURCE = 4 << 20
# New agents keep coming, and each has one of these in a dot folder of its own.
RULE_FOLDERS = ("rules", "memory", "memories")
_TOOL_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages", "venv"})
# Names that say what a folder holds and not whose it is.
_COMMON = word_set("""
    adr adrs arch architecture architecture-decisions architecture-decision-records bundle content decision
    decisions decision-records design doc docs documentation memory notes pages proposals records rfc rfcs rules
    source specs src text wiki
""")


def existing(path: str | os.PathLike[str]) -> Path:
    found = Path(os.path.abspath(Path(path).expanduser()))
    if not found.exists():
        raise StrataError("no-such-path", f"There is no file or folder {os.fspath(path)}.", "Check the path.")
    return found


def name_folder(root: Path, store: Path | None = None, name: str | None = None) -> Folder:
    """The set that `root` is: its path if it shares a repository with the store, else its last telling names."""
    root = root.resolve()
    if name is not None and not name.strip():
        raise StrataError("bad-name", "The name of the set is empty.", "Give --name a word, or leave it out.")
    name = " ".join(name.split()) if name else None
    top = project_around(root)
    if top and store and store.resolve().is_relative_to(top):
        inside = root.relative_to(top).as_posix()
        return Folder(root, name or inside, "" if inside == "." else f"{inside}/")
    if name:
        return Folder(root, name)
    if root.name == "memory" and root.parent.parent.name == "projects":
        # Claude Code spells the whole working directory into the name of the folder above.
        return Folder(root, f"{root.parent.name.rsplit('-', 1)[-1]}/memory", guessed=True)
    private = {Path.home().resolve(), Path(tempfile.gettempdir()).resolve(), Path(root.anchor)}
    parts: list[str] = []
    for folder in (root, *root.parents):
        if folder in private:
            break
        parts.insert(0, folder.name)
        if folder == top or not (top or folder.name.lower() in _COMMON or folder.name.startswith(".")):
            break
    return Folder(root, unicodedata.normalize("NFC", "/".join(parts)) or "files", guessed=True)


def origin_of(path: Path, root: Path) -> str:
    # macOS hands back decomposed names, and an origin must be the same on every machine.
    return unicodedata.normalize("NFC", path.relative_to(root).as_posix()).encode("utf-8", "replace").decode()


def walk(harvest: Harvest, top: Path, hidden: frozenset[str] = frozenset()) -> Iterator[Path]:
    """Files under `top` in a fixed order. Folders that start with a dot are passed over.

    With `hidden`, agents' folders are entered: those that it names, and any that holds one of `RULE_FOLDERS`.
    """
    root = harvest.folder.root

    def unlisted(error: OSError) -> None:
        harvest.cannot_read(origin_of(Path(error.filename), root), f"cannot be listed: {error.strerror}")

    for where, folders, files in os.walk(top, onerror=unlisted):
        here = Path(where)
        harvest.watched.add(here)
        entered = []
        for name in sorted(folders):
            is_hidden = name.startswith(".") and name not in hidden
            if is_hidden and hidden:
                is_hidden = not any(os.path.isdir(here / name / below) for below in RULE_FOLDERS)
            if is_hidden or name in _TOOL_FOLDERS:
                continue
            if (here / name).is_symlink():
                harvest.note("skipped", origin_of(here / name, root), "a link to a folder, which is not followed")
            elif os.path.exists(here / name / "strata.toml"):
                harvest.note("skipped", origin_of(here / name, root), "a Strata store")
            else:
                entered.append(name)
        folders[:] = entered
        yield from (here / name for name in sorted(files))


def read_source(harvest: Harvest, path: Path) -> str | None:
    """A file's text, or None after noting why it cannot be had."""
    root = harvest.folder.root
    origin = origin_of(path, root)
    harvest.watched.add(path)
    try:
        if not path.resolve().is_relative_to(root):
            problem = "a link to a file outside the imported folder"
        elif not path.is_file():
            problem = "not a regular file"
        elif path.stat().st_size > MAX_SOURCE:
            problem = f"larger than {MAX_SOURCE >> 20} MiB"
        elif _has_conflict(text := plain_lines(decode(path.read_bytes()).text)):
            problem = "has Git conflict markers; finish the merge"
        else:
            if found := secrets.find(text):
                harvest.note("masked", origin, f"what looks like {found[0]} is left out", found[1])
            harvest.read.add(origin)
            return harmless(text)
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    except StrataError as error:
        problem = error.message
    harvest.cannot_read(origin, problem)
    return None


def _has_conflict(text: str) -> bool:
    """Markers that open inside a code fence are an example."""
    if "<<<<<<< " not in text or "\n>>>>>>> " not in text:
        return False
    return any(kind == "text" and line.startswith("<<<<<<< ") for _, line, kind in classified(text.split("\n")))


def harmless(text: str) -> str:
    """Without hidden characters and credentials. This comes first: a claim or an ID could keep half of a token."""
    return secrets.mask(visible(re.sub(r"\x1b\[[\d;]*m", "", text)), likely=False, keep_lines=True)
