"""Finding the anchors in a statement's text. This looks at no code: whether they ever held is asked elsewhere."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from strata.core.anchors.cues import Stance, is_quiet
from strata.core.anchors.model import Anchor, Mention, Statement
from strata.core.anchors.passages import CODE_SPAN, Passage, passages, without_spans
from strata.core.anchors.patterns import pattern
from strata.core.anchors.shapes import is_package_name, name_anchors, path_anchor
from strata.core.anchors.shell import SCRIPT_RUNNERS, command_anchors
from strata.core.anchors.stated_values import Found, stated_values
from strata.core.anchors.words import SMALL_WORDS, is_distinctive, is_everyday, word_set

_SHELLS = word_set("sh bash shell zsh console fish text txt powershell shell-session env dotenv") | {""}
_LINK = pattern(r"\]\(<?([^()\s#?>]*)[^()]*\)")
_URL = pattern(r"\b[a-z]+://\S+")
_BRANCH = pattern(r"([│|\s]*)[├└+`|][─-]+\s*(\S+)")
_PLACED = pattern(r"([^\s:#]+)(?:::?|#)([^\W\d].*)", re.S)
_GIVEN = pattern(r"""([A-Za-z_][\w.]*)(?: ?= ?|: )(?:[^\s=]+|"[^"]*")""")
_PLACE_AFTER = pattern(r"[*\s]*(?:\w+\s+){0,2}?(?:\(|\(?(?:in|from|at)\s+)\[?")
_PLACE_BEFORE = pattern(r"\s+(?:defines|exports|declares|has|holds|sets|contains)\s+(?:the\s+)?")
_BARE_TOKEN = pattern(r"[\w@./*-]*[\w/](?:\(\))?")
_BARE_NAME = pattern(r"_*[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+(?:\(\))?|[\w.]+\(\)|[A-Z]?[a-z]+(?:[A-Z][a-z]+)+")
_BARE_COMMAND = pattern(rf"\b(?:(?:{'|'.join(SCRIPT_RUNNERS)}) run|(?<=[Rr]un )(?:make|just|poe)) [\w:-]*\w")
_TOOL_CUE = pattern(r"\b(?:with|using|use[sd]?|via|by|on|requires?|needs?|runs?|is|are)\s+|[:(+]\s*", re.I)
_TOOL_SUBJECT = pattern(r"\**(?:\s*$|\s*[(:—–,+]|\s+(?:-|for|as|is|v?\d))")
_USES = pattern(r"\b(?:using|use[sd]?|via)\s+$", re.I)
_ABOUT_TOOLS = pattern(
    r"\b(?:lint|format|framework|librar|packag|crate|dependenc|tool|bundl|cli\b|http|pars(?:er|ing))", re.I
)
_DERIVED_WORD = pattern(r"[A-Za-z]{3,}(?:ing|ed|[st]ions?|ments?|ness|ity|age|[ae]nce)")
_MAX_MENTIONS = 400


def mentions(statement: Statement, *, only_asserted: bool = False) -> list[Mention]:
    """Each anchor once, at the first place that asserts it."""
    found: dict[Anchor, Mention] = {}
    layout = _Layout()
    for passage in passages(statement.text, statement.line, statement.headings):
        if only_asserted and (passage.language not in (None, *_SHELLS) or is_quiet(passage, statement.is_decision)):
            continue
        stance: Stance | None = None
        for each in _in_prose(passage) if passage.language is None else _in_code(passage, layout):
            known = found.get(each.anchor)
            if (known and known.asserted) or len(found) >= _MAX_MENTIONS:
                continue
            stance = stance or Stance(passage, statement.is_decision)
            # Whatever a rule says of it, a link is there to be followed. A decision record may link to what it ends.
            is_pointer = each.is_link and not statement.is_decision and not is_quiet(passage, False)
            asserted = each.firm and statement.factual and (is_pointer or stance.asserts(each.start, each.end))
            if asserted or not (known or only_asserted):
                line = passage.line + passage.text.count("\n", 0, each.start)
                found[each.anchor] = Mention(each.anchor, passage.text, line, asserted)
    return list(found.values())


def span_anchors(text: str) -> Iterator[Anchor]:
    """The anchors in the text of one code span."""
    text = " ".join(text.split())
    placed = _PLACED.fullmatch(text)
    if path := path_anchor(text):
        yield path
        if text.startswith("@") or re.match(r"[a-z]+\.[a-z]+/", text):
            yield Anchor("dependency", text)
    elif placed and (path := path_anchor(placed[1])):
        yield path
        yield from name_anchors(placed[2], path.text)
    elif names := list(name_anchors(text)):
        yield from names
        if is_package_name(text):
            yield Anchor("dependency", text)
    elif (given := _GIVEN.fullmatch(text)) and is_distinctive(given[1]):
        yield from name_anchors(given[1])
    elif " " in text:
        yield from command_anchors(text)


def _in_prose(passage: Passage) -> Iterator[Found]:
    text = passage.text
    spans = list(CODE_SPAN.finditer(text))
    for index, span in enumerate(spans):
        place = _place(text, spans, index)
        for anchor in span_anchors(span[2]):
            # Written as code, a word with a capital is a type, unless the sentence is about tools.
            if anchor.kind == "dependency" and re.fullmatch("[A-Z][a-z]+", span[2]) and not _ABOUT_TOOLS.search(text):
                continue
            yield Found(anchor, span.start(), span.end())
            if place and anchor.kind == "name" and not anchor.place and not re.search(r"\(\w", anchor.text):
                yield Found(anchor._replace(place=place), span.start(), span.end())
    masked = _URL.sub(lambda url: "§" * len(url[0]), without_spans(text))
    for link in _LINK.finditer(masked):
        if path := path_anchor(unquote(link[1]), exact=True):
            yield Found(path, link.start(), link.end(), is_link=True)
    masked = _LINK.sub(lambda link: "]" + "§" * (len(link[0]) - 1), masked)
    yield from _bare_words(masked)
    yield from stated_values(passage, masked, spans)


def _place(text: str, spans: list[re.Match[str]], index: int) -> str:
    """The file in "`X` in `file`", "`X` (`file`)" or "`file` defines `X`"."""
    span = spans[index]
    for other in spans[index + 1 : index + 2]:
        if _PLACE_AFTER.fullmatch(text, span.end(), other.start()) and (path := path_anchor(other[2])):
            return path.text
    for other in spans[max(index - 1, 0) : index]:
        if _PLACE_BEFORE.fullmatch(text, other.end(), span.start()) and (path := path_anchor(other[2])):
            return path.text
    return ""


def _bare_words(masked: str) -> Iterator[Found]:
    """People leave out the backticks, above all in a claim that is typed in a shell."""
    for command in _BARE_COMMAND.finditer(masked):
        yield from (Found(anchor, *command.span()) for anchor in command_anchors(command[0]))
    listing, is_first = False, True
    cued = {cue.end() for cue in _TOOL_CUE.finditer(masked)}
    for token in _BARE_TOKEN.finditer(masked):
        word, (start, end), begins, is_first = token[0].strip("*"), token.span(), is_first, False
        if word.lower() in SMALL_WORDS:
            listing = listing and word in ("and", "or")
            continue
        if masked[start - 1 : start] in ("~", "$", ">", "}", "§"):
            continue
        if not (word.isalpha() and word[1:].islower()):
            path = path_anchor(word) if "." in word or "/" in word else None
            if path and ("." in word or word.endswith("/") or word.count("/") > 1 or word.islower()):
                yield Found(path, start, end)
            elif _BARE_NAME.fullmatch(word):
                yield from (Found(anchor, start, end) for anchor in name_anchors(word))
        if begins:
            listing = _TOOL_SUBJECT.match(masked, end) is not None
        elif start in cued or word[:1].isupper():
            listing = True
        elif listing:
            listing = not masked[start - 2 : start - 1].isalpha() or masked.endswith((" and ", " or "), 0, start)
        if listing and is_package_name(word) and not _is_plain_english(word, begins, masked, start):
            yield Found(Anchor("dependency", word), start, end)


def _is_plain_english(word: str, begins: bool, masked: str, start: int) -> bool:
    """Nearly every word is also some package's name. It means the package only where the sentence shows that."""
    if not (word.isalpha() and word[begins:].islower()):
        return False
    if re.search(r"(?:[aeu]l|nt|[^s]s|ss|[^l]e|ct|ed|ng|ck)ly$", word):
        return True
    is_ordinary = _DERIVED_WORD.fullmatch(word) or (is_everyday(word) and not _USES.search(masked, 0, start))
    return bool(is_ordinary) and not _ABOUT_TOOLS.search(masked)


class _Layout:
    """The folders above the present line of a drawn tree of files."""

    def __init__(self) -> None:
        self._above: list[tuple[int, str]] = []

    @property
    def root(self) -> str:
        """The drawing's top line, if the last path is under one."""
        return self._above[0][1] if len(self._above) > 1 and not self._above[0][0] else ""

    def path(self, line: str) -> str | None:
        branch = _BRANCH.match(line)
        listed = re.fullmatch(r"(\s*)(\S+)(?:\s+(?:#|//|—|–|←|<-|- |\s\S).*|\s*)", line)
        found = branch or listed
        if not found or not (branch or found[2].endswith("/") or (self._above and found[1])):
            self._above = []
            return None
        depth, name = found.start(2), found[2]
        self._above = [each for each in self._above if each[0] < depth]
        # The top line of a drawing is often the checkout's own folder, which is no part of any path.
        path = "/".join([*(folder for at, folder in self._above if at), name])
        self._above.append((depth, name.rstrip("/")))
        return path


def _in_code(passage: Passage, layout: _Layout) -> Iterator[Found]:
    line = passage.text
    if passage.language not in _SHELLS:
        # Code in another language illustrates. Its names tie the statement to files, and assert nothing.
        names = (word[0] for word in _BARE_TOKEN.finditer(line) if _BARE_NAME.fullmatch(word[0]))
        yield from (Found(anchor, 0, 0, firm=False) for name in names for anchor in name_anchors(name))
    elif drawn := layout.path(line):
        if path := path_anchor(drawn):
            yield Found(path._replace(place=layout.root), 0, 0)
    else:
        yield from (Found(anchor, 0, 0) for anchor in command_anchors(line))
        _, mark, comment = line.partition(" # ")
        if mark:
            remark = Passage(comment, passage.line, passage.headings)
            stance = Stance(remark, is_decision=False)
            yield from (
                each._replace(firm=each.firm and stance.asserts(each.start, each.end)) for each in _in_prose(remark)
            )
