"""Whether a passage asserts that what it names exists.

"Never use `fetch_all`", "we removed `legacy/`", an example, a plan and an option that lost all name things, and stay
true when those things go. In doubt, a passage asserts nothing: a false alarm costs more than a miss.
"""

from __future__ import annotations

import re
from functools import lru_cache

from strata.core.anchors.passages import Passage, without_spans
from strata.core.anchors.patterns import pattern


def _any_of(words: str) -> re.Pattern[str]:
    """Patterns with white space between them. In a pattern, `~` stands for the gap between two words."""
    choices = "|".join(words.split()).replace("~", r"[\s-]+")
    return pattern(rf"(?<![\w/.-])(?:{choices})(?![\w/])", re.I)


_QUIET_SECTION = _any_of(r"""
    alternatives? options?~considered considered~options? rejected pros cons history change~?log revisions?
    future planned roadmap todo backlog follow~?ups? next~steps open~questions non~goals out~of~scope deferred
    examples? deprecated removed removals? legacy obsolete superseded anti~?patterns? before(?=\W*$) previous(?:ly)?
    old migrat\w+~(?:plan|path|guide|steps|notes|from) don'?ts?(?=\W*$) bad wrong incorrect avoid recent~changes
""")
_QUIET_IN_DECISION = _any_of(r"""
    context(?=\W*$|\W+and) background problems? motivation drivers options?(?=\W*$|\W+\w\b) current~(?:state|\w+)
    status~quo migration rollout phases? plan evidence incidents? why affected impacted changes~(?:made|required|needed)
    (?:required|code|file)~changes files~(?:changed|modified|to~\w+) implementation~(?:steps|order|tasks|log) checklist
""")
# The whole sentence tells of the past, of a change or of a plan.
_NARRATIVE = _any_of(r"""
    was were had previously formerly originally historical(?:ly|(?=\))) used~to no~longer any~?more once~lived
    until~now removed deleted dropped retired renamed replaced superseded deprecated obsolete eliminated migrated
    moved gone go(?:es)?~away
    (?:we|i)(?:~will|['’]ll|~are~going~to|~might|~could) will~(?:be|become|go|move) planned plan(?:s|ning)?~to todo
    future eventually someday proposed? not~yet
    (?:does|do)(?:~not|n't)~exist rejected
""")
# In a decision record these words announce the change that is decided, or its effects.
_CHANGE = _any_of(r"""
    remov(?:e|es|ing|al) delet(?:e|es|ing|ion) drop(?:s|ping)? retir(?:e|es|ing) renam(?:e|es|ing) mov(?:e|es|ing)
    replac(?:e|es|ing) supersed(?:es?|ing) deprecat(?:e|es|ing) eliminat(?:e|es|ing) migrat(?:e|es|ing)
    split(?:s|ting)? extract(?:s|ed|ing)? merg(?:e|es|ing) consolidat\w+ collaps\w+
    fold(?:s|ed)? becomes? today currently existing temporar\w+ transitional will won't would could might going~to
""")
# These govern the rest of their clause.
_NEGATION = _any_of(r"""
    never not no nor neither cannot \w+n['’]t avoid(?:s|ing)? without instead~of rather~than unlike stop ban(?:ned|s)?
    forbid(?:s|den)? remov(?:e|es|ing) delet(?:e|es|ing)
    drop(?:s|ping)? replac(?:e|es|ing) renam(?:e|es|ing) (?:migrat|mov|switch)\w*~(?:away|off|from)
    e\.g\.? eg for~(?:example|instance) examples? such~as like say imagine suppose
""")
# These govern only their own phrase, which a comma ends unless a list of names goes on after it.
_QUALIFIER = _any_of("old legacy former previous prior original earlier if unless")
_PHRASE_END = pattern(r",\s+(?!and\b|or\b)(?=[a-z])")
_PREFERENCE = pattern(r"\b(?:prefer|favou?r|cho[os]+e)\w*\b.*\b(over|to)\b", re.I | re.S)
_CONDEMNED = pattern(
    r"\W*(?:\w+\W+){0,2}?(?:is|are|must|should|may)\s+(?:not|never|banned|forbidden|unused|dead|legacy|absent)\b", re.I
)
_CLAUSE_END = pattern(
    r";|\s[—–-]{1,2}\s|—|\||(?:,|(?<!\be\.g)\.\s)\s*(?:but|use|always|call|run|see|prefer|then)\b|\bbut\b"
)
# The head of a table that sets what was, or what is not wanted, beside what is.
_COMPARES = pattern(r"\b(?:before|was|from|instead|not)\b|\b(?:current|today)\b.*\|.*\b(?:new|proposed|target)\b", re.I)
_TERM = pattern(r"[\s|*]*(?P<term>`§+`)\**(?::|\s+[-–—|])\s+(?P<opening>(?:\S+\s+){4})")
_STATUS = _any_of("deprecated obsolete superseded retired legacy no~longer any~?more planned todo not~yet will")
_RELATIVE = pattern(r"\s(?:that|which)\s(?!you\b|we\b)(?:\S+\s+){1,3}?(?:does|do|can)\s*n[o'’]t\s.*", re.S)
_MARKED = pattern(r"[❌🚫✗✘]|^\W*\[ \]|~~")
_OTHER_SCRIPTS = pattern(
    r"不要|禁止|不再|删除|移除|废弃|例如|しない|使わない|削除|廃止|例えば|금지|삭제|제거|않|"
    r"\b(?:nicht|niemals|nie|kein\w*|entfernt|jamais|pas|supprimé\w*|nunca|não|eliminad\w+|не|никогда|удал\w+)\b",
    re.I,
)
# As `_CHANGE` and the quiet sections of a decision record, in the languages most written beside English.
_CHANGE_ABROAD = pattern(
    r"删|刪|移入|移到|迁|遷|退役|下架|取代|替代|替换|改名|重命名|改为|合并|拆分|去掉|置き換|移行|移動|統合|やめ|"
    r"대체|교체|이동|폐기|통합|\b(?:ersetz|entfern|lösch|umbenann|remplac|supprim|renomm|reemplaz|renombr|substitu[ií]|"
    r"замен|переимен)",
    re.I,
)
_QUIET_ABROAD = pattern(
    r"背景|上下文|现状|问题|备选|候选|コンテキスト|文脈|課題|選択肢|代替|배경|맥락|대안|"
    r"\b(?:kontext|hintergrund|alternativ|context[eo]|контекст|альтернатив)",
    re.I,
)
# In "`old` → `new`" the first is what was.
_BECOMES = pattern(r"`?\**\s*(?:→|->|⇒|=>)\s*\**`")


@lru_cache(maxsize=4096)
def _is_quiet_section(heading: str, is_decision: bool) -> bool:
    heading = without_spans(heading)
    patterns = (_QUIET_SECTION, _QUIET_IN_DECISION, _QUIET_ABROAD, _CHANGE_ABROAD) if is_decision else (_QUIET_SECTION,)
    return any(each.search(heading) for each in patterns)


@lru_cache(maxsize=4096)
def _is_quiet_lead(lead: str, is_decision: bool) -> bool:
    masked = without_spans(lead).rstrip("*_: \n")
    if lead.lstrip().startswith("|"):
        return bool(_QUIET_SECTION.search(masked) or _COMPARES.search(masked))
    is_label = len(masked.split()) <= 4
    # "Hints that the compiler does not find:" lists things that exist. "Calls that you must not make:" need not.
    main = _RELATIVE.sub("", masked)
    return (
        (is_label and _is_quiet_section(masked, is_decision))
        or _narrates(masked, is_decision)
        or (lead.rstrip("*_ \n").endswith(":") and _is_governed(main, len(main)))
    )


def _narrates(masked: str, is_decision: bool) -> bool:
    if _NARRATIVE.search(masked) or _MARKED.search(masked) or _OTHER_SCRIPTS.search(masked):
        return True
    return is_decision and bool(_CHANGE.search(masked) or _CHANGE_ABROAD.search(masked))


def _tells_of_term(opening: str, prose: str) -> bool:
    asides = " ".join([opening, *re.findall(r"\([^()]*\)", prose)])
    return _narrates(asides, False) or any(each.search(prose) for each in (_STATUS, _MARKED, _OTHER_SCRIPTS))


def _is_governed(masked: str, start: int) -> bool:
    before = masked[:start]
    while (shorter := re.sub(r"\([^()]*\)", " ", before)) != before:
        before = shorter
    clause = _CLAUSE_END.split(before)[-1]
    phrase = _PHRASE_END.split(clause)[-1]
    return bool(_NEGATION.search(clause) or _PREFERENCE.search(clause) or _QUALIFIER.search(phrase))


def _above(passage: Passage, is_decision: bool) -> tuple[str, ...]:
    """A decision record's title names its subject, and says nothing of how to read it."""
    return passage.headings[1:] if is_decision and passage.headings[1:] else passage.headings


def _is_lead(heading: str) -> bool:
    return heading.rstrip("*_ \n").endswith(":")


def is_quiet(passage: Passage, is_decision: bool) -> bool:
    """Whether it stands in a section that asserts nothing."""
    return any(not _is_lead(each) and _is_quiet_section(each, is_decision) for each in _above(passage, is_decision))


class Stance:
    """What one passage asserts."""

    def __init__(self, passage: Passage, is_decision: bool) -> None:
        self._is_code = passage.language is not None
        self._is_decision = is_decision
        self._masked = without_spans(passage.text)
        prose = passage.text.partition(" #")[2] if self._is_code else re.sub(r"\]\([^()]*\)", "]", self._masked)
        leads = filter(_is_lead, _above(passage, is_decision))
        is_set_aside = is_quiet(passage, is_decision) or any(
            _is_quiet_lead(lead, is_decision) for lead in (*leads, *passage.leads)
        )
        self._is_quiet = is_set_aside or _narrates(prose, is_decision)
        # In "`prune()` - lists the files that were deleted", the past is the description's and not the term's.
        term = None if is_set_aside or is_decision or self._is_code else _TERM.match(prose)
        self._term_end = term.end("term") if term and not _tells_of_term(term["opening"], prose) else 0

    def asserts(self, start: int, end: int) -> bool:
        if self._is_code or (self._is_quiet and end > self._term_end):
            return not self._is_quiet
        after = self._masked[end:]
        if self._is_decision and _BECOMES.match(after):
            return False
        return not (_is_governed(self._masked, start) or _CONDEMNED.match(after))
