"""Recognise what Strata itself put into a transcript. Memory that is read back as evidence would confirm itself."""

from __future__ import annotations

import re

# The first and last line of the request at the end of a turn, which Gemini CLI passes on as a prompt of the user's.
REQUEST_START = "Strata asks once, before you finish."
REQUEST_END = "Then end your turn as you meant to. End of Strata's request."
_REQUEST = re.compile(rf"{re.escape(REQUEST_START)}.*?(?:{re.escape(REQUEST_END)}|\Z)", re.DOTALL)
_BRIEFING_START, _BRIEFING_END = "# Strata briefing", "End of Strata briefing."
_BRIEFING_LINES = re.compile(r"[^\n]*(?:\n(?:[-#>* \t][^\n]*|(?=\n)))*")
_MANAGED_BLOCK = re.compile(r"<!-- strata:begin .*?(?:<!-- strata:end [^>]*>|\Z)", re.DOTALL)
# A key that only an entry's file has, perhaps after a line number or the sign of a diff.
_ENTRY_FILE = re.compile(r"""(?:^|\\n)(?:[^\n]{0,200}?[\t:→+])?claim-hash: \\?["']?[0-9a-f]{8}""", re.MULTILINE)
# Each client has its own prefix for a server's tools, and a plugin's are longer.
_TOOL = re.compile(r"\bmcp_+(?:plugin_strata_)?strata(?:_|$)|^strata__")
_PRINTING_MEMORY = (
    "brief|search|show|list|why|sweep|log|diff|check|scan|review|consolidate|graph|inbox|stats|hook|follow|adopt|"
    "file|supersede|bury|confirm|drop|revive|merge|propose|verify|failure|note|goal|procedure|"
    "import|export|resolve|commit|curate|predict|observe|skill|selftest"
)
_COMMAND = re.compile(
    rf"""(?<![\w.-])strata(?:-md|\.exe)?\\?["']?\s+(?:--store[ =](?:'[^']*'|\\?"[^"]*"|\S+)\s+|--json\s+)*"""
    rf"(?:{_PRINTING_MEMORY})\b"
)
_NEXT_COMMAND = re.compile(r"&&|\|\||;|\n|\btools\.")
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*\"""")


def is_own_tool(name: str) -> bool:
    return bool(_TOOL.search(name))


def calls_strata(code: str) -> bool:
    """`code` is a shell command, or the JavaScript in which Codex makes its calls."""
    return bool(_COMMAND.search(code) or re.search(r"\btools\.mcp__strata__", code))


def calls_only_strata(code: str) -> bool:
    """Whether nothing else is run, but for `cd` and the filters of a pipe."""
    if "tools." in code and "await " in code:
        return code.count("tools.") == 1 and calls_strata(code)
    bare = _QUOTED.sub(lambda quoted: "strata" if re.search(r"[/\\]strata(\.exe)?.$", quoted[0]) else "''", code)
    steps = [step for step in _NEXT_COMMAND.split(bare) if step.strip() and not step.lstrip().startswith("cd ")]
    return calls_strata(code) and (len(steps) == 1 or all(map(calls_strata, steps)))


def shows_entry_file(text: str) -> bool:
    return "claim-hash: " in text and bool(_ENTRY_FILE.search(text))


def without_own_text(text: str) -> str:
    """Without briefings, requests and the blocks that Strata keeps in instruction files."""
    first, *pieces = _REQUEST.sub("", _MANAGED_BLOCK.sub("", text)).split(_BRIEFING_START)
    kept = [first]
    for piece in pieces:
        _, end, after = piece.partition(_BRIEFING_END)
        if not end and (listed := _BRIEFING_LINES.match(piece)):
            # The agent cut the briefing short: it ends where its headings and lists do.
            after = piece[listed.end() :]
        kept.append(after)
    return "".join(kept)
