"""Finding, in a decision record, the words that say what was decided."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from strata.core.model.entry import MAX_CLAIM
from strata.core.readers.blocks import Block, descend
from strata.core.readers.documents import DECISION_KEYS, Document, Section
from strata.core.readers.headers import text_of
from strata.core.readers.inline import plain
from strata.core.readers.prose import clip, joined, telling
from strata.core.readers.references import own_number
from strata.core.readers.vocabulary import split_status
from strata.core.readers.wording import summary_of
from strata.core.text.english.sentences import sentences

_DECISION = (
    r"(the-|final-|our-|architecture-)?decisions?(-outcomes?|-made|-taken|-summary|-statement|-and-\w+)?",
    r"(chosen|selected|recommended|preferred)-(option|solution|approach|design|alternative)s?",
    r"decision-(?!driver|maker|criteri|factor|record|log|histor|date|matri|process)\w.*",
    r"outcome|resolution|verdict|conclusion|recommendation",
)
PROPOSAL = (
    r"(proposed-)?(solution|design|approach|changes?)|((solution|design)-)?proposal",
    r"what|summary|abstract|tl-dr|overview",
    "how",
)
CONTEXT = r"context.*|(the-)?problem.*|background|motivation|why"
# In "Chosen Option B", the word is part of the option's name.
_CHOSEN = re.compile(
    r"\W*(?:(?:the )?(?:chosen|selected|preferred|proposed(?= \w+:)) "
    r"(?:(?=\w+ (?:\d+|(?-i:[A-F]))(?:$|[:.,]| [-–—(]| because))"
    r"|(?:option|solution|approach|alternative|choice)s?(?: is| was)?[\s:–—-]*)|chosen:? (?=(?-i:[A-Z])|[\"“`]))",
    re.I,
)
_FIRM = re.compile(
    r"\b(?:we(?:['’]ll| will| shall| have)? (?:decided?|cho+se|chosen|agreed?|adopt|use|go with|propose|opt)"
    r"|(?:was|were|is|been) (?:decided|agreed|chosen|selected|preferred)|decision (?:is )?to|decided to"
    r"|this (?:\w+ )?(?:adr|document|proposal|record) (?:is )?(?:propos|introduc|establish|defin|recommend)\w+)",
    re.I,
)
_ACTIVE = re.compile(
    r"\bwe(?:['’]ll| will| shall| should| need to| are going to| want to)\b|\b(?:will|must|should) be\b"
    r"|^(?:use|adopt|add|introduce|implement|provide|create|move|migrate|replace|remove|drop|keep|switch|store|define"
    r"|upgrade|enable|disable|deprecate|write|build|run|rely|support|allow|do not|don['’]t)\b",
    re.I,
)
_STOPS = re.compile(r"we(?:['’]ll| will| shall)? (?:stop|no longer|not|cease|remove|drop)\b", re.I)
_PICTURE = re.compile(r"^!\[[^\]]*\]\([^)]*\)\s*$", re.M)
_BEGINS = re.compile(r"instead\b|we(?:['’]ll| will| shall)\b", re.I)
_RULES_OUT = re.compile(r"\b(?:was|were|is|are|been) (?:ruled out|rejected|discarded|dismissed|not chosen)\b", re.I)
_GIVEN_UP = re.compile(
    r"\b(?:initially|originally|at first|previously),? (?:\w+ ){0,2}(?:decided|chose|agreed)\b", re.I
)
_NAMES_CHOICE = re.compile(r"decision(?: outcome)?: *", re.I)
_VERDICT = re.compile(r"(?:final )?(?:decision|chosen|outcome|verdict):\s+(?=\S)", re.I)
_LEANS_BACK = re.compile(
    r"(?:this|that|these|those|its?|they|their|however|but|also|thus|so|as such|therefore)\b", re.I
)
_UNFILLED = re.compile(
    r"[\[{](?:title of )?option \d[\]}]|[\[{]justification|\?\?\?"
    r"|^\W*(?:chosen option\W*)?(?:tb[ad]|todo|n/a|still undecided"
    r"|undecided|to be (?:decided|determined))\b|^what is the change that we're proposing",
    re.I,
)
_OPTION = re.compile(r"\b(option|proposal|solution|alternative|approach|number) ?#?(\d+(?:\.\d+)?|(?-i:[A-F]))\b", re.I)
_NUMBERING = re.compile(
    r"^\W*(?:(?:[A-Z][A-Za-z]*-)*M?ADR(?:[-_ ][A-Za-z]+(?=-\d))?[-_ #]*(?:\d[\d-]*\b|(?=\s*[-:–—]))"
    r"|(?:[Aa]rchitectur\w+ )?[Dd]ecision(?: [Rr]ecord)? ?#?\d*(?=:|\s[-–—])"
    r"|\d+(?=[.:)]\s|\s[-–—·]\s)|0\d+)(?:[\]\s:)–—·-]|(?<! )\.|\.(?!\w))*"
)
_ONLY_FORM = re.compile(r"(?:m?adr|(?:architectur\w+ )?decision records?|template|title|proposal|\W)*|\{.*\}", re.I)
# Words that tie a sentence to its place in the record, and say nothing away from it.
_TIES = re.compile(
    r"^(?:similarly|however|thus|so|therefore|also|finally|as such|to that end|with (?:this|that) in mind|in conclusion"
    r"|to (?:solve|address|do) (?:this|that)(?: \w+)?"
    r"|(?:based on|given|having \w+) (?:the above|these|this)(?: \w+)?), "
    r"|^this (?:decision )?(?:adr|document|proposal|record) (?=\w+s\b)(?!is\b|was\b|has\b)"
    r"|,? because (?:it )?comes out best(?: \(see below\))?| ?\[\d+\](?!\w)",
    re.I,
)
_POINTS_ELSEWHERE = re.compile(
    r"^(?:its?|they|their|(?:this|that|these|those) (?:is|are|was|will|would))\b"
    r"|\b(?:option|alternative|proposal)s? ?#?(?:\d|[A-F]\b)"
    r"|\b(?:as follows|below|above|the (?:following|above)(?: \w+){0,2})\W*$|^the above\b",
    re.I,
)
_NO_DECISION = re.compile(
    rf"{CONTEXT}|status|state|date|reason|rationale|alternative|option|reject|consequence|impact|trade|risk|note|question"
    r"|issue|author|decider|owner|who|relate|link|source|ref|super[sc]e|replace|amend|tags|scope|trigger|revisit|before"
)
# A sentence shorter than this seldom says all that was decided.
_ENOUGH = 25
_STATING_TITLE = 5


def decision_section(document: Document) -> Section | None:
    labelled = (section for section in document.sections if _NAMES_CHOICE.match(section.heading.text))
    section = document.section(*_DECISION) or next(labelled, None)
    if section and section.name == "conclusion" and document.section(PROPOSAL[0]):
        # Beside a proposal, a conclusion mostly sums up an analysis or praises the design.
        return section if any(map(_FIRM.search, passages(section.blocks))) else None
    return section


def title_of(document: Document, shared: str = "") -> str:
    """The title without its numbering and without `shared`, the words with which most titles of the set begin."""
    title = split_status(document.title.removeprefix(shared))[0]
    if own := own_number(document):
        title = re.sub(rf"^{own[1]} ", "", title)
        if own[0]:
            title = re.sub(
                rf"^\W*{re.escape(own[0])}[-_ ]?0*{own[1]}\]?(?:[.:]| [-–—·]|(?<=\])) ", "", title, flags=re.I
            )
    for _ in range(2):
        title = _NUMBERING.sub("", title).strip()
    title = re.sub(r'^["“]([^"“”]*)["”]$|^ADR (.*)|(.*) ADR$', lambda found: found[found.lastindex or 0], title)
    if document.place and not title:
        return ""
    if _ONLY_FORM.fullmatch(title):
        title = re.sub(r"^(?:[A-Za-z]+[-_]){0,4}?(?:\d+[-_. ]*)+", "", document.stem) or document.stem
        title = title.replace("-", " ").replace("_", " ")
    elif " " not in title and title.count("-") > 1:
        title = title.replace("-", " ")
    title = re.sub(r"^(?:[ :]|\.(?!\w))+", "", title.rstrip(" .:"))
    first = title.split(" ")[0]
    return title[:1].upper() + title[1:] if first.isalpha() and first.islower() else title


def claim_of(document: Document, title: str) -> tuple[str, str]:
    """What was decided, in one sentence, and its context: the title, unless the sentence needs that in front."""
    whole_title, title = clip(title), clip(title, 140)
    room = MAX_CLAIM - len(title) - 2
    section = decision_section(document)
    if stated := document.text("decision") if not section or "decision" in document.header else "":
        said = _filled(sentences(plain(stated)) or [""], MAX_CLAIM)
    elif section:
        said = _in_heading(document, section, title) or _decided(document, section.blocks, title, MAX_CLAIM)
        drawn = any(block.kind in ("code", "table") for block in descend(section.blocks))
        if not said and _UNFILLED.search(next(passages(section.blocks), "" if drawn else "tbd")):
            return f"{title}: no outcome is recorded", ""
    else:
        said = _proposed(document, title, MAX_CLAIM)
    said = _TIES.sub("", said)
    reasoned = said
    if said.startswith("chose "):
        said = re.split(r",? (?:because|since|as it)\b", said)[0].rstrip(".,")
        option = said.removeprefix("chose ").strip("\"“”'")
        said = option if _ACTIVE.match(option) and not re.search('["“”]', option) else said
    if not said or (telling(said) <= telling(title) | {"chose"} and not _is_statement(said)):
        # A title that only names the chosen thing says less than the choice with its reason.
        if said.startswith("chose ") and len(reasoned) > len(said) + _ENOUGH and not _is_statement(title):
            return f"C{reasoned[1:]}", title
        return whole_title or clip(said), ""
    if title and not _is_statement(said):
        return f"{title}{'' if title.endswith('?') else ':'} {clip(said, room)}", ""
    first = said.split(" ")[0]
    said = said[:1].upper() + said[1:] if first.isalpha() and first.islower() and _ACTIVE.match(said) else said
    return said, "" if telling(title) <= telling(said) else title


def _in_heading(document: Document, section: Section, title: str) -> str:
    """The choice in a record's one heading such as "Decision outcome: Shared buckets", if no sentence declares it."""
    labelled = [each for each in document.sections if _NAMES_CHOICE.match(each.heading.text)]
    if labelled != [section] or any(
        _FIRM.search(text) or _ACTIVE.search(text) for text in islice(passages(section.blocks), 1)
    ):
        return ""
    choice = _name_options(document, _NAMES_CHOICE.sub("", plain(section.heading.text)))
    if telling(choice) < telling(title) or not choice:
        return ""  # It only names the subject.
    return choice if len(choice.split()) > 3 and _is_statement(choice) else f"chose {choice}"


def _is_statement(said: str) -> bool:
    """Whether the words say something away from their record, as a name or "We will do it" does not."""
    if said.startswith("chose ") or _POINTS_ELSEWHERE.search(said) or not telling(said) - {"decide", "chose", "chosen"}:
        return False
    return bool(_ACTIVE.match(said)) or len(said.split()) > 3 or (not said.isascii() and len(said) > 8)


def passages(found: list[Block]) -> Iterator[str]:
    """Running text: a paragraph that introduces a list is read with it, and consequences are passed over."""
    skipping, index = 0, 0
    while index < len(found):
        block, index = found[index], index + 1
        if block.kind == "heading":
            if not skipping or block.level <= skipping:
                skipping = block.level * bool(
                    re.search(r"consequence|pros\b|cons\b|confirmation|^examples?\b", block.text, re.I)
                )
            if not skipping and _OPTION.match(plain(block.text)):
                yield f"Chosen option: {plain(block.text)}"
        elif skipping:
            continue
        elif block.kind == "paragraph":
            text = plain(_PICTURE.sub("", block.text[:4000]))
            if index < len(found) and re.search(r"(:|\bbecause|,)$", text):
                following = found[index]
                if following.kind in ("list", "steps") or (following.kind != "heading" and _CHOSEN.fullmatch(text)):
                    text = f"{text} {joined([plain(b.text) for b in descend([following]) if b.kind == 'paragraph'])}"
                    index += 1
                elif following.kind == "table" and re.search(r"\b(following|follows|these|below)\b[^.]*$", text):
                    text = f"{text} {summary_of(following)}"
            if len(text.split()) > 1 or not text.isascii() or _UNFILLED.search(text):
                yield re.sub(r"\[([^\[\]]+)\]\[\w*\]", r"\1", text.replace("[x] ", ""))
        elif block.kind != "code":
            yield from passages(block.children)


def _decided(document: Document, found: list[Block], title: str, room: int) -> str:
    texts = [passage for passage in passages(found) if not _CHOSEN.fullmatch(passage)]
    if not texts or _UNFILLED.search(texts[0]):
        return ""
    for passage in texts:
        if (chosen := _CHOSEN.match(passage)) and (choice := passage[chosen.end() :]):
            choice = re.sub(r"^\d+[.)] (?=[A-Z`])", "", choice)
            choice = _name_options(document, re.sub(r"^#?(?=\d+(\.\d+)?(?:$|[,:]| because))", "option ", choice))
            named = re.match(r"[\"“'`\d]|\S+( \S+){0,3}($|[,.]| because)", choice) or _OPTION.match(choice)
            return _filled(sentences(f"chose {choice}" if named else choice), room)
    # Among options that are weighed here too, a label marks the outcome. Several labels are several decisions.
    verdicts = [passage[label.end() :] for passage in texts if (label := _VERDICT.match(passage))]
    weighs = any(_RULES_OUT.search(passage) or _OPTION.match(passage) for passage in texts)
    texts = verdicts if weighs and len(verdicts) == 1 else texts
    subject = telling(title)
    every = [(said, place) for said in map(sentences, texts[:12]) for place in range(len(said))]

    def merit(rank: int) -> float:
        said, place = every[rank]
        sentence = said[place]
        score = 3.0 * bool(_FIRM.search(sentence)) + 1.5 * bool(_ACTIVE.search(sentence))
        shared = len(subject & telling(sentence))
        score += bool(shared) + shared / max(len(subject), 1) + 0.7 * (rank == 0) + 2 * bool(_OPTION.match(sentence))
        score -= 2 * (sentence.endswith((":", "?")) or len(sentence) < 20) + 1.5 * bool(_LEANS_BACK.match(sentence))
        return score - 0.3 * rank - 3 * bool(_RULES_OUT.search(sentence)) - 6 * bool(_GIVEN_UP.search(sentence))

    best = max(range(min(len(every), 24)), key=merit, default=None)
    if best is None or (len(every) == 1 and merit(best) < 0 and not re.search(r"[.。]$", texts[0])):
        return ""
    said, place = every[best]
    if best and _ACTIVE.match(title) and not (_FIRM.search(said[place]) or _ACTIVE.search(said[place])):
        return ""  # "Use X" as a title says more than a remark from the middle of the text.
    explained = best + 1 < len(every) and re.match(r"(why|reason|rationale):", every[best + 1][0][0], re.I)
    if len(said) == 1 and len(said[0]) < 60 and said[0][-1] not in ".。" and best + 1 < len(every) and not explained:
        # One short item of a list is not the whole decision.
        said = sentences(joined([after[at] for after, at in every[best : best + 3]]))
    elif _STOPS.match(said[place]) and best + 1 < len(every):
        # What ends is half of the decision, if the next sentence says what begins.
        after, at = every[best + 1]
        if _BEGINS.match(after[at]) and not _STOPS.match(after[at]) and len(said[place]) + len(after[at]) < room:
            return f"{said[place]} {after[at]}".rstrip(":, ")
    if place and _LEANS_BACK.match(said[place]) and len(said[place - 1]) + len(said[place]) < room:
        return _name_options(document, f"{said[place - 1]} {said[place]}").rstrip(":, ")
    return _filled([_name_options(document, said[place]), *said[place + 1 :]], room)


def _proposed(document: Document, title: str, room: int) -> str:
    """Without a decision section. The context is no stand-in: it tells how things were before."""
    if stated := plain(document.text(*DECISION_KEYS, "summary", "description")):
        return _filled(sentences(stated), room)
    for pattern in PROPOSAL:
        if (section := document.section(pattern)) and (said := _decided(document, section.blocks, title, room)):
            return said
    for passage in passages([block for block in document.blocks if block.kind != "heading"][:40]):
        said_there = sentences(passage)
        for place, sentence in enumerate(said_there):
            is_firm = _FIRM.search(sentence) and not _GIVEN_UP.search(sentence)
            if is_firm or re.match(r"(decision|chosen option)\W*:", sentence, re.I):
                return _filled([sentence.removeprefix("Decision: "), *said_there[place + 1 :]], room)
    # In a log, a heading with bare prose under it is a decision too.
    first = document.sections[0].heading.start if document.sections else len(document.lines)
    prose = [block for block in document.blocks if block.start < first and block.start not in document.field_lines]
    # A title of many words states that decision, and the prose only explains it.
    names_subject = len(title.split()) < _STATING_TITLE
    if not (document.place and names_subject):
        return ""
    # Under a label of the log's own, such as "Approach".
    labelled = (plain(text_of(value)) for key, value, line in document.fields if line and not _NO_DECISION.search(key))
    stated = next((text for text in labelled if len(text.split()) > 3), "")
    return _decided(document, prose, title, room) or _filled(sentences(stated) or [""], room)


def _filled(said: list[str], room: int) -> str:
    """The first sentence, and those after it while the claim says little."""
    text = clip(said[0], room)
    for sentence in said[1:]:
        if len(text) >= _ENOUGH or not text.isascii() or len(text) + len(sentence) >= room or sentence.endswith(":"):
            break
        text += f" {sentence}"
    return text.rstrip(":, ")


def _name_options(document: Document, text: str) -> str:
    """`Option 2` means nothing away from its record, so its name is put beside it."""

    def named(found: re.Match[str]) -> str:
        is_aside = text[: found.start()].endswith(" (")  # As in "Shared buckets (option 2)".
        name = "" if is_aside else _option_name(document, found[2])
        if not name or len(telling(name) & telling(text)) * 2 > len(telling(name)):
            return found[0]
        return found[0] if re.match(r"\s*[-:;–(]\s*\w", text[found.end() :]) else f"{found[0]} ({clip(name, 90)})"

    return _OPTION.sub(named, text, count=2)


def _option_name(document: Document, number: str) -> str:
    label = re.compile(rf"\W*(?:\w+ ?#?{re.escape(number)}|{re.escape(number)}(?=[.)]))(?!\.?\d)\b[\s.:)\]–—-]*(\w.*)")
    considered = document.section(r"(considered-)?(options|alternatives)(-considered)?")
    items = [item for block in (considered.blocks[:2] if considered else []) for item in block.children]
    listed = [plain(item.children[0].text) for item in items if item.kind == "item" and item.children]
    headings = [plain(section.heading.text) for section in document.sections]
    for texts in ([h for h in headings if _OPTION.match(h)], listed, headings if considered else []):
        names = {found[1].rstrip(".:") for text in texts if (found := label.match(text))}
        if names:
            # Several questions in one record each have their own option 1.
            return names.pop() if len({frozenset(telling(name)) for name in names}) == 1 else ""
    return listed[int(number) - 1].rstrip(".") if number.isdigit() and 0 < int(number) <= len(listed) else ""
