"""The `[hooks]` table of `strata.toml`."""

from __future__ import annotations

from strata.core.model.errors import StrataError
from strata.core.storage.config import NAME, Config


def is_on(config: Config, hook: str) -> bool:
    setting = config.table("hooks").get(hook, True)
    if not isinstance(setting, bool):
        hint = f"Under [hooks], write {hook} = true or {hook} = false, without quotes."
        raise StrataError("bad-config", f"{NAME}: hooks.{hook} is {setting!r:.60}.", hint)
    return setting
