"""From an item to values that a file can hold. What cannot be held is noted, and never stops the import."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from strata.core.format.document import MAX_FILE
from strata.core.format.fields import KNOWN_KEYS, as_text
from strata.core.format.reader import read_entry
from strata.core.format.writer import new_file
from strata.core.model.errors import StrataError
from strata.core.readers.harvest import Harvest, Item
from strata.core.storage.checked_values import checked_category, checked_claim, converted
from strata.core.storage.config import Config
from strata.core.text import secrets

# Both leave room for links and history under the format's limits.
_MAX_BODY = MAX_FILE * 3 // 4
_MAX_FIELDS = 32 << 10
_MAX_LINKS = 200


def prepare(harvest: Harvest, config: Config) -> dict[str, dict[str, Any]]:
    """Values by item key, exactly as they will read back. An item that can be no entry leaves the harvest."""
    prepared = {}
    for item in harvest.items:
        try:
            prepared[item.key] = _values(harvest, item, config)
        except StrataError as error:
            harvest.note("skipped", item.origin, error.message, item.line)
            harvest.read.discard(item.origin)
    harvest.items = [item for item in harvest.items if item.key in prepared]
    return prepared


def _values(harvest: Harvest, item: Item, config: Config) -> dict[str, Any]:
    given = {
        "claim": item.claim,
        "body": _fitted(harvest, item),
        "category": checked_category(item.category, config),
        "status": item.status,
        "source": item.source,
        "valid-from": item.valid_from,
        "valid-until": item.valid_until,
        "reason": item.reason,
        "topics": item.topics,
    }
    plain = as_text({**item.fields, **given})
    if (masked := _masked(plain)) != plain:
        harvest.note("masked", item.origin, "text shaped like a credential is left out", item.line)
    secrets.refuse(item.origin, "Its name")
    claim, body = checked_claim(masked.pop("claim")), masked.pop("body")
    values: dict[str, Any] = {}
    room = _MAX_FIELDS
    for key in dict.fromkeys((*list(given)[2:], *masked)):
        try:
            value = converted({key: masked[key]})
            if (size := len(repr(value).encode())) > room:
                raise StrataError("too-large", "It is too large for front matter.")
        except StrataError as error:
            if key in ("category", "status"):
                raise
            harvest.note("skipped", item.origin, f"the key `{key[:60]}` is left out. {error.message}", item.line)
        else:
            room -= size
            values |= {name: held for name, held in value.items() if held}
    if len(item.links["related"]) > _MAX_LINKS:
        harvest.note("skipped", item.origin, f"only its first {_MAX_LINKS} links are kept as `related`", item.line)
        del item.links["related"][_MAX_LINKS:]
    entry = read_entry(f"{item.category}/x.md", new_file(values, claim, body))
    read = {key: entry.field(key) if key in KNOWN_KEYS else entry.extra.get(key) for key in values}
    return {key: value for key, value in {**read, "claim": entry.claim, "body": entry.body}.items() if value}


def _fitted(harvest: Harvest, item: Item) -> str:
    data = item.body.encode("utf-8", "replace")
    if len(data) <= _MAX_BODY:
        return item.body
    harvest.note("skipped", item.origin, f"its text after the first {_MAX_BODY >> 10} KiB is left out", item.line)
    return data[:_MAX_BODY].decode("utf-8", "ignore") + f"\n\n… The rest is in {item.origin}."


def _masked(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item) for item in value]
    return secrets.mask(value.replace("\0", "").encode("utf-8", "replace").decode(), likely=False)
