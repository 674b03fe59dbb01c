"""Find the store for a call. A server stays where it was started, while the agent may move to another worktree."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext

from strata.core.checkout import is_checkout
from strata.core.model.errors import StrataError
from strata.core.storage.repository import Repository
from strata.features.agents.contracts import AGENTS
from strata.features.agents.setup.commands import store_from

_ROOTS = "roots"
_SECONDS_FOR_ROOTS = 5


async def roots_of(
    context: ServerRequestContext[Any], call: types.CallToolRequestParams
) -> list[Path] | types.InputRequiredResult:
    """The client's folders as they are now. The newer protocol gets them by having the client repeat the call."""
    abilities = context.session.client_capabilities
    if abilities is None or abilities.roots is None:
        return []
    answer: object = None
    if context.session.can_send_request:
        with suppress(MCPError), anyio.move_on_after(_SECONDS_FOR_ROOTS):
            answer = await context.session.send_request(types.ListRootsRequest(), types.ListRootsResult)
    elif call.request_state != _ROOTS:
        return types.InputRequiredResult(input_requests={_ROOTS: types.ListRootsRequest()}, request_state=_ROOTS)
    else:
        answer = (call.input_responses or {}).get(_ROOTS)
    roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
    return [Path(url2pathname(urlsplit(str(root.uri)).path)) for root in roots]


def find_store(named: str | None, working: Sequence[Path]) -> Path:
    """`named` is what `--store` says. The first `working` folder counts if it is in the project's repository."""
    projects = (os.environ.get(agent.project_variable or "") for agent in AGENTS.values())
    folders = [*(Path(name) for name in projects if name and os.path.isdir(name)), Path.cwd()]
    moved = _in_worktree(folders[0].resolve(), working[0].resolve()) if working and os.path.isdir(working[0]) else []
    return store_from([*moved, *folders], named)


def has_store(named: str | None) -> bool:
    with suppress(StrataError):
        return bool(find_store(named, ()))
    return False


def _in_worktree(project: Path, working: Path) -> list[Path]:
    """The project's folder as it is in the checkout where the agent works. No call can reach a stranger's store."""
    home = Repository.around(project)
    # More than one, if the agent is in a submodule.
    for top in filter(is_checkout, (working, *working.parents)):
        other = Repository.around(top)
        with suppress(OSError, StrataError):
            if home and other and os.path.samefile(other.common_folder, home.common_folder):
                return [top / project.relative_to(home.top)]
    return []
