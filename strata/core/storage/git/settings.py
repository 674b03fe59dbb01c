"""The `[git]` table of `strata.toml`: what happens in Git after an act."""

from __future__ import annotations

from typing import NamedTuple

from strata.core.model.errors import StrataError, nearest
from strata.core.storage.config import NAME, Config

MODES = ("commit", "stage", "none")
# What commitlint's conventional preset allows for every line of a message.
_LINTED_LENGTH = 100
_SHORTEST_LINE = 40
KEYS = ("mode", "signoff", "subject", "line-length")


class GitSettings(NamedTuple):
    """`{act}` in `subject` stands for the act's own subject. A `line_length` of 0 leaves lines as long as they are."""

    mode: str = "commit"
    signoff: bool = False
    subject: str = "{act}"
    line_length: int = 0

    def overridden(self, commit: bool | None) -> GitSettings:
        """With the choice that one call makes: to commit, to leave Git alone, or (None) as set."""
        return self if commit is None else self._replace(mode="commit" if commit else "none")


def checked_mode(mode: object) -> str:
    name = str(mode).strip().lower()
    if name not in MODES:
        hint = f'{nearest(name, MODES)}The modes are "commit", "stage" and "none".'
        raise StrataError("bad-config", f"{mode!r:.60} is no Git mode.", hint)
    return name


def git_settings(config: Config) -> GitSettings:
    """`mode` goes before the older `commit = false`, which is mode `none`."""
    table = config.table("git")
    try:
        mode = checked_mode(table.get("mode", "commit" if config.commit else "none"))
    except StrataError as error:
        raise error.at(f"{NAME}: git.mode") from None
    signoff, subject = table.get("signoff", table.get("sign-off", False)), table.get("subject", "{act}")
    if not isinstance(signoff, bool):
        raise _bad(f"git.signoff is {signoff!r:.60}", "Write signoff = true or signoff = false, without quotes.")
    if not isinstance(subject, str) or "{act}" not in subject or not subject.replace("\xa0", " ").isprintable():
        hint = 'Give one line that holds {act}, as in subject = "chore(memory): {act}".'
        raise _bad(f"git.subject is {subject!r:.60}", hint)
    length = config.number("git", "line-length", _LINTED_LENGTH if "subject" in table else 0)
    if 0 < length < _SHORTEST_LINE:
        raise _bad(f"git.line-length is {length}", f"Give {_SHORTEST_LINE} or more, or 0 for no limit.")
    return GitSettings(mode, signoff, subject, length)


def _bad(what: str, hint: str) -> StrataError:
    return StrataError("bad-config", f"{NAME}: {what}.", hint)
