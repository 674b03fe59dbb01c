"""What records say of each other, and what follows for their statuses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from strata.exchange.importing.blocks import descend
from strata.exchange.importing.documents import Document, Field, own_blocks
from strata.exchange.importing.harvest import Harvest, Item
from strata.exchange.importing.headers import list_of, text_of
from strata.exchange.importing.prose import plain, word_set, words
from strata.exchange.importing.references import Catalogue, Reference, definitions_in, references_in
from strata.exchange.importing.vocabulary import PARTIAL, is_empty
from strata.model.entry import DEAD_STATUSES

_VERBS = {
    "superseded_by": r"(?:super[sc]ee?ded|replaced|overridd?en|obsoleted|deprecated|succeeded|reversed|reverted"
    r"|revoked)(?: in parts?| partially| partly)?(?: on \S+)?,? (?:by|with|in favou?r of)|super[sc]ee?ded(?: in)?"
    r"|successor|replacement",
    "supersedes": r"super[sc]ee?d(?:es?|ing)(?: of)?|supersession of|replaces?|overrides|obsoletes|deprecates|reverses"
    r"|reverts|revokes",
    "depends_on": r"depends on|requires|dependencies|prerequisites?|builds (?:up)?on",
    "related": r"(?:amended|extended|refined|clarified|updated|complemented|modified|revised) by|amends|extends|refines"
    r"|clarifies|updates|complements|modifies|revises|relate[sd](?: to| adrs?| decisions?| records?)?|see also",
}
_VERB = "|".join(rf"(?P<{kind}>{verbs})\b" for kind, verbs in _VERBS.items())
_PARTLY = r"(?P<partly>(?:partial(?:ly)?|partly|in part) )?"
_KEY = re.compile(_PARTLY + rf"(?:{_VERB})", re.I)
_SUBJECT = (
    r"\bthis (?:(?:adr|decision|record|document|proposal|one)(?: record)? )?"
    r"(?:(?:is|was|has|been|now|will|also|hereby|fully|since) )*"
)
_ANYWHERE = re.compile(rf"\b{_PARTLY}(?:{_VERB})", re.I)
_OPENING = re.compile(
    rf"(?:^\W*(?:(?:note|update|warning|important|status)\W+)?|{_SUBJECT}){_PARTLY}(?:{_VERB})", re.I | re.M
)
# Between two names of one list: separators, after a title that is set off.
_AND = re.compile(r"\s*(?:\([^()]*\)|\"[^\"]*\")?(?:[\s,&+/*_`]|and\b|by\b)*", re.I)
_PIECE = re.compile(r"\b(sections?|parts?|portions?|aspects?|paragraph|clause|point|item|bullet|rule)\b|§|^['’]s", re.I)
_LIMITED = re.compile(r"\b(only|except|regarding|with (respect|regard) to|as (regards|far as))\b|^\s*for\b", re.I)
_REST = re.compile(r"\b(the rest|the remainder|otherwise (stands|remains|unchanged|in force|valid))\b", re.I)
# Words that may stand beside a verb while it is still about the whole record.
_WHOLE_RECORD = word_set("""
    accepted adopted adr and approach approved been but by choice completely decided decision decisions deprecated
    described design document draft earlier entirely from full fully has implemented in is it later made now obsolete
    of old on original our previous prior proposal proposed record rejected since status taken the then this was x
""")
_LONGEST = 4000


class Statement(NamedTuple):
    """`firm` is for a field, where whatever is named is meant as a record; prose may name anything."""

    kind: str
    partial: bool
    references: list[Reference]
    line: int | None
    firm: bool


def is_relation(key: str) -> bool:
    return bool(_KEY.fullmatch(key.replace("-", " ")))


def _kind(verb: re.Match[str]) -> str:
    return next(kind for kind in _VERBS if verb[kind]).replace("_", "-")


def statements(document: Document) -> Iterator[Statement]:
    definitions = definitions_in(document)
    for remark in re.findall(r"[(\[]([^()\[\]]*)[)\]]", document.title):
        yield from _from_text(remark, _OPENING, None, False, definitions)
    for field in document.fields:
        if verb := _KEY.fullmatch(field.key.replace("-", " ")):
            yield from _from_field(field, verb, definitions)
        elif field.key in ("status", "state"):
            for line in text_of(field.value).split("\n"):
                yield from _from_text(line, _ANYWHERE, field.line, True, definitions)
    # What is said of an option that was only weighed is not said of the record.
    weighed = {
        id(block)
        for section in document.sections
        if re.search("option|alternative|pros-and-cons|example", section.name)
        for block in own_blocks(section)
    }
    for block in descend(block for block in document.blocks if id(block) not in weighed):
        if block.kind == "paragraph":
            # A wrapped line opens no statement of its own.
            text = re.sub(r"\n(?=[a-z\[])", " ", block.text)
            yield from _from_text(text, _OPENING, block.start + 1, False, definitions)


def _from_field(field: Field, verb: re.Match[str], definitions: dict[str, str]) -> Iterator[Statement]:
    whole = text_of(field.value)
    if is_empty(whole) or re.match(r"\W*(n/a|none|nothing)\b", whole, re.I):
        return
    for part in list_of(field.value) if isinstance(field.value, list) else whole.split("\n"):
        found = list(_from_text(f"{verb[0]} {part}", _ANYWHERE, field.line, True, definitions, by_name=False))
        # With no link and no number, the field holds titles, and a title may hold a comma.
        if not found and not is_empty(part):
            names = [Reference(name) for name in list_of(part)]
            found = [Statement(_kind(verb), bool(verb["partly"] or PARTIAL.search(part)), names, field.line, True)]
        yield from found


def _from_text(
    text: str, pattern: re.Pattern[str], line: int | None, firm: bool, definitions: dict[str, str], by_name: bool = True
) -> Iterator[Statement]:
    text = re.sub(r"\*\*|__|~~.*?~~", "", text[:_LONGEST])
    if not pattern.search(text):
        return
    everything = references_in(text, definitions)
    verbs = [verb for verb in pattern.finditer(text) if not any(r.start < verb.end() <= r.end for r in everything)]
    for verb, following in zip(verbs, [*verbs[1:], None], strict=False):
        lead = re.split(r"[.;,(:—–]| - ", _outside(text[: verb.start()])[-80:])[-1] if firm else ""
        if re.search(r"(\b(not|never|be|which|that)|n't) (yet |been )?$", lead, re.I):
            continue
        kind = _kind(verb)
        rest = text[verb.end() : following.start() if following else None].split("\n")[0]
        found = references_in(rest, definitions)
        # A bare number counts only straight after the verb: "superseded by 12", never "superseded in 2021".
        bare = firm and not verb[0].lower().endswith(" in")
        first = next((r for r in found if r.explicit or (bare and not re.search(r"\w", rest[: r.start]))), None)
        if not first:
            if by_name and firm and verb[0].lower().endswith(" by") and not is_empty(rest):
                yield Statement(kind, bool(verb["partly"]), [Reference(rest.strip(" .:"))], line, firm)
            continue
        named = _listed(rest, found[found.index(first) :])
        gap, after = rest[: first.start], _outside(rest[first.end :])
        if not firm and (kind == "depends-on" or len(gap) > 60):
            kind = "related"
        aside = re.split(r"[.;] ", after)[0]
        partial: object = (
            PARTIAL.search(f"{lead} {verb[0]} {gap} {aside}") or _LIMITED.search(aside) or _REST.search(after)
        )
        if kind == "supersedes":
            # "Replaces the cache of ADR-4" is about a cache, and "supersedes ADR-4, section 2" about a section.
            partial = partial or _says_more(gap) or _PIECE.search(aside[:60])
        elif kind == "superseded-by":
            partial = partial or _PIECE.search(lead) or _says_more(lead)
        yield Statement(kind, bool(partial), named, line, firm)


def _says_more(text: str) -> bool:
    return any(word not in _WHOLE_RECORD and not word[0].isdigit() for word in words(text))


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


def _outside(text: str) -> str:
    """The text around its links, whose titles may hold any word."""
    for reference in reversed(references_in(text)):
        text = text[: reference.start] + text[reference.end :]
    return text


def relate(harvest: Harvest, records: list[tuple[Document, Item]], catalogue: Catalogue) -> None:
    """Link the items as their documents say. A partial supersession, stated on either side, is only `related`."""
    items = {item.key: item for _, item in records}
    whole: dict[tuple[str, str], None] = {}
    partial: set[tuple[str, str]] = set()
    replaced_elsewhere: dict[str, str] = {}
    for document, item in records:
        for statement in statements(document):
            for reference in statement.references:
                other = catalogue.resolve(reference, document)
                if not other:
                    if statement.firm and catalogue.by_path(reference.target, document) is not document:
                        message = f"{statement.kind}: no one record answers to '{plain(str(reference))[:100]}'"
                        harvest.note("unresolved", item.origin, message, statement.line)
                        if statement.kind == "superseded-by" and not statement.partial and reference.explicit:
                            replaced_elsewhere[item.key] = plain(reference.label or reference.target)
                    continue
                if statement.firm and reference.target and not catalogue.by_path(reference.target, document):
                    message = f"the link to {reference.target} leads to no file here; taken to mean {other.origin}"
                    harvest.note("guessed", item.origin, message, statement.line)
                if statement.kind in ("depends-on", "related"):
                    item.link(statement.kind, other.origin)
                    continue
                pair = (other.origin, item.key) if statement.kind == "supersedes" else (item.key, other.origin)
                if statement.partial:
                    partial.add(pair)
                else:
                    whole[pair] = None
                    if statement.kind == "superseded-by":
                        item.link("superseded-by", other.origin)
    for old, new in sorted(partial):
        items[old].link("related", new)
        items[new].link("related", old)
        if new in items[old].links["superseded-by"]:
            items[old].links["superseded-by"].remove(new)
    for old, new in whole:
        if (old, new) not in partial:
            items[new].link("supersedes", old)
    for old in {old for old, _ in partial} - {old for old, new in whole if (old, new) not in partial}:
        if items[old].status == "superseded" and old not in replaced_elsewhere:
            items[old].status, items[old].reason = "settled", None
    for key, name in replaced_elsewhere.items():
        if items[key].status not in DEAD_STATUSES:
            items[key].status, items[key].reason = "superseded", f"Superseded by {name}"
