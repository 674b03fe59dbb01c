"""The errors that stop a command."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any


class StrataError(Exception):
    """A refusal. `code` is stable, `message` says what is wrong and where, `hint` says what to do."""

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()

    def at(self, place: str) -> StrataError:
        """The same error, placed: `place` is a file, or a file and line."""
        return StrataError(self.code, f"{place}: {self.message}", self.hint)

    def to_dict(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.message, "hint": self.hint}}


class FormatError(StrataError):
    """Text that cannot be read, with the line at fault (counted from 1)."""

    def __init__(self, code: str, message: str, hint: str = "", line: int = 1) -> None:
        super().__init__(code, message, hint)
        self.line = line

    def in_file(self, path: str) -> StrataError:
        return self.at(f"{path}:{self.line}")


def nearest(word: str, choices: Iterable[str]) -> str:
    """`Did you mean X? ` for the closest choice, or nothing; made to stand at the start of a hint."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    folded = word.casefold()
    close = sorted(choice for choice in by_folded if len(folded) > 2 and choice.startswith(folded))
    close = close or get_close_matches(folded, by_folded, n=1)
    return f"Did you mean {by_folded[close[0]]}? " if close else ""
