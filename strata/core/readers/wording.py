"""A rule's claim, topics and category, from its words and the headings above it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from strata.core.readers.blocks import Block
from strata.core.readers.endings import ends_section
from strata.core.readers.inline import plain
from strata.core.readers.prose import clip, joined, telling, word_set, words
from strata.core.readers.topics import GENERIC, topics_in

# The info string given to the YAML between `<rule>` tags.
CURSOR_RULE = "yaml rule"
_VERBS = """
    apply bump deploy explain fix indent lint log pin push rebase rename review sign skip squash tag
    add always ask avoid be catch check commit create define delete do document don['’]t dont ensure favou?r focus
    follow handle implement import include install keep leverage limit make mock name never no only pass place
    prefer put read remove return run set split store test treat try update use utili[sz]e validate verify wrap
    write when before if
"""
_DIRECTIVE = re.compile(rf"\W*(?:{'|'.join(_VERBS.split())})\b(?![\w-]*:)\s", re.I)
_MODAL = re.compile(
    r"\b(?:must|should|shall|never|always|do not|don['’]t|prefer\w*|avoid|forbidden|required|ask|use)\b", re.I
)
_NEGATIVE = re.compile(
    r"\b(?:not|don['’]?ts?|never|avoid|forbidden|bad|wrong|anti|no|prohibited|banned|deprecated)\b|❌|🚫", re.I
)
_LEANS_BACK = re.compile(
    r"(?:(?:this|that|these|those) (?:is|are|was|will|would|can|also|way|\w+[^\Ws]s(?! (?:is|are|must|should)\b))"
    r"|it|they|otherwise|instead(?! of)|then|however|but|for example|e\.g|in particular|because"
    r"|the (?:former|latter|above))\b"
    r"|(?:why|reason|rationale|exceptions?|examples?|how to apply|fix|solution|workaround)\s*:",
    re.I,
)
_BOILERPLATE = re.compile(
    r"this (?:file|document) (?:provides|contains|gives|offers) (?:guidance|instructions|context|guidelines) "
    r"(?:to|for) (?:[^.]|\.\w)*\b(?:claude|agents?|assistants?|codex|gemini|copilot|ai)\b(?:[^.]|\.\w)*\.?",
    re.I,
)
_EXAMPLE = word_set("""
    bad correct good incorrect right wrong before after output usage
""")
# Headings and introducing words under which a bare point means its opposite.
_FORBIDS = re.compile(
    r"^\W*(?:(?:hard|strictly|common|known) )?(?:don['’]?ts?|do not|never|bad|wrong|incorrect|not allowed|out of scope"
    r"|non-goals|禁止\w*|不要|금지\w*)\W*(?:$|\(|(?:do|examples?|patterns?|practices?|list|ever)\b)"
    r"|\b(?:to avoid|not to \w+|forbidden|prohibited|banned|disallowed|anti-?patterns?|red flags|mistakes|deprecated)\b"
    r"|^\W*avoid\W*(?:$|these|the following)|^[❌🚫⛔]",
    re.I,
)
# Introducing words that each point completes: "Every handler must:", "Skip the cache when:".
_UNFINISHED = re.compile(
    r"\b(?:must|should|shall|may|can|cannot|will|not|never|to|if|when|unless|only|for|with|without|from|by|via|in|on"
    r"|is|are|be|use|uses|requires?|needs?|includes?|contains?|have|avoid|prefer)$"
    r"|\b(?:never|do not|don['’]t|must not|should not|avoid)\b"
    r"[^.,;—]*\b(?:these|following|this|below)\b|\b(?:never|do not|don['’]t)(?: \w+){0,2}$",
    re.I,
)
_DENIES_ITSELF = re.compile(
    r"\W*(?:never|do not|don['’]t|no|avoid)\b|.{0,60}\b(?:must|should|may) (?:not|never)\b", re.I
)
_WARNS = re.compile(
    r"\b(?:instead|replaced|in favou?r of|deprecated|removed|no longer|do not use|don['’]t use)\b|→|->|[—–:(-] ?use\b",
    re.I,
)
# The lines with which an example begins before it shows anything: imports, comments, names in a list.
_PREAMBLE = re.compile(r"(?:import|from|using|use|package|require)\b|#|//|/?\*|\w+,?$")
_CONTEXT = 130
_TYPOGRAPHY = str.maketrans("’‘“”", "''\"\"", "`")


@dataclass
class Rule:
    """`text` is the rule as one plain line and `source` as it was written; `leads` are the words that introduce it."""

    text: str
    source: str
    line: int
    headings: tuple[str, ...]
    leads: tuple[str, ...]
    title: str
    kind: str = "text"
    exhibits: bool = False
    end_line: int = 0
    # The heading or banner that says that the rule's section has ended, and its line.
    ending: tuple[str, int] | None = None
    is_dead: bool = False
    # For the first of several points that were written as one item or one numbered list, the text of them all.
    whole: str = ""

    def extend(self, text: str, source: str, end_line: int) -> None:
        self.end_line = end_line
        if text:
            self.text += (" " if self.text[-1:] in ".!?:;" else ": " if text[0] == "`" else ". ") + text
        self.source += f"\n\n{source}"

    @property
    def _labels(self) -> list[str]:
        """The nearest heading that names a subject, its parent where it needs one, and the introducing words."""
        headings = [name for name in map(_trimmed, self.headings) if name and not _names_nothing(name)]
        leads = [name for name in map(_trimmed, self.leads) if name and not _names_nothing(name)]
        chosen = headings[-1:]
        if chosen and (len(chosen[0].split()) <= 2 or _NEGATIVE.search(" ".join(headings[-2:-1]))):
            chosen = headings[-2:]
        title = re.split(r"\s[-–—|]\s|: ", _trimmed(self.title))[0]
        if not chosen and not leads and self.headings and (self.kind != "text" or self.text.startswith("`")):
            # Bare commands and paths need some words, however general.
            chosen = [_trimmed(self.headings[-1])]
        elif not chosen and not _names_nothing(title) and len(title.split()) <= 5:
            chosen = [title]
        return [*filter(None, chosen), *leads]

    @property
    def _opening(self) -> str:
        """The one label that belongs to the statement: without it the rule says the opposite, or nothing."""
        labels = self._labels
        lead = labels[-1] if labels and self.leads and labels[-1] == _trimmed(self.leads[-1]) else ""
        denies = bool(_DENIES_ITSELF.match(self.text))
        if _UNFINISHED.search(lead) and not (denies and _NEGATIVE.search(lead)):
            return lead
        forbidding = [label for label in labels[-2:] if _FORBIDS.search(label)]
        # A dead rule must read as it did while it held, and not as "Deprecated: ...".
        forbidding = [label for label in forbidding if not (self.is_dead and ends_section(label))]
        if forbidding and not denies:
            return forbidding[-1]
        is_name = len(self.text.split()) <= 2 and self.text.isascii() and not re.search(r"[`:]", self.text)
        lacks_object = len(self.text.split()) <= 5 and re.match(r"\w+ (it|them)\b", self.text)
        is_sentence = self.kind == "text" and not lacks_object and (not is_name or is_directive(self.text))
        return labels[-1] if labels and not is_sentence else ""

    @property
    def context(self) -> str:
        """What the rule is about, in the words that stand above it."""
        opening = self._opening
        parts = [label for label in self._labels if label != opening]
        while len(parts) > 1 and len(" / ".join(parts)) > _CONTEXT and not _NEGATIVE.search(parts[0]):
            del parts[0]
        context = clip(" / ".join(parts), _CONTEXT + 30)
        # "Type hints" adds nothing to "Type hints are required".
        return "" if self.text.casefold().startswith(context.casefold()) else context

    @property
    def claim(self) -> str:
        opening = clip(self._opening, _CONTEXT)
        return clip(f"{opening}: " * bool(opening) + self.text.rstrip(":"))

    @property
    def body(self) -> str:
        """The rule as it was written, unless the claim and the context already hold all of it."""
        claim, context = self.claim, self.context
        unsaid = [x for x in self.leads if _trimmed(x) not in f"{context}\n{claim}" and not _names_nothing(x)]
        linked = re.search(r"\]\(|\]\[|\[\[|</\w|<img", self.source)
        if unsaid or self.exhibits or linked or self.text.rstrip(":") not in claim:
            return "\n\n".join([*unsaid, self.source])
        return ""

    @property
    def essence(self) -> str:
        """The same under a renamed heading, but not after a move from "Do" to "Don't"."""
        against = bool(_NEGATIVE.search(" ".join((*self.headings[-2:], *self.leads))))
        return f"{'not ' * against}{self.text.casefold().rstrip('.;:, ')}".translate(_TYPOGRAPHY)

    @property
    def topics(self) -> list[str]:
        return topics_in(self.headings) or topics_in([self.title])

    @property
    def own_category(self) -> str:
        """Whatever heading it stands under, so that an ID made from it survives a move."""
        if self.kind == "steps":
            return "procedure"
        return "convention" if is_directive(self.text) or _MODAL.search(self.text) else "context"

    @property
    def category(self) -> str:
        if self.kind == "steps":
            return "procedure"
        about = " ".join((*self.headings[-1:], *self.leads))
        if re.search(r"known (issue|bug|problem)|gotcha|pitfall|caveat", about, re.I):
            return "risk"
        ruling = re.search(
            r"convention|style|rule|guideline|standard|preference|requirement|quality|principle", about, re.I
        )
        return "convention" if ruling or _MODAL.search(about) else self.own_category


def _trimmed(heading: str) -> str:
    return re.sub(r"^(?:\d+(?:\.\d+)*[a-z]?[.)]\s+|\d+(?:\.\d+)+\s+|(?![❌🚫])[^\w`.@\"(\[]+\s)+", "", heading).rstrip(
        " :：."
    )


def _names_nothing(text: str) -> bool:
    return set(words(text)) <= GENERIC and not _NEGATIVE.search(text)


def is_generic(text: str) -> bool:
    """Whether it is a caption such as "Example:" or "Bad:", which belongs to the rule above."""
    return set(words(text)) <= GENERIC | _EXAMPLE


def is_directive(text: str) -> bool:
    return bool(_DIRECTIVE.match(text))


def warns(text: str) -> bool:
    """Whether a point speaks of something that has ended, and so holds today."""
    return bool(_DENIES_ITSELF.match(text) or _WARNS.search(text))


def is_label(text: str) -> bool:
    """A few words that head something and state nothing."""
    short = len(text.split()) <= 6 and len(text) <= (60 if text.isascii() else 30)
    states = re.search(r"[.!?。]$|[.!?:] ", text) or re.match(
        r"\W*(never|always|do not|don['’]t|use|prefer|avoid) \w", text, re.I
    )
    return short and not states


def is_boilerplate(text: str) -> bool:
    return bool(len(text) < 250 and _BOILERPLATE.fullmatch(text))


def leans_back(text: str) -> bool:
    return bool(_LEANS_BACK.match(text)) and not re.match(r"it(?:['’]s| is) \w+ (?:to|that)\b", text, re.I)


def summary_of(block: Block, rule: str = "") -> str:
    """A table or a code block as one line. Under a `rule`, code is given only if it is commands or very short."""
    if block.kind == "table":
        head, *rows = [[plain(cell) for cell in row] for row in block.rows]
        if len(head) == 2 and rows and _NEGATIVE.search(" ".join(head)):
            # Under "Do" and "Don't", a cell without its column's name says the opposite.
            return joined([", ".join(f"{n}: {c}" for n, c in zip(head, row, strict=False) if c) for row in rows])
        if len(head) > 2:
            rows = [
                [row[0], *(f"{n} {c}".strip() for n, c in zip(head[1:], row[1:], strict=False) if c)] for row in rows
            ]
        return joined([f"{row[0]} = {', '.join(row[1:])}".strip(" =") for row in rows] or head)
    if block.info == CURSOR_RULE and (said := _messages(block.text)):
        return said
    spaced = [line.strip().replace("`", "'") for line in block.text.replace("\\\n", " ").split("\n")]
    lines = [line for line in spaced if line]
    shell = block.info in ("", "sh", "bash", "shell", "console", "zsh", "powershell", "text", "txt")
    if not shell and len(lines) > 2:
        if rule:
            return "see the example." if rule.endswith(":") else ""
        opening = next((line for line in lines if len(line) > 3 and not _PREAMBLE.match(line)), lines[0])
        return f"`{' '.join(opening.split())[:160]}` (see the {block.info.split()[0]} example)"
    parts, remark = [], ""
    for line in spaced:
        if not line or line.startswith("#"):
            remark = line.lstrip("# ")
            continue
        command, _, beside = re.sub(r"\s+", " ", line.removeprefix("$ ").lstrip("│├└─ ")).partition(" # ")
        remark = beside or remark
        if re.search(r"\w", command):
            says = remark and not telling(remark) <= telling(command)
            parts.append((f"`{command}`", f" ({remark})" if says else ""))
        # A warning above a group of commands is about each of them.
        remark = remark if not beside and _NEGATIVE.search(remark) else ""
    explained = joined([command + remark for command, remark in parts])
    # A command that is listed in order to warn against it must never stand without its warning.
    has_warning = any(_NEGATIVE.search(remark) for _, remark in parts)
    return (
        explained if len(explained) <= 220 or has_warning else joined([command for command, _ in parts])
    ) or " ".join(lines)


def _messages(rule: str) -> str:
    """What a Cursor rule in YAML says in words: its description, else the first line of each message."""
    for key in ("description", "message"):
        found = re.findall(rf"^[ -]*{key}: *(?:[|>]-?\s+)?(\S.*)", rule, re.M)
        if found:
            return joined([plain(text).strip("\"'") for text in found])
    return ""
