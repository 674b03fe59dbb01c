"""Telling where a file defines a name from where it only uses one, by the shape of the line."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata.core.anchors import roles
from strata.core.anchors.patterns import pattern
from strata.core.anchors.source import Source

_KEYWORD = pattern(
    r"(?:\b(?:def|class|function\*?|fn|func|fun|struct|enum|trait|interface|type|record|union|mod|namespace|message"
    r"|const|let|var|val|static|mut|readonly|define|macro_rules!|(?i:table|view|exists))|\bfunc \([^()]*\))\s+$"
)
_IMPORT = pattern(r"\s*(?:import|from|use|pub use|export\s*(?:type\s*)?[{*])\b")
_MODIFIERS = pattern(
    r"\s*(?:(?:export|pub(?:\(\w+\))?|public|private|protected|readonly|static|async|override|get|set|declare|local|ENV"
    r"|ARG)\s+)*(?:self\.|this\.|- )?"
)
_ASSIGNED = pattern(r"\??\s*(?::(?!:)|[?:+]?=(?![=>]))")
_TYPED = pattern(r"\s*(?:(?:public|private|protected|static|final|abstract|default)\s+)+[\w<>\[\],.?* ]+\s$")
_RETURN_TYPE = pattern(r"\s*(?!(?:return|new|else|if|match|while|for)\b)[\w.]+(?:<.*>)?(?:\[\])*\s+\*?")
_METHOD = pattern(r"(?:<[^()]*>)?\((?:[^()]*\)\s*(?::[^=;]+)?\{\s*\}?|)\s*$")
_MEMBER = pattern(r"\s*(?:,|\([^()]*\),?|\{.*)?\s*$")
_GO_FIELD = pattern(r"\s+[\w*\[\].]+\s*(?:=.*|`.*)?$")
_READS_ENVIRONMENT = pattern(r"(?:\benv\.|\$\{?)$")
_DECLARES_OPTION = pattern(r"(?i)add_?argument|option|flag|\barg\b|argv|\bcase\b|[=!]=|includes|has")
_DECLARES_COMMAND = pattern(
    r"""(?:\bcase|add_parser\(|[cC]ommand(?:::new)?\((?:name\s*=)?|\b(?:Use|[nN]ame|command):|\bname\s*=|===?)\s*["']$"""
)
_TYPED_FLAG = pattern(r'(?:[fF]lags?(?:\(\))?\.\w+\((?:&[\w.]+, )?|\blong(?: = |\())"$')
_RECEIVERS = frozenset(["self", "cls", "this", "mut"])


def definitions(source: Source, name: str) -> Iterator[int]:
    """Where the file declares the name: as a function, type, variable, field, member or key."""
    for at in source.occurrences(name):
        if _is_definition(source, at, name):
            yield at


def defines(source: Source, name: str) -> bool:
    return next(definitions(source, name), None) is not None


def _is_definition(source: Source, at: int, name: str) -> bool:
    before, after = source.line_around(at, len(name))
    if _IMPORT.match(before) or "require(" in after:
        return False
    if _KEYWORD.search(before):
        return before.count('"') % 2 == 0 and not before.endswith(" as const ")
    if _TYPED.fullmatch(before):
        return after.lstrip().startswith(("(", "=", ";"))
    if source.family == "braces" and _RETURN_TYPE.fullmatch(before) and after.startswith("("):
        return after.rstrip().endswith(("{", "}"))
    if before.strip() in ('"', "'") and after.startswith(before.strip()):
        return after[1:].lstrip().startswith(":")
    if not _MODIFIERS.fullmatch(before):
        return False
    if _ASSIGNED.match(after):
        # A keyword argument on a line of its own is the callee's name, which may be another project's.
        return not (source.family == "python" and after.startswith("=") and before[:1].isspace())
    if source.family in ("script", "hash") and _METHOD.match(after):
        return after.rstrip().endswith(("{", "}")) or bool(before.strip())
    if source.family == "go":
        return bool(before) and bool(_GO_FIELD.match(after) or not after.strip())
    return bool(_MEMBER.match(after)) and _opener(source, at, len(before)).find("enum ") >= 0


def _opener(source: Source, at: int, depth: int) -> str:
    """The line that opens the block in which a position lies."""
    above = source.code[max(at - 20_000, 0) : at].split("\n")[:-1]
    return next((line for line in reversed(above) if line.strip() and len(line) - len(line.lstrip()) < depth), "")


def quoted(source: Source, name: str) -> Iterator[int]:
    """Where the name is a whole string, as a label, key or event is, or is read from the environment."""
    for at in source.occurrences(name):
        before, after = source.line_around(at, len(name))
        is_string = before[-1:] in ('"', "'") and after[:1] == before[-1]
        if (is_string and not _IMPORT.match(before)) or (name.isupper() and _READS_ENVIRONMENT.search(before)):
            yield at


def options(source: Source, flag: str) -> Iterator[int]:
    """Where a program declares a flag of its own, rather than passing one to another program."""
    for at in source.occurrences(flag):
        before, after = source.line_around(at, len(flag))
        if source.family == "hash":
            if re.fullmatch(r"\s*(?:-[\w-]+\s*\|\s*)*", before) and re.match(
                r"(?:=\*)?(?:\s*\|\s*-[\w=*-]+)*\)", after
            ):
                yield at
        elif re.search(r"""["'/](?:-\w, )?$""", before):
            lead = before if re.search(r"\w{2}", before) else _opener(source, at, len(before) - len(before.lstrip()))
            if _DECLARES_OPTION.search(lead):
                yield at
    bare = flag.lstrip("-")
    for at in quoted(source, bare):
        if _TYPED_FLAG.search(source.line_around(at, 0)[0]):
            yield at
    if source.path.endswith(".rs"):
        for at in definitions(source, bare.replace("-", "_")):
            if re.search(r"#\[(?:arg|clap)\([^\]]*\blong\b(?! =)[^\]]*\]\s*(?:pub\s+)?$", source.code[:at][-300:]):
                yield at


def subcommands(source: Source, word: str) -> Iterator[int]:
    """Where a program declares this word as one of its commands."""
    if roles.extension(source.path) in ("json", "yaml", "yml", "toml"):
        return
    for at in source.occurrences(word):
        before, after = source.line_around(at, len(word))
        lead = before if before.strip(" \t\"'") else source.code[max(at - 200, 0) : at]
        if (_DECLARES_COMMAND.search(lead) and after[:1] in "\"' ") or (
            not before.strip(' \t"') and after.startswith((")", '" =>'))
        ):
            yield at
    for at in definitions(source, word.replace("-", "_")):
        if re.search(r"\.(?:command|group)\(\)\s*(?:@.*\s*)*(?:async )?def $", source.code[max(at - 600, 0) : at]):
            yield at
    if source.path.endswith(".rs") and "Subcommand" in source.text:
        yield from definitions(source, word.title().replace("-", ""))


def parameters(source: Source, at: int) -> set[str] | None:
    """The words in the parameter list of the function that is defined here; None if it is no function."""
    opening = re.compile(r"[\w$]+\s*(?:<[^()]*>|\[[^()]*\])?\s*(?:=\s*(?:async\s*)?(?:function\s*)?)?\(")
    found = opening.match(source.code, at)
    if not found:
        return None
    depth = 1
    for bracket in re.finditer(r"[()]", source.code[found.end() : found.end() + 20_000]):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            listed = re.sub(r"\"[^\"]*\"|'[^'\n]*'", "", source.code[found.end() : found.end() + bracket.start()])
            return set(re.findall(r"[A-Za-z_]\w*", listed)) - _RECEIVERS
    return None
