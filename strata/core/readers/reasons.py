"""Why a record died, in the words of its own status or of the record that replaced it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from strata.core.readers.blocks import descend
from strata.core.readers.decisions import CONTEXT, decision_section, passages
from strata.core.readers.documents import PART, Document
from strata.core.readers.inline import plain
from strata.core.readers.prose import clip, telling, words
from strata.core.readers.references import Catalogue, own_number, references_in
from strata.core.text.english.sentences import sentences

_FAULT = re.compile(
    r"\b(?:unfortunately|issues?|problem\w*|no longer|cannot|can't|could not|couldn't|too \w+|limit(?:s|ed|ations?)"
    r"|expensive|costly|brittle|fragile|drawbacks?|downsides?|bottlenecks?|slow\w*|fail\w*|unused|lack\w*|friction|burden"
    r"|overhead|complex\w*|complicat\w+|confus\w+|awkward|painful|unnecessary|redundant|duplicat\w+|inconsistent\w*"
    r"|unreliable|unmaintain\w+|insufficient|inadequate|impossible|difficult|hard(?:er)? to|error-prone|broken?|breaks"
    r"|bugs?|wrong|stale|outdated|outgr\w+|end of life|discontinued|prevent(?:s|ed)|blocked|turned out|proved"
    r"|(?:not|never|n't) (?:\w+ ){0,3}(?:used|enough|scale|work|support|allow|needed|sufficient|possible)\w*)\b",
    re.I,
)
_TURN = re.compile(r"\b(?:but|however|yet|although|though|in practice|since then)\b", re.I)
_POINTS_BACK = re.compile(r"(?:this|that|these|those|it|they|however|but|in practice|since then)\b", re.I)
_OF_THE_PAST = re.compile(r"\b(?:previous\w*|old|earlier|original\w*|current\w*|existing|today|so far)\b", re.I)
_BECAUSE = re.compile(
    r"\b(?:super[sc]ed|replac|revers|deprecat|reject|withdr|abandon)\w+\b.*\b(?:because|due to)\b", re.I
)
_OF_ITSELF = re.compile(r"\W*this (?:adr|decision|record|proposal|document)\b", re.I)
_BARE = frozenset({"by", "and", "on", "in", "of", "as", "see", "adr", "since", "favour", "favor", "with", "status"})
_LONGEST = 260
_MOST_SENTENCES = 60
# How many sentences after a record's name are still about that record.
_REACH = 4


class _Said(NamedTuple):
    """`distance` counts the sentences since the old record was last named, and is None if it was not."""

    text: str
    before: str
    distance: int | None
    in_context: bool


def reason_in(field: str, wording: str) -> str | None:
    """What a status field says of a death. A bare status, or a pointer to the successor, gives no reason."""
    raw = [line for line in field.split("\n") if line.strip()]
    lines = [plain(line) for line in raw]
    place = lines.index(wording) if wording in lines else 0
    said = " ".join(
        line if line.endswith((".", ":")) or len(raw) - place == 1 else f"{line}." for line in lines[place:]
    )
    rest = "\n".join(raw[place:])
    for reference in reversed(references_in(rest)):
        rest = rest[: reference.start] + rest[reference.end :]
    telling_words = {word for word in words(rest) if word not in _BARE and not word.isdigit()}
    return clip(said) if len(telling_words) > 1 else None


def own_reason(document: Document) -> str | None:
    """The sentence in which a record says why it was itself given up."""
    for text in passages(document.blocks[:200]):
        for sentence in sentences(text):
            if (_OF_ITSELF.match(sentence) or re.match("Rejected|Withdrawn", sentence)) and _BECAUSE.search(sentence):
                return _quoted(document, sentence)
    return None


def objection(new: Document, old: Document, catalogue: Catalogue, only: bool) -> str | None:
    """What a record says was wrong with the one that it replaces, as a quotation. With `only`, it replaces no other."""
    repeated = " ".join(plain(block.text) for block in descend(old.blocks) if block.kind == "paragraph")
    subject = telling(old.title) - {"adr"}
    best, found = 0.0, None
    for place, said in enumerate(_sentences(new, old, catalogue)):
        faults, turns = len(_FAULT.findall(said.text)), bool(_TURN.search(said.text))
        explains = said.distance == 0 and _BECAUSE.search(said.text)
        if said.text in repeated or not (faults or turns or explains) or said.text.endswith("?"):
            continue
        if _OF_ITSELF.match(said.text) and not explains:
            continue
        near = 0.0 if said.distance is None else max(0.0, 1 - said.distance / (_REACH + 1))
        about = 2 * near + min(len(telling(said.text) & subject), 2) / 2 + bool(_OF_THE_PAST.search(said.text)) / 2
        # The context of a record that replaces one other is about that one, named or not.
        if not (about or (only and said.in_context)) or not (
            said.in_context or said.distance == 0 or (faults and about)
        ):
            continue
        # "ADR-4 did this, but ..." is the usual way to begin.
        merit = about + turns * (1 + 1.5 * (near > 0.7))
        merit += min(faults, 1.5) + 2 * bool(explains) + said.in_context - 0.05 * place
        if merit > best:
            fits = len(said.before) + len(said.text) < _LONGEST
            best, found = merit, f"{said.before} {said.text}" if fits and _POINTS_BACK.match(said.text) else said.text
    return _quoted(new, found.strip()) if found else None


def _sentences(new: Document, old: Document, catalogue: Catalogue) -> Iterator[_Said]:
    """The context and the decision, and then whatever else names the old record."""
    context, decision = new.section(CONTEXT), decision_section(new)
    labelled = [plain(text) for text in (new.text("context"), new.text("why", "reason", "rationale")) if text]
    opening = [*labelled, *passages(context.blocks if context else [])]
    decided = list(passages(decision.blocks if decision else []))
    seen = {*opening, *decided}
    rest = [text for text in passages(new.blocks[:400]) if text not in seen]
    for texts in (opening, decided, rest):
        distance, before = None, ""
        every = [(index, sentence) for text in texts for index, sentence in enumerate(sentences(text))]
        for index, sentence in every if texts is rest else every[:_MOST_SENTENCES]:
            if any(each.explicit and catalogue.resolve(each, new) is old for each in references_in(sentence)):
                distance = 0
            elif distance is not None:
                # Outside the context, only the paragraph that names it is about the old record.
                distance = distance + 1 if texts is opening else 0 if index else None
            if texts is not rest or distance is not None:
                yield _Said(sentence, before, distance, texts is opening)
            before = sentence


def _quoted(document: Document, text: str) -> str:
    part, number = PART.search(document.origin), own_number(document)
    name = document.origin
    if number:
        name = part[1] if part else f"{number[0].upper()}-{number[1]}" if number[0] else f"ADR-{number[1]:04}"
    return f'{clip(name, 60)} says: "{clip(text, _LONGEST)}"'
