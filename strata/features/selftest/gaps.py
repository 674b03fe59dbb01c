"""A claim with one word taken out: a question in any language, whose answer code can check.

It has a tokeniser of its own, so that no fault of the search can shape the questions that test it.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from strata.core.model.entry import MAX_CLAIM, Entry
from strata.core.text.display import one_line
from strata.core.text.wordlists import STOP

if TYPE_CHECKING:
    import regex

BLANK = "____"
_STOP = frozenset(STOP)
# A question must leave this many telling words, and fit at most this many other entries.
_LEAST_CLUES = 2
_MOST_LOOKALIKES = 2


@cache
def _word() -> regex.Pattern[str]:
    import regex

    # Chinese and Japanese have no spaces, so two characters stand for a word there.
    unspaced = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
    return regex.compile(rf"\d+(?:[.,:]\d+)*|[{unspaced}]{{1,2}}|(?:(?![{unspaced}])[\p{{L}}\p{{M}}])+")


def folded(text: str) -> str:
    """Text as it is compared: on one line, without regard to case, width or a thousands comma."""
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", one_line(unicodedata.normalize("NFKC", text)).casefold())


def telling(text: str) -> set[str]:
    words = (folded(word) for word in _word().findall(text))
    return {word for word in words if word not in _STOP and (len(word) > 2 or not word.isascii() or word.isdigit())}


def _is_alike(word: str, other: str) -> bool:
    """The same word, or likely a form of it, as pay is of pays."""
    return word == other or (word.isalpha() and other.isalpha() and (word.startswith(other) or other.startswith(word)))


def shown_claim(entry: Entry) -> str:
    """As much of a claim as a briefing shows."""
    return one_line(entry.claim, MAX_CLAIM)


class Gap(NamedTuple):
    text: str
    answer: str

    @property
    def topic(self) -> str:
        """What is searched for, which never holds the answer."""
        return " ".join(self.text.replace(BLANK, " ").split())


class Vocabulary:
    """Which claims use which words."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._users: dict[str, set[str]] = defaultdict(set)
        self._sharing: dict[frozenset[str], set[str]] = {}
        for entry in entries:
            for word in telling(shown_claim(entry)):
                self._users[word].add(entry.key)

    def sharing(self, words: Collection[str]) -> set[str]:
        """The keys of the entries whose claims have all the words. It is kept, as claims of one pattern ask alike."""
        if (asked := frozenset(words)) not in self._sharing:
            users = sorted((self._users.get(word, set()) for word in asked), key=len)
            self._sharing[asked] = users[0].intersection(*users[1:]) if users else set()
        return self._sharing[asked]

    def lookalikes(self, words: Collection[str], kin: Collection[str]) -> set[str]:
        """Those of them that are not `kin`, up to one more than a question may have."""
        return set(islice((key for key in self.sharing(words) if key not in kin), _MOST_LOOKALIKES + 1))

    def gap(
        self, text: str, kin: Collection[str] = (), avoid: Collection[str] = (), *, alone: bool = True
    ) -> Gap | None:
        """Takes out a number, else the rarest word, if what is left still singles the text out. None if nothing can go.

        `kin` are the keys of the entries that may look alike. A word in `avoid` is never taken. With `alone` false,
        the text is no claim, and nothing needs to be singled out.
        """
        found = list(_word().finditer(text))
        words, every = telling(text), [folded(each[0]) for each in found]
        fair = {word for word in words if not any(_is_alike(word, other) for other in avoid)}
        usable = [(word, each) for word, each in zip(every, found, strict=True) if word in fair]

        def rank(pair: tuple[str, regex.Match[str]]) -> tuple[bool, int, int]:
            return not pair[0][0].isdigit(), len(self._users.get(pair[0], ())), -len(pair[0])

        for word, each in sorted(usable, key=rank) if len(words) > _LEAST_CLUES else ():
            before, after = text[: each.start()], text[each.end() :]
            # A piece of a longer token, such as the 2 of S2 or the t of isn't, is no fair answer.
            is_piece = re.search(r"[A-Za-z\d_'’]$", before) or re.match(r"[A-Za-z\d_]|['’]t\b", after)
            others = self.lookalikes(words - {word}, kin) if alone else set()
            # Another claim with the same clues but not this word would be a second right answer.
            is_ambiguous = len(others) > _MOST_LOOKALIKES or others - self._users.get(word, set())
            if every.count(word) == 1 and not (is_piece and word.isascii()) and not is_ambiguous:
                return Gap(f"{before}{BLANK}{after}", each[0])
        return None
