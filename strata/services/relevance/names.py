"""The names by which texts refer to each other: a record's number, an entry's ID, a file's path."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

# After the name of a series: `ADR-12`, `adr/0012-queue.md`, `ADR #12`, and the rest of a list, `ADRs 12, 14 and 15`.
_NUMBERS = r"(s?)[-_ /]?#?(\d{1,5})(?!\d|\.\d)((?:(?:, ?| and |/)\d{1,5}\b){0,8})"
_ID = r"[^\W_]+(?:-[^\W_]+)+"
_FILE = r"(?<![\w./-])(?:\.{0,2}/)*([\w.@+-]{1,80}(?:/[\w.@+-]{0,80}){0,12})"
_BARE_NAMES = ("Makefile", "Dockerfile", "Justfile", "Gemfile", "Rakefile", "Procfile", "Jenkinsfile")
_MOST_CITATIONS = 2000


def record_label(series: str, number: str) -> str:
    return f"{series} {int(number)}"


def citations(text: str, heads: Iterable[str] | None = None) -> Counter[str]:
    """How often the text has each label: `adr 12`, an ID or a Markdown file's name, all in lower case.

    `heads` are the words with which labels start, such as `adr` and `dec`. Naming them makes a long text quick.
    """
    text = text.lower()
    found: Counter[str] = Counter()
    for head in set(re.findall(r"\b[a-z]{2,10}(?=[-_ /#\d])", text)) if heads is None else heads:
        for at in _places(text, head):
            if at and text[at - 1].isalnum():
                continue
            if numbers := re.compile(_NUMBERS).match(text, at + len(head)):
                # Without a plural or a leading zero, what follows a comma is as likely a count or a year.
                more = [each for each in re.findall(r"\d+", numbers[3]) if numbers[1] or each[0] == "0"]
                found.update(record_label(head.removesuffix("s"), each) for each in (numbers[2], *more))
            if text.startswith("-", at + len(head)) and (name := re.compile(_ID).match(text, at)):
                found[name[0]] += 1
    for at in _places(text, ".md"):
        found[re.split(r"[^\w.-]", text[max(0, at - 120) : at + 3])[-1]] += 1
    return found


def _places(text: str, part: str) -> Iterator[int]:
    at = -1
    for _ in range(_MOST_CITATIONS):
        if (at := text.find(part, at + 1)) < 0:
            return
        yield at


def paths_in(text: str) -> list[str]:
    """What looks like the path of a file, or with a slash at its end, of a folder. Each once, in order."""
    found = []
    for word in text.split():
        if ("." in word[:-1] or "/" in word or "file" in word) and "://" not in word:
            for path in re.findall(_FILE, word.replace("\\", "/")):
                path = path.rstrip(".")
                name = path.rpartition("/")[2]
                if not name or name in _BARE_NAMES or re.fullmatch(r"(?:.{2,}|\w)?\.[A-Za-z]\w{0,9}", name):
                    found.append(path)
    return [path for path in dict.fromkeys(found) if path.strip("./")]
