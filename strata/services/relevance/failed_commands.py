"""Which recorded failures a failed command repeats, by the command or by its error."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache

from strata.services.relevance.ties import FAILURE, Ties

_WORD = r"-{0,2}[^\W_]+(?:[-_.'’]+[^\W_]+)*"
_CANDIDATES = 30
_MOST_OUTPUT = 12_000
_MOST_WORDS = 400
_MOST_HOLDERS = 200
# Words of any tool's complaints, which tell no error from another.
_COMPLAINT = frozenset(
    """
    error errors err fail fails failed failure failing fatal warning exception traceback exit exits code status found
    command test tests module named directory denied invalid unknown unable missing expected returned hangs crashes
    breaks running 0
    """.split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    """In lower case. Flags keep their dashes, and a number is 0: ports, lines and times differ from run to run."""
    found = re.findall(_WORD, re.sub(r"\x1b\[[0-9;]*m", "", text).lower())
    return ["0" if word.replace(".", "").isdigit() else word for word in found]


def matching_failures(ties: Ties, commands: Sequence[Sequence[str]], output: str, *, has_failed: bool) -> list[str]:
    """Keys, best first. `commands` are the parts of a command line, each from its program on.

    Where the exit status is hidden, as by a pipe, only a recorded error counts.
    """
    if not ties.rows("SELECT 1 FROM failures LIMIT 1"):
        return []
    if len(output) > _MOST_OUTPUT:
        output = f"{output[: _MOST_OUTPUT // 3]}\n{output[-_MOST_OUTPUT * 2 // 3 :]}"
    ran = [found for each in commands if (found := words(" ".join(each)))]
    said = words(output)
    scores = {}
    for key, command, error, text in _candidates(ties, [*(word for each in ran for word in each), *reversed(said)]):
        by_error = bool(error) and _has_error(words(error), said)
        if not has_failed:
            score = 2 * by_error
        elif command or error:
            recorded = _recorded_command(command)
            # A bare program with another error is another failure.
            by_command = any(_has_command(recorded, each) for each in ran) and (len(recorded) > 1 or not error)
            score = 2 * by_error + by_command or (not error and _quotes_error(text, said))
        else:
            score = 2 * _quotes_error(text, said) + any(_names_command(text, each) for each in ran)
        if score:
            scores[key] = score
    return sorted(scores, key=lambda key: (-scores[key], key))


def _candidates(ties: Ties, given: Sequence[str]) -> list[tuple[str, str, str, str]]:
    """The failures that share most with the command and its output, going by rare words."""
    sql = """
        WITH counted AS (
            SELECT value AS word, (SELECT count(*) FROM (SELECT 1 FROM ties WHERE kind = ?2 AND name = value LIMIT ?3))
                AS holders FROM json_each(?1))
        SELECT key, command, error, text FROM failures JOIN (
            SELECT key, sum(1.0 / holders) AS shared FROM counted CROSS JOIN ties ON kind = ?2 AND name = word
            WHERE holders < ?3 GROUP BY key ORDER BY shared DESC, key LIMIT ?4) USING (key)"""
    distinct = list(dict.fromkeys(given))
    chosen = distinct if len(distinct) <= _MOST_WORDS else distinct[: _MOST_WORDS // 2] + distinct[-_MOST_WORDS // 2 :]
    return ties.rows(sql, json.dumps(chosen), FAILURE, _MOST_HOLDERS, _CANDIDATES)


def _recorded_command(command: str) -> list[str]:
    """Of a recorded line, the last command, without its variables and its program's folder."""
    last = re.split(r"&&|;", command.partition("|")[0])[-1]
    return words(re.sub(r"^\s*(?:\$ |sudo |\w+=\S*\s+)*(?:\S*/)?", "", last))


def _has_command(recorded: Sequence[str], ran: Sequence[str]) -> bool:
    """The program may stand behind a runner, and other arguments may stand anywhere."""
    return bool(recorded) and recorded[0] in ran[:4] and set(recorded) <= set(ran)


def _has_error(recorded: Sequence[str], said: Sequence[str]) -> bool:
    """Whether nearly all its words stand together in the output. One that is missing must not be its last name."""
    wanted = set(recorded)
    names = [word for word in recorded if _is_specific(word)]
    spare = len(wanted) // 6
    if not wanted or len(wanted - set(said)) > spare:
        return False
    for at, word in enumerate(said):
        if word in wanted:
            near = set(said[at : at + 2 * len(recorded) + 2])
            if len(wanted - near) <= spare and set(names[-1:]) <= near:
                return True
    return False


def _phrases(text: str) -> Iterator[list[str]]:
    """Quotes, code spans and clauses each end a phrase."""
    parts = re.split(r"[`\"“”;,()\n]|\.\s|\s[-–—]\s|\b(?:[Uu]se|[Rr]un|[Tt]ry)\b[^\n;]*\binstead\b", text)
    return (found for part in parts if (found := words(part)))


def _shared_runs(phrase: Sequence[str], other: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Each longest run of words that both have: its start in the phrase, its start in the other, and its length."""
    starts: dict[str, list[int]] = {}
    for at, word in enumerate(phrase):
        starts.setdefault(word, []).append(at)
    for there, word in enumerate(other):
        for here in starts.get(word, ()):
            if not (here and there and phrase[here - 1] == other[there - 1]):
                pairs = zip(phrase[here:], other[there : there + len(phrase)], strict=False)
                shorter = min(len(phrase) - here, len(other) - there)
                yield here, there, next((n for n, (a, b) in enumerate(pairs) if a != b), shorter)


def _names_command(text: str, ran: Sequence[str]) -> bool:
    """Whether the text has the program and its first argument, and does not go on with an argument that is absent."""
    for phrase in _phrases(text):
        for here, there, length in _shared_runs(phrase, ran):
            run, after = phrase[here : here + length], phrase[here + length : here + length + 1]
            is_named = there < 4 and not run[0].startswith("-") and (length > 1 or len(ran) == 1)
            is_other = any(word not in ran and (word[0] == "-" or _is_specific(word)) for word in after)
            if is_named and not is_other and (there == 0 or _is_specific(run[0])) and run[0] not in _COMPLAINT:
                return True
    return False


def _quotes_error(text: str, said: Sequence[str]) -> bool:
    """Whether the text has a telling stretch of the output, and does not go on with a name that the output lacks."""
    present = set(said)
    for phrase in _phrases(text):
        for here, _, length in _shared_runs(phrase, said):
            run, after = phrase[here : here + length], phrase[here + length : here + length + 1]
            telling = sum(1.0 if _is_specific(word) else 0.5 * _is_everyday(word) for word in run)
            is_code = any(re.fullmatch(r"e[a-z]*(?:refused|inuse|reset|timedout)|[a-z]{1,3}\d{3,5}", w) for w in run)
            is_other = any(_is_specific(word) and word not in present for word in after)
            if (is_code or (length >= 3 and telling >= 1) or telling >= 2) and not is_other:
                return True
    return False


def _is_specific(word: str) -> bool:
    return not _forms(word) & _ordinary()[0] and not _is_everyday(word)


def _is_everyday(word: str) -> bool:
    return word not in _COMPLAINT and bool(_forms(word) & _ordinary()[1])


def _forms(word: str) -> set[str]:
    return {word, *(word.removesuffix(ending) for ending in ("s", "es", "d", "ed", "ing"))}


@cache
def _ordinary() -> tuple[frozenset[str], frozenset[str]]:
    """The words that say nothing, and those that say little."""
    from strata.core.text.wordlists import EVERYDAY, GENERAL, STOP

    return frozenset((*STOP, *GENERAL, *_COMPLAINT)), frozenset(EVERYDAY)
