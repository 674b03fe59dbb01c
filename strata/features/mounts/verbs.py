"""Other stores, read beside this one."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from strata.core.model.results import WriteResult
from strata.interface.verbs import Base, StrPath


class MountVerbs(Base):
    def mount_list(self) -> dict[str, Any]:
        """`mounts`, each with `name`, `path`, `named_by`, a count of `entries`, and a `problem` if it is not read."""
        from strata.features.mounts.settings import listing

        return {"mounts": self._read(lambda snapshot, _: listing(snapshot))}

    def mount_add(
        self, name: str, path: StrPath, *, user: bool = False, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Names another store in `strata.toml`, and allows it. With `user`, it is named in the user's configuration."""
        from strata.features.mounts.settings import add, carry_out

        root = self._root
        return carry_out(root, lambda: add(root, name, Path(path), personal=user), dry_run=dry_run, commit=commit)

    def mount_allow(
        self, name: str, *, revoke: bool = False, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Lets a mount outside the repository be read. What is allowed is its folder, in the user's configuration."""
        from strata.features.mounts.settings import allow, carry_out

        return carry_out(self._root, lambda: allow(self._root, name, revoke=revoke), dry_run=dry_run, commit=commit)

    def mount_remove(self, name: str, *, dry_run: bool = False, commit: bool | None = None) -> WriteResult:
        """Stops reading a mount. Its files are not touched, and entries that rest on it fall into doubt."""
        from strata.features.mounts.settings import carry_out, remove, resting_on

        resting = self._read(lambda _, view: resting_on(view, name))
        return carry_out(self._root, lambda: remove(self._root, name, resting), dry_run=dry_run, commit=commit)
