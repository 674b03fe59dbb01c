"""Find the settings that turn off an agent's hooks or Strata's server, although both are wired."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from strata.core.model.errors import StrataError
from strata.features.agents.contracts import Agent
from strata.features.agents.setup import settings
from strata.features.agents.setup.commands import split_call
from strata.features.agents.setup.project import Project
from strata.features.agents.setup.shells import words_of
from strata.features.agents.setup.store_checks import Check
from strata.features.agents.setup.user_level import beside_hooks, user_level


class Layer(NamedTuple):
    """One file of settings."""

    name: str
    values: Mapping[str, Any]

    def get(self, *keys: str) -> Any:
        value: Any = self.values
        for key in keys:
            value = value.get(key) if isinstance(value, Mapping) else None
        return value

    def listed(self, *keys: str) -> list[Any]:
        return value if isinstance(value := self.get(*keys), list) else []


def switched_off(project: Project, agent: Agent) -> list[Check]:
    home, own = user_level(agent)
    find = {"claude": _claude, "codex": _codex, "gemini": _gemini}.get(agent.name)
    return list(dict.fromkeys(find(project, agent, home, own))) if find else []


def plugin_is_enabled(project: Project, agent: Agent) -> bool:
    """Whether Claude Code runs Strata's plugin here."""
    layers = _claude_layers(project, agent, *user_level(agent)) if agent.name == "claude" else []
    names = {name for layer in layers if isinstance(found := layer.get("enabledPlugins"), dict) for name in found}
    return any(_deciding(layers, "enabledPlugins", name)[1] is True for name in names if name.startswith("strata@"))


def _layer(project: Project, agent: Agent, name: str, *, shared: bool = True) -> Layer:
    """A file of the user's own goes by its full path. If the agent cannot read it either, it turns nothing off."""
    shown = name if shared else str(project.top / name)
    with suppress(*() if shared else (StrataError,)):
        is_toml = name.endswith(".toml")
        return Layer(
            shown, settings.read_toml(project, name) if is_toml else settings.read_json(project, agent, name).get()
        )
    return Layer(shown, {})


def _deciding(layers: Sequence[Layer], *keys: str) -> tuple[Layer, Any]:
    """`layers` have the strongest first. The first that sets the key decides."""
    layer = next((layer for layer in layers if layer.get(*keys) is not None), layers[0])
    return layer, layer.get(*keys)


def _off(part: str, layer: Layer, setting: str, what: str | None = None) -> Check:
    what = what or ("all hooks" if part == "hooks" else "Strata's server")
    return Check(part, "broken", f"{layer.name} turns {what} off.", f"Take out {setting}.")


def _claude_layers(project: Project, agent: Agent, home: Project, own: Agent) -> list[Layer]:
    shared = [_layer(project, agent, name) for name in (beside_hooks(agent, "settings.local.json"), agent.hooks_file)]
    return [*shared, _layer(home, own, own.hooks_file, shared=False)]


def _claude(project: Project, agent: Agent, home: Project, own: Agent) -> Iterator[Check]:
    layers = _claude_layers(project, agent, home, own)
    layer, is_off = _deciding(layers, "disableAllHooks")
    if is_off is True:
        yield _off("hooks", layer, "`disableAllHooks`")
    state = _layer(home, own, own.mcp_file, shared=False)
    here = Layer(state.name, state.get("projects", project.top.as_posix()) or {})
    for layer in (*layers, here):
        for key in ("disabledMcpjsonServers", "disabledMcpServers"):
            if "strata" in layer.listed(key):
                yield _off("mcp", layer, f"`strata` under `{key}`")
        for rule in ("mcp__strata", "mcp__strata__*", "mcp__*"):
            if rule in layer.listed("permissions", "deny"):
                yield _off("mcp", layer, f"`{rule}` under `permissions.deny`")


def _codex(project: Project, agent: Agent, home: Project, own: Agent) -> Iterator[Check]:
    layers = [_layer(project, agent, agent.mcp_file), mine := _layer(home, own, own.mcp_file, shared=False)]
    for key in ("hooks", "codex_hooks"):
        layer, is_on = _deciding(layers, "features", key)
        if is_on is False:
            yield _off("hooks", layer, f"`features.{key} = false`")
    layer, is_on = _deciding(layers, "mcp_servers", "strata", "enabled")
    if is_on is False:
        yield _off("mcp", layer, "`enabled = false` under `[mcp_servers.strata]`")
    if mine.get("projects", str(project.top), "trust_level") == "untrusted" and settings.wired_hooks(project, agent):
        yield _off("hooks", mine, 'its `trust_level = "untrusted"`', "this project's settings")


def _gemini(project: Project, agent: Agent, home: Project, own: Agent) -> Iterator[Check]:
    layers = [_layer(project, agent, agent.hooks_file), _layer(home, own, own.hooks_file, shared=False)]
    layer, is_on = _deciding(layers, "hooksConfig", "enabled")
    if is_on is False:
        yield _off("hooks", layer, "`hooksConfig.enabled`")
    for layer in layers:
        for command in filter(_is_own_hook, layer.listed("hooksConfig", "disabled")):
            yield _off("hooks", layer, "that line under `hooksConfig.disabled`", f"`{command}`")
        if "strata" in layer.listed("mcp", "excluded"):
            yield _off("mcp", layer, "`strata` under `mcp.excluded`")
        if layer.listed("mcp", "allowed") and "strata" not in layer.listed("mcp", "allowed"):
            yield _off("mcp", layer, "`mcp.allowed`, or add `strata` to it")
    chosen = _layer(home, own, beside_hooks(own, "mcp-server-enablement.json"), shared=False)
    if chosen.get("strata", "enabled") is False:
        yield _off("mcp", chosen, "its entry for `strata`")


def _is_own_hook(command: object) -> bool:
    with suppress(StrataError):
        return split_call(words_of(str(command)), "hook") is not None
    return False
