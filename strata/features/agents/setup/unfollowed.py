"""Find the decision records and rule files of a project whose store follows nothing yet."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from strata.core.followed.sources import tables_of
from strata.core.model.errors import StrataError
from strata.core.storage import config
from strata.core.text.display import one_line
from strata.features.agents.setup import guidance
from strata.features.agents.setup.project import Project
from strata.features.following.choosing import found

HINT = "`strata follow` reads such files where they are."
_MOST_NAMED = 3


def unfollowed(root: Path, top: Path) -> str | None:
    """A sentence that names them. Someone who follows any source has made their choice. `root` need not exist."""
    with suppress(StrataError, OSError):
        settings = config.load(root) if (root / config.NAME).exists() else config.config_of({}, root / config.NAME)
        sources = [] if tables_of(settings.tables) else found(root, top, settings)
        if paths := [source.path for source in sources if _has_own_text(Project(top), source.path)]:
            more = f" and {len(paths) - _MOST_NAMED:,} more" * (len(paths) > _MOST_NAMED)
            named = one_line(", ".join(paths[:_MOST_NAMED]))
            return f"The project's own decisions and rules are not followed: {named}{more}."
    return None


def _has_own_text(project: Project, name: str) -> bool:
    """False for a file that set-up made, and for a folder of such files."""
    if (project.top / name).is_dir():
        return any(_has_own_text(project, f"{name}/{path.name}") for path in (project.top / name).iterdir())
    with suppress(StrataError):
        return not guidance.is_only_guide(project.text(name))
    return True
