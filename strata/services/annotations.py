"""Annotations for GitHub Actions: printed lines that a pull request shows beside a file."""

from __future__ import annotations

from typing import Literal

from strata.core.text.display import visible


def annotation(level: Literal["error", "warning", "notice"], path: str, line: int, title: str, message: str) -> str:
    """`path` is relative to the repository. No text can end the command or start another."""
    return f"::{level} file={_property(path)},line={line},title={_property(title)}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return visible(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _escaped(text).replace(":", "%3A").replace(",", "%2C")
