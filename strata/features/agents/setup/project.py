"""The files of a project that set-up reads and changes. Changes are held here until all of them are known."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypedDict

from strata.core.model.errors import FormatError, StrataError
from strata.core.storage.outside_files import TextFile, opened, save_all


class FileChange(TypedDict):
    """`action` is `create`, `update` or `delete`."""

    path: str
    action: str
    diff: str


class Project:
    """Files go by their names below `top`. Two names that link to one file are one file."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self._files: dict[Path, TextFile] = {}
        self._texts: dict[Path, str | None] = {}
        self._names: dict[Path, str] = {}

    def real(self, name: str) -> Path:
        return Path(os.path.realpath(self.top / name))

    def exists(self, name: str) -> bool:
        return os.path.lexists(self.top / name)

    def text(self, name: str) -> str:
        """With the changes so far; empty if there is no such file."""
        real = self.real(name)
        if real not in self._files:
            self._files[real] = opened(self.top / name)
        return self._texts.get(real, self._files[real].text) or ""

    def write(self, name: str, text: str | None) -> None:
        """None removes the file."""
        real = self.real(name)
        if (text or "") == self.text(name):
            return
        # People do link their settings into a folder of dotfiles. A link to a file of another kind is not that.
        if not real.is_relative_to(self.top) and real.suffix.lower() != Path(name).suffix:
            hint = "Replace the link with the file itself. Nothing was written."
            raise StrataError("outside-project", f"{name} is a link to {real}, outside the project.", hint)
        self._texts[real], self._names[real] = text, name

    def restore(self, name: str, text: str) -> None:
        """Replaces a change. Here an empty text is an empty file."""
        self._texts[self.real(name)] = text

    def originals(self) -> dict[str, str]:
        """The texts that the changed files had, for those that existed."""
        return {
            name: self._files[real].text for real, name in self._names.items() if self._files[real].data is not None
        }

    def created(self) -> list[str]:
        return [name for real, name in self._names.items() if self._files[real].data is None]

    def copy(self) -> Project:
        other = Project(self.top)
        other._files, other._texts, other._names = dict(self._files), dict(self._texts), dict(self._names)
        return other

    def is_link(self, name: str) -> bool:
        """Whether the file is a link, or a link beside it leads to it. Removing it would leave a dangling one."""
        path = self.top / name
        beside = path.parent.iterdir() if path.parent.is_dir() else ()
        return any(each.is_symlink() and os.path.realpath(each) == os.path.realpath(path) for each in beside)

    @contextmanager
    def naming(self, name: str) -> Iterator[None]:
        """Places any complaint about a text in this file."""
        try:
            yield
        except FormatError as error:
            raise error.in_file(name) from None

    def changes(self) -> list[FileChange]:
        from difflib import unified_diff

        changes = []
        for file, data in self._encoded():
            name, text = self._names[file.path], self._texts[file.path] or ""
            action = "create" if file.data is None else "delete" if data is None else "update"
            diff = unified_diff(file.text.splitlines(), text.splitlines(), name, name, n=1, lineterm="")
            changes.append(FileChange(path=name, action=action, diff="\n".join(diff)))
        return changes

    def save(self) -> None:
        changed = self._encoded()
        save_all(changed)
        for file, data in changed:
            for folder in file.path.parents if data is None else ():
                if self.top in folder.parents:
                    with suppress(OSError):  # It holds other files.
                        folder.rmdir()

    def _encoded(self) -> list[tuple[TextFile, bytes | None]]:
        files = ((self._files[real], text) for real, text in self._texts.items())
        pairs = ((file, None if text is None else file.encoded(text)) for file, text in files)
        return [(file, data) for file, data in pairs if data != file.data]
