"""Where things are: the project, its store, and the program that an agent is to start."""

from __future__ import annotations

import os
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from strata.core.checkout import is_checkout, relative_path
from strata.core.model.errors import StrataError
from strata.core.storage.config import NAME, locate, store_at
from strata.core.storage.repository import Repository
from strata.features.agents.contracts import AGENTS
from strata.features.agents.setup.commands import store_from
from strata.features.agents.setup.project import Project
from strata.features.agents.setup.settings import wired_hooks

MCP_HINT = "Install strata-md[mcp] from Strata's clone (`pipx install --force '.[mcp]'`) or Git URL"


def has_mcp() -> bool:
    return find_spec("mcp") is not None


def project_folder(root: Path | None) -> Path:
    """From the working directory up, the first folder that is a repository or holds the store; never the home above."""
    here, home = Path.cwd().resolve(), Path.home().resolve()
    for folder in (here, *here.parents):
        if folder == home != here:
            break
        if is_checkout(folder) or root in (folder / "store", folder / "memory"):
            return folder
    return here


def existing_store(named: str | None) -> Path | None:
    """The store named, else the one that any command would find, else the wired one, else the project's only."""
    if named:
        return store_at(Path(named))
    try:
        return locate()
    except StrataError:
        if os.environ.get("STRATA_STORE"):
            raise
    top = project_folder(None)
    for agent in AGENTS.values():
        with suppress(StrataError):
            for wired in wired_hooks(Project(top), agent)[:1]:
                return store_from([top], wired.call.store)
    found = _stores_below(top)
    if len(found) > 1:
        places = ", ".join(root.relative_to(top).as_posix() for root in found[:5])
        raise StrataError("many-stores", f"The project has several stores: {places}.", "Name one with --store DIR.")
    return found[0] if found else None


def _stores_below(top: Path) -> list[Path]:
    repository = Repository.around(top)
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", f"*/{NAME}")
    names = (repository.text(*listing) or "").split("\0") if repository else ()
    # A store that is a repository of its own is not in Git's listing.
    files = {*(top / name for name in names if name), *top.glob(f"*/{NAME}")}
    return sorted(file.parent for file in files if file.is_file() and not file.parent.is_symlink())


def store_flag(top: Path, root: Path) -> str | None:
    """What `--store` must say; None if the store is found without it. Inside the project it holds for every clone."""
    if root == top or (root == top / "store" and not (top / NAME).exists()):
        return None
    return relative_path(top, root) or root.as_posix()


def is_runnable(program: Sequence[str], top: Path) -> bool:
    first = os.path.expanduser(program[0])
    for variable in (agent.project_variable for agent in AGENTS.values() if agent.project_variable):
        first = first.replace(f"${{{variable}}}", str(top)).replace(f"${variable}", str(top))
    return shutil.which(top / first if os.path.dirname(first) else first) is not None


def own_program() -> tuple[str, ...]:
    """Plain `strata` if an agent will find it. A virtual environment is on the PATH of one shell only."""
    scripts = sysconfig.get_path("scripts")
    found, own = shutil.which("strata"), shutil.which("strata", path=scripts)
    is_private = sys.prefix != sys.base_prefix or os.path.isdir(os.path.join(sys.prefix, "conda-meta"))
    if found and not (is_private and os.path.dirname(os.path.abspath(found)) == scripts):
        return ("strata",)
    # Without -P, a folder named `strata` in the project would be run in Strata's place.
    return (Path(own).as_posix(),) if own else (Path(sys.executable).as_posix(), "-P", "-m", "strata")
