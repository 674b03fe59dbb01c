"""Evidence that a rule stopped being true. Most edits of a rule file only shorten or reword it."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import product, starmap

from strata.core.claims import ClaimIndex
from strata.core.readers.harvest import Item
from strata.core.readers.inline import CODE_SPAN
from strata.core.readers.prose import SMALL_WORDS, telling, words

_DENIAL = re.compile(r"\b(?:not|never|no|avoid|cannot|forbidden|without)\b|n[’']t\b", re.I)
_NUMBERING = re.compile(r"\(\d+\)|\b(?:step|phase|part|rule) \d+\b", re.I)
_ENDED = re.compile(
    r"\b(?:no more|no longer (?:\w+ )?|stop(?:ped|s)? \w+ing|drop(?:ped|s)? support for|discontinue[ds]?|retire[ds]?"
    r"|(?:migrate|switch)(?:d|ed|s|es)? (?:away )?from|move[ds]? (?:away from|off)) ?(?:the )?`?([\w.+-]*\w)",
    re.I,
)
_RENAMED = re.compile(r"\bre(?:nam|brand)\w* (.*?) (?:to|as|→|->) ", re.I)
_SAMPLE = re.compile(r"<|^/tmp/")
_SESSION = 3
# A longer stretch of other words is a rewrite, in which nothing stands in another thing's place.
_LONGEST_SWAP = 3
_STRESS = telling("always don must dont")


def contradicts(old: Item, new: Item, message: str) -> bool:
    """Whether the new form of a rule denies the old one, or puts another value in the place of one of its values.

    `message` is that of the commit which made the change.
    """
    before, after = _tokens(old.claim), _tokens(new.claim)
    same_subject = len({frozenset(telling(_DENIAL.sub("", rule.claim)) - _STRESS) for rule in (old, new)}) == 1
    if same_subject and _is_negative(old) != _is_negative(new):
        return True
    # Two commands of one list look alike, and the words around them tell that they are for different things.
    first, second = (telling(CODE_SPAN.sub("", rule.claim)) for rule in (old, new))
    if 2 * len(first & second) < min(len(first), len(second)):
        return False
    matcher = SequenceMatcher(None, list(map(str.casefold, before)), list(map(str.casefold, after)), autojunk=False)
    changes = [(act, before[a:b], after[c:d]) for act, a, b, c, d in matcher.get_opcodes() if act != "equal"]
    # A rule about a product still holds when the product gets another name. A command or a path does not.
    renamed = set(_tokens(" ".join(_RENAMED.findall(message)))) - _code(old)
    old_values, new_values = _values(old, new) - renamed, _values(new, old)
    if _commands(old) and (len(changes) > 1 or len(before) != len(after)):
        # Where a session of commands is reworked, its arguments are samples. Only what is run says anything.
        old_values -= {token for command in _commands(old) for token in command[2:]}
        new_values -= {token for command in _commands(new) for token in command[2:]}
    for act, gone, come in changes:
        if act == "replace" and max(len(gone), len(come)) > _LONGEST_SWAP and gone[0][0].isdigit():
            gone, come = gone[:1], come[:1]  # A number straight after the same words, whatever follows it.
        swapped = product(old_values.intersection(gone), new_values.intersection(come))
        if max(len(gone), len(come)) <= _LONGEST_SWAP and any(starmap(_differ, swapped)):
            return True
    # Plain words may be synonyms, which only the grammar of claims can tell.
    swaps_words = [act for act, _, _ in changes] == ["replace"] and max(map(len, changes[0][1:])) == 1
    swaps_words = swaps_words and changes[0][1][0] not in renamed and not _SAMPLE.search(changes[0][1][0])
    return swaps_words and bool(ClaimIndex([("old", old.claim)]).rivals(new.claim))


def is_ended_by(message: str, rule: Item, remaining: set[str]) -> bool:
    """Whether a commit's message says that a thing has ended which the rule names, and no remaining rule does."""
    named = set(words(rule.claim)) - SMALL_WORDS - remaining
    ended = (set(words(found[1])) for found in _ENDED.finditer(message))
    return not _is_negative(rule) and any(name <= named for name in ended)


def _is_negative(rule: Item) -> bool:
    return bool(_DENIAL.search(rule.claim))


def _tokens(claim: str) -> list[str]:
    found = (token.strip(".,;:!?()\"'“”") for token in _NUMBERING.sub("", claim).replace("`", " ").split())
    return [token for token in found if re.search(r"\w", token)]


def _code(rule: Item) -> set[str]:
    return {token for span in CODE_SPAN.finditer(rule.claim) for token in _tokens(span[0])}


def _commands(rule: Item) -> list[list[str]]:
    """The words of each command, if the rule shows a session of several."""
    spans = (_tokens(span[0]) for span in CODE_SPAN.finditer(rule.claim))
    commands = [tokens for tokens in spans if len(tokens) > 1]
    return commands if len(commands) >= _SESSION else []


def _values(rule: Item, other: Item) -> set[str]:
    """The numbers, code and names of a rule that the other does not have anywhere. A placeholder is no value."""
    names = re.findall(r"(?<=[a-z:,] )[A-Z][a-z][\w.+#-]*\w", re.sub(r": [A-Z][a-z]+ [a-z]", ":", rule.claim))
    marked = {token for token in _tokens(rule.claim) if re.search(r"\d|\w[/_]|\w\.\w\w", token)}
    elsewhere = set(map(str.casefold, _tokens(f"{other.claim} {other.body}")))
    values = {*_code(rule), *names, *marked}
    return {value for value in values if value.casefold() not in elsewhere and not _SAMPLE.search(value)}


def _differ(old: str, new: str) -> bool:
    """`src/db.py` and `db.py` are one thing said at two lengths, and a number does not replace a name."""
    first, second = words(old), words(new)
    if old[0].isdigit() or new[0].isdigit():
        return old[0].isdigit() and new[0].isdigit() and re.findall(r"\d+", old) != re.findall(r"\d+", new)
    return not (set(first) <= set(second) or set(second) <= set(first))
