"""Why a record died, in the words of its own status or of the record that replaced it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from strata.core.model.entry import DEAD_STATUSES
from strata.core.readers.blocks import Block, descend
from strata.core.readers.decisions import CONTEXT, decision_section, passages
from strata.core.readers.documents import PART, Document
from strata.core.readers.headers import text_of
from strata.core.readers.inline import CODE_SPAN, plain
from strata.core.readers.prose import clip, telling, word_set, words
from strata.core.readers.record_body import OPTIONS
from strata.core.readers.references import Catalogue, own_number, references_in
from strata.core.readers.vocabulary import status_of
from strata.core.text.english.sentences import sentences

_FAULT = re.compile(
    r"\b(?:unfortunately|problem\w*|no longer|cannot|can['’]t|could not|couldn['’]t|too \w+|limit(?:s|ed|ations?)"
    r"|expensive|costly|brittle|fragile|drawbacks?|downsides?|bottlenecks?|slow\w*|fail\w*|unused|lack\w*|friction|burden"
    r"|overhead|complex\w*|complicat\w+|confus\w+|awkward|painful|unnecessary|redundant|duplicat\w+|inconsistent\w*"
    r"|unreliable|unmaintain\w+|insufficient|inadequate|impossible|difficult|hard(?:er)? to|error-prone|broken?|breaks"
    r"|bugs?|wrong|stale|outdated|outgr\w+|end of life|discontinued|prevent(?:s|ed)|blocked|turned out|proved"
    r"|(?<!github )issues? (?:with|is that|was that|when|during)|(?:caus|creat|ha[sdv]|rais)\w* (?:\w+ ){0,2}issues"
    r"|(?:not|never|n['’]t) (?:\w+ ){0,3}(?:used|enough|scale|work|support|allow|needed|sufficient|possible)\w*)\b",
    re.I,
)
_TURN = re.compile(r"\b(?:but|however|yet|although|though|in practice|since then)\b", re.I)
_POINTS_BACK = re.compile(r"(?:this|that|these|those|it|they|however|but|in practice|since then)\b", re.I)
_OF_THE_PAST = re.compile(r"\b(?:previous\w*|old|earlier|original\w*|current\w*|existing|today|so far)\b", re.I)
_BECAUSE = re.compile(
    r"(?:\b(?:super[sc]edes|replaces|reverses)|(?:^|\b(?:is|was|been|now) )(?:super[sc]ed|replac|revers|deprecat|reject"
    r"|withdr|abandon)\w+)\b.*\b(?:because|due to)\b",
    re.I,
)
_OF_ITSELF = re.compile(r"\W*this (?:adr|decision|record|proposal|document|super[sc]edes|replaces)\b", re.I)
_ENDING = r"(?:reject|withdraw|deprecat|supersed|supersess|abandon|retire)\w*"
_WHY_SECTION = rf"(?:why|reasons?|rationale)-(?:\w+-){{0,3}}{_ENDING}|{_ENDING}-(?:reasons?|rationale|note|notice)"
_BANNER = re.compile(r"\W*(?:super[sc]eded|deprecated|rejected|withdrawn|retired|obsolete)\b[^:.]{0,20}[:.—–]", re.I)
_REFUSAL = re.compile(
    r"\W*(?:reject|declin)\w*\b|\W*(?:do not|don['’]t)\b|.*\b(?:(?:will|shall) not|won['’]t|not to|decided against) \w",
    re.I,
)
_KEEPS = re.compile(r".{0,30}\b(?:keep|retain|stay|continue|status quo|do nothing)\b", re.I)
_NEGATIVE = re.compile(
    r"\b(?:no|not|never|don['’]t|stop|avoid|remove|drop|without|reject\w*|disable|ban|forbid)\b", re.I
)
_BARE = word_set("""
    adr and as by favor favour in no of on related relates replacement see since status successor superseding to with
""")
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
    raw = _lines_from(wording, field)
    if len(set().union(*map(_explaining_words, raw))) < 2:
        return None
    lines = [plain(line) for line in raw if len(_explaining_words(line)) > 1 or not references_in(line)]
    return clip(" ".join(line if line.endswith((".", ":")) or len(lines) == 1 else f"{line}." for line in lines))


def _lines_from(wording: str, field: str) -> list[str]:
    # A line that is long, or is followed by a small letter, was wrapped in the middle of a sentence.
    lines = re.sub(r"\n(?=[a-z(`])|(?<=[^\n]{60})\n(?!\*\*)", " ", field).split("\n")
    lines = [line for line in lines if line.strip()]
    return lines[next((n for n, line in enumerate(lines) if wording in plain(line)), 0) :]


def _explaining_words(text: str) -> set[str]:
    """The words beside the names of records. A title in brackets is part of the name."""
    for reference in reversed(references_in(text)):
        after = text[reference.end :]
        text = text[: reference.start] + (re.sub(r"^ \([A-Z][^()]*\)", "", after) if reference.explicit else after)
    return {word for word in words(text) if word not in _BARE and not word.isdigit()}


def own_reason(document: Document, status: str) -> str | None:
    """The words in which a record says why it was itself given up: in a section for that, a banner or a sentence."""
    # The front matter may hold the bare status, and a status section the same with its reason.
    for text in (text_of(field.value) for field in document.fields if field.key == "status"):
        stated, wording = status_of(text)
        if stated in DEAD_STATUSES and (reason := reason_in(_lines_from(wording, text)[0], wording)):
            return reason
    if (section := document.section(_WHY_SECTION)) and (text := next(passages(section.blocks), "")):
        return _quoted(document, text)
    first = document.sections[0].heading.start if document.sections else 0
    for text in passages([block for block in document.blocks if block.start < first]):
        if _BANNER.match(text) and reason_in(text, ""):
            return _quoted(document, text)
    for text in passages(_without_options(document)[:200]):
        for sentence in sentences(text):
            is_verdict = status == "rejected" and re.match("Rejected|Withdrawn", sentence)
            if (_OF_ITSELF.match(sentence) or is_verdict) and _BECAUSE.search(sentence):
                return _quoted(document, sentence)
    return None


def refusal(document: Document, title: str, claim: str) -> str | None:
    """The decision of a rejected record as a quotation, if it is the refusal and not the thing that was refused."""
    said = claim.removeprefix(f"{title}: ")
    if not title or said == title or not _REFUSAL.match(said) or _NEGATIVE.search(title):
        return None
    section = decision_section(document)
    return _quoted(document, next((text for text in passages(section.blocks if section else []) if said in text), said))


def _without_options(document: Document) -> list[Block]:
    """What is said against an option that lost is not said against a record."""
    weighed = {
        id(block) for section in document.sections if OPTIONS.fullmatch(section.name) for block in section.blocks
    }
    return [block for block in document.blocks if id(block) not in weighed and block.start not in document.field_lines]


def objection(new: Document, old: Document, catalogue: Catalogue, only: bool) -> str | None:
    """What a record says was wrong with the one that it replaces, as a quotation. With `only`, it replaces no other."""
    repeated = " ".join(plain(block.text) for block in descend(old.blocks) if block.kind == "paragraph")
    subject = telling(old.title) - {"adr"}
    best, found = 0.0, None
    for place, said in enumerate(_sentences(new, old, catalogue)):
        faults = len(_FAULT.findall(CODE_SPAN.sub("", said.text)))
        turns = bool(_TURN.search(said.text)) and (said.in_context or faults > 0)
        explains = said.distance == 0 and _BECAUSE.search(said.text)
        if said.text in repeated or not (faults or turns or explains) or said.text.endswith("?"):
            continue
        if _OF_ITSELF.match(said.before if said.text.startswith("It ") else said.text) and not explains:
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
    found = found or _against_keeping(new, old, catalogue)
    return _quoted(new, found.strip()) if found else None


def _against_keeping(new: Document, old: Document, catalogue: Catalogue) -> str | None:
    """Among the options that lost there may be that of keeping the old record, with what speaks against it."""
    weighed = [block for section in new.sections if OPTIONS.fullmatch(section.name) for block in section.blocks]
    for text in filter(_KEEPS.match, passages(weighed[:100])):
        if any(each.explicit and catalogue.resolve(each, new) is old for each in references_in(text)):
            return next((said for said in sentences(text) if _FAULT.search(said) or _TURN.search(said)), None)
    return None


def _sentences(new: Document, old: Document, catalogue: Catalogue) -> Iterator[_Said]:
    """The context and the decision, and then whatever else names the old record."""
    context, decision = new.section(CONTEXT), decision_section(new)
    labelled = [plain(text) for text in (new.text("context"), new.text("why", "reason", "rationale")) if text]
    opening = [*labelled, *passages(context.blocks if context else [])]
    decided = list(passages(decision.blocks if decision else []))
    seen = {*opening, *decided}
    rest = [text for text in passages(_without_options(new)[:400]) if text not in seen]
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
    if part and number:
        name = part[1]
    elif number and not re.fullmatch(r"\d{8}", str(number[1])):  # Eight digits are a day.
        digits = re.search(rf"0*{number[1]}", document.stem)
        name = f"{number[0].upper() or 'ADR'}-{digits[0] if digits else number[1]}"
    return f'{clip(name, 60)} says: "{clip(text, _LONGEST)}"'
