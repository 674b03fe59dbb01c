"""Nested values, read by python-frontmatter and PyYAML with every scalar left as text."""

from __future__ import annotations

import re
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from strata.core.format.document import is_block_scalar
from strata.core.format.scalars import split_comment
from strata.core.model.errors import FormatError

MAX_DEPTH = 20
_NUMBERED = re.compile(r"[ \t]++#\d.*")
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class TextHandler(YAMLHandler):  # type: ignore[misc,unused-ignore]
    """Builds values from the parser's events, so that aliases, repeats and deep nesting are refused when met."""

    def load(self, fm: str, **kwargs: object) -> Any:
        top: list[Any] = []
        stack: list[Any] = [top]
        pending: list[str | None] = [None]
        lines = re.split("[\n\x85\u2028\u2029]", fm) if "#" in fm else []
        for event in yaml.parse(fm, Loader=_Loader):
            if isinstance(event, yaml.ScalarEvent):
                value: Any = event.value
                if not event.style and event.end_mark:
                    number = event.end_mark.line
                    value = _plain(value, lines[number] if number < len(lines) else "", event.end_mark.column)
                pending[-1] = _place(stack[-1], pending[-1], value, event)
            elif isinstance(event, yaml.CollectionEndEvent):
                stack.pop()
                pending.pop()
            elif isinstance(event, yaml.CollectionStartEvent):
                value = {} if isinstance(event, yaml.MappingStartEvent) else []
                pending[-1] = _place(stack[-1], pending[-1], value, event)
                stack.append(value)
                pending.append(None)
                if len(stack) > MAX_DEPTH + 1:
                    raise _too_deep(_line_of(event))
            elif isinstance(event, yaml.AliasEvent):
                raise alias_error(_line_of(event))
        return top[0]


def _line_of(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


def _plain(value: str, line: str, column: int) -> str:
    """A scalar without quotes that ends at `column`. What YAML would cut off `PR #12` is put back."""
    if line and value and (cut := _NUMBERED.match(line, column)):
        return value + split_comment(cut.group(), True)[0].rstrip()
    return "" if value in ("~", "null") else value


def _place(parent: Any, key: str | None, value: Any, event: yaml.Event) -> str | None:
    """Puts a value in its list or mapping, and returns it if it is a key that now waits for a value."""
    if isinstance(parent, list):
        parent.append(value)
    elif key is not None:
        parent[key] = value
    elif not isinstance(value, str):
        raise FormatError("bad-yaml", "A key must be text.", "Put the value in double quotes.", _line_of(event))
    elif value in parent:
        raise FormatError("duplicate-key", f"The key `{value}` is repeated.", "Keep one of the two.", _line_of(event))
    else:
        return value
    return None


def _too_deep(line: int) -> FormatError:
    message = f"The value is nested more than {MAX_DEPTH} deep."
    return FormatError("too-deep", message, "Flatten it, or move it to the body.", line)


def alias_error(line: int) -> FormatError:
    hint = "Write the value out; if the * is meant as text, put it in quotes."
    return FormatError("yaml-alias", "YAML aliases (*name) are not allowed.", hint, line)


def load_value(lines: list[str]) -> Any:
    """The value of one key, from what follows its colon and the lines below. Errors count lines from the key's."""
    # After spaces, a tab may be the text of a block scalar.
    is_text = is_block_scalar(lines[0]) and all(line[:1] in ("", " ") for line in lines[1:])
    text = "\n".join((f"key: {lines[0]}", *(lines[1:] if is_text else map(_spaced, lines[1:])), ""))
    try:
        loaded = TextHandler().load(text)
    except (yaml.YAMLError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it holds a character that YAML does not allow"
        hint = "Check the brackets and indentation, and put text with : # [ or { in double quotes."
        line = min(mark.line + 1, len(lines)) if mark else 1
        if "nesting depth" in problem:  # The scanner reads ahead, and may meet its own limit before ours is seen.
            raise _too_deep(line) from None
        raise FormatError("bad-yaml", f"The value is not valid YAML: {problem}.", hint, line) from None
    if len(loaded) > 1:
        raise FormatError("bad-yaml", "Another key is caught inside this value.", "Check its quotes and indentation.")
    return loaded["key"]


def _spaced(line: str) -> str:
    content = line.lstrip(" \t\xa0")
    if line[:1] == " " and not content.startswith("-"):
        content = line.lstrip(" \t")  # Here a no-break space is more likely wrapped text than indentation.
    indent = line[: len(line) - len(content)].replace("\t", "  ").replace("\xa0", " ")
    return indent + ("- " + content[2:] if content.startswith("-\t") else content)
