"""Code in a claim: commands, paths and names. The grammar reads each as one name, and some forms need no grammar."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata.core.claims.parsing import Reading, read
from strata.core.claims.slots import VERBATIM, Slot

_CODE = re.compile(r"`([^`]{1,200})`|(?<![\w/.-])([\w.-]+/)(?![\w/*.-]*[\w/*])")
# What the tokeniser already takes as one word, or should go on reading as an amount.
_WHOLE = re.compile(r"(?:--?|~?\.{0,2}/|[.@])?\w+(?:[./:@]\w+)*|-?\d.*")
_PATH = re.compile(r"(?<![\w`])~?[\w.@-]*[/\\][\w./\\@-]*[\w/]|(?<![\w`])[\w-]+\.[a-z]{1,5}\b")
_DASH = re.compile(r"\s*(?:[-–—:→]|->)\s+(?=\S)")
_DEFINES = re.compile(r" (?:is|holds|contains|has|defines) (?:all )?(?:the|our) ")
# Under these labels a list may hold any number of items.
_LISTS = re.compile(r"(?i)\b(?:examples?|e\.g|see|also|or|good|bad|avoid|notes?|options?|related|usage|run|try)\W*$")
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
# Two claims that share this many words, in order, are one claim and its edit.
_NO_COINCIDENCE = 12
_MOST_LITERALS = 6
_MAX_CLAIM = 400


def with_code_as_names(reading: Reading) -> Reading:
    """`make test` is one thing, and no order to make a test. Offsets stay those of the text."""
    text = reading.text
    masked = _CODE.sub(_as_one_word, text) if "`" in text or "/" in text else text
    return reading if masked == text else Reading(text, read(masked).tokens)


def _as_one_word(found: re.Match[str]) -> str:
    code = found[1] or found[2]
    if _WHOLE.fullmatch(code):
        return found[0]
    # The digit keeps `build/` from being read as the verb.
    word = re.sub(r"\W", "_", re.sub(r"\W$", "0", code))
    return found[0].replace(code, word)


def verbatim_slots(reading: Reading) -> list[Slot]:
    """Slots whose frame is all the rest of the claim, word for word."""
    text = reading.text
    if len(text) > _MAX_CLAIM or not any(sign in text for sign in "`/."):
        return []
    found = []
    for start, end in _values(text, is_denied=bool(reading.denials)):
        tokens = [at for at, token in enumerate(reading.tokens) if token.at < end and token.end > start]
        if tokens:
            frame = f"{text[:start]}\0{text[end:]}".replace("`", "").rstrip(". ").casefold()
            found.append(Slot(frozenset((frame,)), (text[start:end],), VERBATIM, "", tokens[0], tokens[-1] + 1))
    return found


def _values(text: str, *, is_denied: bool) -> Iterator[tuple[int, int]]:
    """The stretches of code that give a value, as opposed to naming what the claim is about."""
    spans = [code.span(1) for code in _CODE.finditer(text) if code[1]] or [path.span() for path in _PATH.finditer(text)]
    for start, end in spans[:_MOST_LITERALS]:
        before, code, after = text[:start].rstrip("` "), text[start:end], text[end:].lstrip("`")
        is_long = len(before.split()) + len(after.split()) >= _NO_COINCIDENCE
        if is_long or (not is_denied and (_is_labelled(before, after) or _is_described(before, after))):
            yield start, end
        if is_long or is_denied:
            continue
        program, *arguments = code.split(" ")
        if arguments and program.isidentifier() and (before or after.strip(". ")):
            yield start, start + len(program)  # `npm test` gives way to `pnpm test`, but not to `npm start`.
        if setting := re.search(rf"[=:@] ?v?({_NUMBER.pattern})[\w-]*$", code):
            yield start + setting.start(1), start + setting.end(1)


def _is_labelled(before: str, after: str) -> bool:
    """ "Lint: `make lint`"."""
    return before.endswith(":") and not _LISTS.search(before) and not re.match(r" (?:is|are|was|has|must)\b", after)


def _is_described(before: str, after: str) -> bool:
    """ "`make lint` - Check the style" and "`build/` holds the compiled output": one thing has that job."""
    joint = None if before else _DASH.match(after) or _DEFINES.match(after)
    return joint is not None and len(after[joint.end() :].split()) > 1
