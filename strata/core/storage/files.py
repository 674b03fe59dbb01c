"""Which files a store holds, whether they changed, and reading one without leaving the store."""

from __future__ import annotations

import os
import re
import stat
from array import array
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.format.document import MAX_FILE
from strata.core.model.errors import FormatError
from strata.core.storage.forking import can_fork, in_child

STATE = ".strata"
# A file changed twice within one tick of its clock, at equal size, looks untouched. The coarsest tick is FAT's.
RACY_NANOSECONDS = 2_000_000_000
# The stamp of a file whose content must be looked at, because its size and times prove nothing.
UNTRUSTED = 0
# A folder's own size grows with its number of files: this is some 5,000 of them.
_WORTH_A_PROCESS = 160_000

INBOX_KEEP = "inbox/.gitkeep"
# The last two are listed only to be refused by name.
_SUFFIXES = (".md", ".MD", ".Md", ".markdown", ".md.txt")
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_SIDE_FILE = re.compile(r"[._](BACKUP|BASE|LOCAL|REMOTE)[._]\d+\.md$|^readme\.md$", re.IGNORECASE)


class Listing(NamedTuple):
    """The Markdown files of one folder, and for each a stamp that changes when the file does.

    It is packed, as the index keeps it: most folders are only compared, as two strings of bytes.
    """

    names: bytes = b""
    stamps: bytes = b""
    has_untrusted: bool = False

    @classmethod
    def of(cls, names: Iterable[str], stamps: Collection[int]) -> Listing:
        packed = "/".join(names).encode("utf-8", "surrogatepass")
        return cls(packed, array("q", stamps).tobytes(), UNTRUSTED in stamps)

    def by_name(self) -> dict[str, int]:
        names = self.names.decode("utf-8", "surrogatepass").split("/") if self.names else []
        return dict(zip(names, array("q", self.stamps), strict=True))


def is_ignored(name: str) -> bool:
    """Editors' swap, lock and backup files, a merge tool's copies, and a folder's README."""
    return name[0] in ".~#" or _SIDE_FILE.search(name) is not None


def stamp_of(status: os.stat_result, horizon: int) -> int:
    """`horizon` is the time, in nanoseconds, before which a change is safely in the past."""
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    if modified > horizon or changed > horizon:
        return UNTRUSTED
    return hash((status.st_size, modified, changed, status.st_ino))


def scan(root: Path, folders: Iterable[str], now_ns: int) -> dict[str, Listing]:
    """Every folder below the named ones. A folder that cannot be entered is listed as a file, to fail when read."""
    wanted = set(folders)
    horizon = now_ns - RACY_NANOSECONDS
    with os.scandir(root) as top:
        names = [item.name for item in top if item.name.lower().replace("_", "-") in wanted and not item.is_file()]
    own, other = _halves(root, names)
    if not other:
        return _scan(root, own, horizon)
    with in_child(lambda: {folder: tuple(each) for folder, each in _scan(root, other, horizon).items()}) as result:
        return _scan(root, own, horizon) | {folder: Listing(*each) for folder, each in result().items()}


def _halves(root: Path, names: list[str]) -> tuple[list[str], list[str]]:
    """The folders in two lists with about as many files each. The second is empty unless a second process pays."""
    sizes = dict.fromkeys(names, 0)
    for name in names:
        with suppress(OSError):
            sizes[name] = os.lstat(f"{root}/{name}").st_size
    if sum(sizes.values()) - max(sizes.values(), default=0) < _WORTH_A_PROCESS:
        return names, []
    halves: tuple[list[str], list[str]] = ([], [])
    for name in sorted(names, key=sizes.__getitem__, reverse=True):
        min(halves, key=lambda half: sum(map(sizes.__getitem__, half))).append(name)
    return halves if can_fork() else (names, [])


def _scan(root: Path, names: list[str], horizon: int) -> dict[str, Listing]:
    queue = list(names)
    listings: dict[str, Listing] = {}
    for folder in queue:
        try:
            if os.path.islink(f"{root}/{folder}"):
                raise NotADirectoryError
            listings[folder] = _list(root, folder, horizon, queue)
        except FileNotFoundError:
            continue
        except OSError:
            listings[folder] = Listing.of(["*.md"], [UNTRUSTED])
    return listings


def _list(root: Path, folder: str, horizon: int, queue: list[str]) -> Listing:
    # Through a descriptor, each stat skips the walk down the path.
    handle = os.open(root / folder, os.O_RDONLY) if os.scandir in os.supports_fd else None
    names, stamps = [], []
    try:
        with os.scandir(root / folder if handle is None else handle) as items:
            for item in items:
                name = item.name
                if name.endswith(_SUFFIXES) and not item.is_dir(follow_symlinks=False):
                    try:
                        stamps.append(stamp_of(item.stat(follow_symlinks=False), horizon))
                    except FileNotFoundError:
                        continue
                    names.append(name)
                elif name[0] != "." and item.is_dir():
                    queue.append(f"{folder}/{name}")
    finally:
        if handle is not None:
            os.close(handle)
    return Listing.of(names, stamps)


def is_confined(root: Path, path: str) -> bool:
    """Whether `path` is a Markdown file in a visible folder of the store, or `INBOX_KEEP`, reached through no link."""
    parts = path.split("/")
    if path == INBOX_KEEP:
        return not (os.path.islink(root / parts[0]) or os.path.islink(root / path))
    if len(parts) < 2 or not path.endswith(_SUFFIXES) or "\0" in path:
        return False
    if any(not part or part[0] == "." or "\\" in part or (os.name == "nt" and ":" in part) for part in parts):
        return False
    return not any(os.path.islink(os.path.join(root, *parts[:n])) for n in range(1, len(parts) + 1))


def read_bytes(root: Path, path: str) -> bytes | None:
    """A file of the store, or None if it is gone. Of an oversized file, only enough to tell."""
    full = f"{root}/{path}"
    if path.endswith("/*.md") and not os.path.lexists(full):
        hint = "Make it a plain folder that you may read; Strata follows no link out of a store."
        raise FormatError("unreadable-folder", "The folder is a link, or cannot be listed.", hint)
    try:
        status = os.lstat(full)
        if not stat.S_ISREG(status.st_mode):
            hint = "Replace it with the file itself; Strata follows no link out of a store."
            raise FormatError("not-a-file", "This is a link or a special file.", hint)
        return _read(full, status.st_size)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise FormatError("unreadable-file", f"Cannot read it: {error.strerror}.", "Check its permissions.") from None


def _read(path: str, size: int) -> bytes:
    """Without a file object, which costs more than reading a small file does."""
    handle = os.open(path, _READING)
    try:
        data = os.read(handle, min(size, MAX_FILE) + 1)
        while size != len(data) <= MAX_FILE and (more := os.read(handle, MAX_FILE)):
            data += more
        return data
    finally:
        os.close(handle)


def state_folder(root: Path) -> Path:
    """`.strata/`, made if need be. Raises OSError if it cannot be, or if it or anything in it is a link."""
    folder = root / STATE
    folder.mkdir(exist_ok=True)
    with os.scandir(folder) as items:
        links = {item.name: item.is_symlink() for item in items}
    if folder.is_symlink() or any(links.values()):
        raise OSError(0, "it is or holds a link, and Strata follows none; delete it", str(folder))
    if ".gitignore" not in links or not (folder / ".gitignore").stat().st_size:
        (folder / ".gitignore").write_text("*\n")
    return folder
