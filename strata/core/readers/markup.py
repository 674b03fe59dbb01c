"""Just enough of reStructuredText, AsciiDoc and MediaWiki to find headings, fields and links, line for line."""

from __future__ import annotations

import re

MARKDOWN = (".md", ".markdown", ".mdx", ".mdown", ".mkd")
SUFFIXES = (*MARKDOWN, ".rst", ".adoc", ".asciidoc", ".mediawiki")
_UNDERLINE = re.compile(r"([=\-~^\"'#*+])\1{2,}\s*$")


def as_markdown(lines: list[str], suffix: str) -> list[str]:
    if suffix == ".rst":
        return _from_rst(lines)
    if suffix == ".mediawiki":
        return list(map(_from_mediawiki, lines))
    return _from_asciidoc(lines) if suffix in (".adoc", ".asciidoc") else lines


def _from_mediawiki(line: str) -> str:
    line = re.sub(r"^[*#]+ ?", lambda m: "  " * (len(m[0].strip()) - 1) + ("- " if "*" in m[0] else "1. "), line)
    line = re.sub(r"^(=+)\s*(.*?)\s*=+\s*$", lambda m: f"{'#' * len(m[1])} {m[2]}", line)
    return re.sub(r"\[(https?://\S+) ([^\]]+)\]", r"[\2](\1)", line).replace("'''", "**")


def _from_rst(lines: list[str]) -> list[str]:
    out: list[str] = []
    styles: list[tuple[str, bool]] = []
    for line in lines:
        above = out[-1].strip() if out else ""
        if _UNDERLINE.match(line) and above and len(line.strip()) >= min(len(above), 4):
            over = len(out) > 1 and out[-2] == line
            if over:
                out[-2] = ""
            if (style := (line[0], over)) not in styles:
                styles.append(style)
            out[-1] = f"{'#' * min(styles.index(style) + 1, 6)} {above}"
            line = ""
        elif line.startswith(".. deprecated::"):
            line = "Deprecated."
        elif re.match(r"\.\. (_|\S+::)", line):
            line = ""
        elif not line.startswith(" "):
            line = re.sub(r"^:([\w -]+):\s", r"- \1: ", line)
            line = re.sub(r":(pep|rfc):`(?:[^`<]*<)?(\d+)[^`]*`", lambda m: f"{m[1].upper()} {m[2]}", line)
            line = re.sub(r":doc:`(?:([^`<]*?)\s*<)?([^`<>]+)>?`", lambda m: f"[{m[1] or m[2]}]({m[2]}.rst)", line)
            line = re.sub(r"`([^`<]+?)\s*<([^`>]+)>`__?", r"[\1](\2)", line)
            line = re.sub(r"(?<![`\w])`([^`]+)`__?(?!\w)", r"\1", line)  # A link by its name is no code.
            line = re.sub(r"(?<!`)``([^`]+)``(?!`)|:[a-z:]+:`([^`]+)`", lambda m: f"`{m[1] or m[2]}`", line)
        out.append(line)
    return out


def _from_asciidoc(lines: list[str]) -> list[str]:
    out, fenced = [], False
    for line in lines:
        if re.fullmatch(r"-{4,}|\.{4,}", line.rstrip()):
            line, fenced = "```", not fenced
        elif not fenced:
            line = re.sub(r"^(=+) ", lambda m: "#" * len(m[1]) + " ", line)
            line = re.sub(r"^:([\w-]+):", r"- \1:", line)
            line = re.sub(r"^(?://.*|\[[^\]]*\])$", "", line)
            line = re.sub(r"(?:link:|xref:|(?=https?://))([^\s\[]+)\[([^\]]*)\]", r"[\2](\1)", line)
            line = re.sub(r"<<([^,>]+?)#?(?:,\s*([^>]*))?>>", lambda m: f"[{m[2] or m[1]}]({m[1]})", line)
        out.append(line)
    return out
