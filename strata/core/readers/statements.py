"""What one record says of others: in its fields, its status and its prose."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from strata.core.readers.blocks import Block
from strata.core.readers.documents import Document, Field
from strata.core.readers.extent import Limit, narrowed_before, says_more
from strata.core.readers.headers import list_of, text_of
from strata.core.readers.references import Reference, definitions_in, number_of, own_number, references_in
from strata.core.readers.vocabulary import PARTIAL, is_empty

_VERBS = {
    "superseded_by": r"(?:super[sc]ee?ded|replaced|overridd?en|obsoleted|deprecated|succeeded|reversed|reverted"
    r"|revoked)(?: in parts?| partially| partly)?(?: on \S+)?,? (?:by|with|in favou?r of)|super[sc]ee?ded(?: in)?"
    r"|successor|replacement|(?:ersetzt|abgelöst) (?:durch|von)|remplacée? par|(?:reemplaz|sustitu|substitu)\w+ por",
    "supersedes": r"super[sc]ee?d(?:es?|ing)(?: of)?|supersession of|replaces?|overrides|obsoletes|deprecates|reverses"
    r"|reverts|revokes|ersetzt|remplace|(?:reemplaza|sustituye) al?|substitui(?: [oa])?",
    "depends_on": r"depends on|requires|dependencies|prerequisites?|builds (?:up)?on",
    "related": r"(?:amended|extended|refined|clarified|updated|complemented|modified|revised) by|amends|extends|refines"
    r"|clarifies|updates|complements|modifies|revises|see also"
    r"|relate[sd](?: to| (?:adr|decision|record)s?(?!s?[-_ ]?\d))?",
}
_VERB = "|".join(rf"(?P<{kind}>{verbs})\b" for kind, verbs in _VERBS.items())
_PARTLY = r"(?P<partly>(?:partial(?:ly)?|partly|in part) )?"
_KEY = re.compile(_PARTLY + rf"(?:{_VERB})", re.I)
_SELF = r"this (?:adr|decision|record|document|proposal|rfc|page|note|one)(?: record)?"
_SUBJECT = (
    rf"(?P<subject>\b(?:{_SELF}|this) (?:(?:is|was|has|been|now|will|also|hereby|fully|since|therefore|formally) )*"
    r"(?:(?:amends|extends|refines|revises|updates) [^.;,]{1,80}? and )?)"
)
_ANYWHERE = re.compile(rf"\b{_PARTLY}(?:{_VERB})", re.I)
_OPENING = re.compile(
    rf"(?:^\W*(?:(?:note|update|warning|important|status)\W+)?|{_SUBJECT}){_PARTLY}(?:{_VERB})", re.I | re.M
)
_BY_THIS = re.compile(rf"\b(?:super[sc]ee?ded|replaced|obsoleted) by (?:{_SELF}|this)(?=\s*(?:$|[.,;:)]))", re.I)
_DENIED = re.compile(
    r"(\b(not|never|nor|neither|no longer|without|be|which|that|previously|formerly|may|might|could|would)|n['’]t)"
    r" (yet |been |fully )?$",
    re.I,
)
_SUPPOSED = re.compile(
    r"\b(if|once|when|unless|until|whether)\b(?! (\w+ ){0,3}(accepted|approved|adopted|merged)\b)"
    r"|(?<!note )(?<!means )\bthat $",
    re.I,
)
# Between two names of one list: separators, after a title that is set off.
_AND = re.compile(r"\s*(?:\([^()]*\)|\"[^\"]*\")?(?:[\s,&+/*_`]|and\b|by\b)*", re.I)
_RANGE = re.compile(
    r"(?<![\w/(.-])((?:ADR[- ]?)?)(0\d{2,4})(?:-| ?(?:–|\.\.|through|to) ?)(?:ADR[- ]?)?(0\d{2,4})(?![\w-]|\.\w)"
)
_ABOUT_LINKS = re.compile(r"status|link|relat|reference|see-also|more-info|super[sc]e|deprecat|notice|meta|histor")
_UNMISTAKABLE = re.compile(r"super[sc]e|obsolete|deprecate|replaced by|\bthis ", re.I)
# After a bare "superseded", any word but these is a noun that it describes: "superseded naming (see ADR-7)".
_DESCRIBES = re.compile(
    r" +(?!(?:after|and|as|at|because|due|following|from|on|per|see|since|through|via|when)\b)[^\W\d]", re.I
)
_RECORDS_LABEL = re.compile(r" (?:adr|decision|record)s?: *$| the ", re.I)
_LONGEST = 4000
_WIDEST_RANGE = 50


class Statement(NamedTuple):
    """`firm` is for a field, where whatever is named is meant as a record; prose may name anything.

    `tail` is what follows the name, which can be judged only once the named record's title is known.
    `is_aside` is for words that may go on describing another record: "Extended by A, which adds X. Superseded by B."
    """

    kind: str
    limit: Limit
    reference: Reference
    line: int | None
    firm: bool
    tail: str = ""
    is_aside: bool = False


def statements(document: Document) -> Iterator[Statement]:
    reader = _Reader(document)
    for remark in re.findall(r"[(\[]([^()\[\]]*)[)\]]", document.title):
        yield from reader.text(remark, None, firm=False)
    for field in document.fields:
        if verb := _KEY.fullmatch(field.key.replace("-", " ")):
            if reader.is_record or field.line is None or _UNMISTAKABLE.search(verb[0]) or _kind(verb) == "depends-on":
                yield from reader.field(field, verb)
        elif field.key in ("status", "state"):
            for line in _unwrapped(text_of(field.value)).split("\n"):
                yield from reader.text(line, field.line, firm=True)
    yield from reader.prose()


def _kind(verb: re.Match[str]) -> str:
    return next(kind for kind in _VERBS if verb[kind]).replace("_", "-")


def _unwrapped(text: str) -> str:
    """A wrapped line opens no statement of its own."""
    return re.sub(r"\n(?=[a-z(]|\[(?![ x]\]))", " ", text)


def _spelled_out(found: re.Match[str]) -> str:
    numbers = range(int(found[2]), int(found[3]) + 1)
    if not 1 < len(numbers) <= _WIDEST_RANGE:
        return found[0]
    return ", ".join(f"{found[1]}{number:04}" for number in numbers)


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.definitions = definitions_in(document)
        self.number = own_number(document)
        # In a mere note, "Replaced with [[Chain]]" is about a bicycle.
        self.is_record = bool(self.number or document.find("status", "state") or document.section("decision.*"))

    def prose(self) -> Iterator[Statement]:
        top = min((section.heading.level for section in self.document.sections), default=0)
        sections = {id(section.heading): section for section in self.document.sections}
        under: list[tuple[str, int, list[Block]]] = [("status", top, [])]
        for block in self.document.blocks:
            if section := sections.get(id(block)):
                under.append((section.name, block.level, []))
            else:
                under[-1][2].append(block)
        for name, level, blocks in under:
            # What is said of an option that was only weighed is not said of the record.
            if not re.search("option|alternative|pros-and-cons|example", name):
                links = bool(_ABOUT_LINKS.search(name))
                yield from self._blocks(blocks, links, local=level > top and not links)

    def _blocks(self, blocks: list[Block], links: bool, local: bool) -> Iterator[Statement]:
        """With `local`, a bare "Superseded by" is about the subsection or the point at which it stands."""
        label = None
        for block in blocks:
            if block.kind == "paragraph":
                struck = "~~" in block.text and not links
                yield from self.text(_unwrapped(block.text), block.start + 1, False, local or struck)
                label = _KEY.fullmatch(block.text.rpartition("\n")[2].strip("*_: "))
                continue
            if label and block.kind in ("list", "steps"):
                for point in (item.children[0] for item in block.children if item.children):
                    yield from self.text(f"{label[0]} {_unwrapped(point.text)}", point.start + 1, False, local)
            elif block.kind == "item" and block.children and self._opens_with_name(block.children[0].text):
                # The points below another record's name are about that record.
                yield from self._blocks(block.children[:1], links, local)
            else:
                yield from self._blocks(block.children, links, local or (block.kind == "item" and not links))
            label = None

    def _opens_with_name(self, text: str) -> bool:
        found = references_in(text[:300], self.definitions)
        return bool(found and found[0].explicit and not re.search(r"\w", text[: found[0].start]))

    def field(self, field: Field, verb: re.Match[str]) -> Iterator[Statement]:
        whole = text_of(field.value)
        if is_empty(whole) or re.match(r"\W*(n/a|none|nothing|false)\b", whole, re.I):
            return
        for part in list_of(field.value) if isinstance(field.value, list) else whole.split("\n"):
            found = list(self.text(f"{verb[0]} {part}", field.line, firm=True, by_name=False))
            # With no link and no number, the field holds titles, and a title may hold a comma.
            if not found and not is_empty(part):
                limit = Limit.STATED if verb["partly"] or PARTIAL.search(part) else Limit.NONE
                found = [Statement(_kind(verb), limit, Reference(name), field.line, True) for name in list_of(part)]
            yield from found

    def text(
        self, text: str, line: int | None, firm: bool, local: bool = False, by_name: bool = True
    ) -> Iterator[Statement]:
        text = re.sub(r"\*\*|__|~~.*?~~", "", text[:_LONGEST])
        if not _ANYWHERE.search(text):
            return
        text = _RANGE.sub(_spelled_out, text)
        everything = references_in(text, self.definitions)
        yield from self._said_backwards(text, everything, line)
        matches = (_ANYWHERE if firm else _OPENING).finditer(text)
        verbs = [verb for verb in matches if not any(r.start < verb.end() <= r.end for r in everything)]
        for verb, following in zip(verbs, [*verbs[1:], None], strict=False):
            kind, subject = _kind(verb), verb.groupdict().get("subject")
            rest = text[verb.end() : following.start() if following else None].split("\n")[0]
            lead = self._lead(text[: verb.start()], firm, bool(subject))
            if verb is not verbs[0] and _is_remark(text[: verb.start()], everything, in_status=by_name):
                continue
            if lead is None or (kind == "superseded-by" and re.match(r"\W*this\b", rest, re.I)):
                continue
            found = references_in(rest, self.definitions)
            # A bare number counts only straight after the verb: "superseded by 12", never "superseded in 2021".
            bare = firm and not verb[0].lower().endswith(" in")
            first = next((r for r in found if r.explicit or (bare and not re.search(r"\w", rest[: r.start]))), None)
            if not first:
                if by_name and firm and verb[0].lower().endswith(" by") and not is_empty(rest):
                    limit = narrowed_before(kind, lead, verb[0], "")
                    yield Statement(kind, limit, Reference(rest.strip(" .:")), line, firm)
                continue
            gap = rest[: first.start]
            if verb[0].lower().endswith("ded") and _RECORDS_LABEL.match(gap):
                kind = "supersedes"  # The past tense, or a list of what this record has superseded.
            elif verb[0].lower().endswith("ded") and _DESCRIBES.match(gap) and says_more(gap.split()[0]):
                kind = "related"
            loose = kind == "depends-on" or len(gap) > 60 or not (self.is_record or _UNMISTAKABLE.search(verb[0]))
            if not firm and (loose or (local and kind == "superseded-by" and not subject)):
                kind = "related"
            limit = max(narrowed_before(kind, lead, verb[0], gap), Limit(bool(subject and lead)))
            named = _listed(rest, found[found.index(first) :])
            if kind == "superseded-by" and re.match(r" for\b", rest[named[-1].end :]):
                # "By A for reads and by B for writes" names two successors.
                later = (r for r in found if r.start > named[-1].end and r.explicit)
                named += [r for r in later if re.search(r"(,|\band)( by)? $", rest[: r.start])]
            tail = _tail(rest, named, found)
            is_aside = kind == "superseded-by" and not subject and _describes_another(text[: verb.start()])
            for reference, after in zip(named, [*named[1:], None], strict=True):
                own = _outside(rest[reference.end : after.start]) if after else ""
                own = "" if re.fullmatch(r"(\W|and\b|by\b)*", own) else own
                yield Statement(kind, limit, reference, line, firm, own + tail, is_aside)

    def _lead(self, before: str, firm: bool, has_subject: bool) -> str | None:
        """The words that say what the verb is about, or None if it is denied, supposed or about another record."""
        if not firm and not has_subject:
            return ""
        clause = re.split(r"[.;,(:—–]| - ", _outside(before)[-80:])[-1]
        if has_subject:
            if _SUPPOSED.search(re.split(r"[.;:!?]\s", before)[-1]):
                return None
            return clause if re.search(r"\b(of|from|in) $", clause) else ""
        last = next(iter(references_in(before)[-1:]), None)
        if last and last.explicit and re.fullmatch(r"( (is|was|has|been))* ", before[last.end :]):
            opens = not re.search(r"\w", re.split(r"[.;,(:]", before[: last.start])[-1])
            numbered = number_of(last.label)
            if opens and not (numbered and self.number and numbered[1] == self.number[1]):
                return None
        return None if _DENIED.search(clause) else clause

    def _said_backwards(self, text: str, found: list[Reference], line: int | None) -> Iterator[Statement]:
        """As in "ADR-4 is superseded by this decision"."""
        for verb in _BY_THIS.finditer(text):
            named = next((r for r in reversed(found) if r.explicit and r.end <= verb.start()), None)
            if named and len(between := text[named.end : verb.start()]) < 60 and not re.search(r"\. |\n", between):
                before = _outside(re.split(r"[.;:]\s|\n", text[: named.start])[-1])
                limit = narrowed_before("supersedes", "", verb[0], f"{before} {between}")
                yield Statement("supersedes", limit, named, line, False, text[verb.end() :])


def _is_remark(before: str, found: list[Reference], in_status: bool) -> bool:
    """Whether what comes next is about the record just named, as in "Related: ADR-4 (superseded by ADR-6)"."""
    last = next((r for r in reversed(found) if r.explicit and r.end <= len(before)), None)
    opener = r"\(" if in_status else r"(\(|[—–:] |- )"
    return bool(last and re.fullmatch(rf"[^.;,()]*{opener}[^.;()]*", before[last.end :]))


def _describes_another(before: str) -> bool:
    """Whether a paragraph opens with a related record and goes on to say what that one does."""
    verb = _OPENING.match(before)
    named = references_in(before) if verb and verb["related"] else []
    return bool(named and re.match(r",? which\b", before[named[0].end :]))


def _listed(text: str, found: list[Reference]) -> list[Reference]:
    """The first name and those listed with it: in "by A and B, see also C", A and B."""
    named = found[:1]
    for reference in found[1:]:
        gap = text[named[-1].end : reference.start]
        if gap.count("(") > gap.count(")"):
            continue
        if not _AND.fullmatch(gap) and not (re.fullmatch(r"[:. -][^,;.]*(,| and) ", gap) and reference.explicit):
            break
        named.append(reference)
    return named


def _tail(text: str, named: list[Reference], found: list[Reference]) -> str:
    """What follows the names, up to the clause that turns to another record."""
    start, end = named[-1].end, len(text)
    ours = {number[1] for reference in named if (number := number_of(reference.label))}
    for other in found:
        number = number_of(other.label)
        joints = list(re.finditer(r"[,;.] | and (?=the )", text[start : other.start]))
        if joints and other.explicit and number and number[1] not in ours:
            end = start + joints[-1].start()
            break
    return _outside(text[start:end])


def _outside(text: str) -> str:
    """The text around its links, whose titles may hold any word."""
    for reference in reversed(references_in(text)):
        text = text[: reference.start] + text[reference.end :]
    return text
