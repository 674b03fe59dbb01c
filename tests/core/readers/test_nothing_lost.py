"""Every passage of a source is in some entry, or is named in the report, or is of a kind that the manual leaves out.

Sources are put together at random from the shapes that people write. Each passage carries a word of its own: `keep7`
must be found again, and `omit7` stands in what the manual says is left out.
"""

import random
import re
from itertools import count

import pytest

from strata.core.readers.adr import read_adrs
from strata.core.readers.agents import read_agents
from strata.core.readers.markdown import read_markdown

PASSAGES = [
    "Always run KEEP before a push.",
    "This is because KEEP is slow.",
    "We will use KEEP. " + "It has been tried for a long time in many places. " * 7 + "So has KEEP.",
    "Use KEEP here\nAvoid KEEP there",
    "Check these KEEP things:\n\n- KEEP first\n- Never skip KEEP",
    "It is KEEP. Every KEEP must:\n- log KEEP\n- time out",
    "**KEEP:**",
    "**Label**: KEEP\n**Why**: KEEP",
    "- **Choice**: Take KEEP\n- **Why**: KEEP is quick",
    "- KEEP\n- KEEP\n- KEEP",
    "- **KEEP**\n  - Prices are in KEEP units\n  - Stamps are in KEEP time\n\n  And KEEP too.",
    "- Wrap KEEP:\n  ```py\n  KEEP()\n  b = 2\n  KEEP()\n  ```\n- [ ] KEEP is open",
    "1. Build KEEP\n2. Then ship KEEP\n   - with KEEP",
    "1. **KEEP**: is kept apart\n2. **Logs**: are KEEP",
    "- 2025-01-02: Move to KEEP\n- 2025-02-03: Leave KEEP",
    "```sh\n# KEEP\n\nmake KEEP  # KEEP\n```",
    "```json\n{\n  KEEP\n}\n```",
    "    indented KEEP",
    "| Tool | KEEP |\n|-|-|\n| KEEP | KEEP |",
    "| ID | Decision | Status | Notes |\n|-|-|-|-|\n| D-1 | Take KEEP | Accepted | KEEP |\n| D-2 | | | KEEP |",
    "> KEEP is quoted.\n>\n> - and KEEP",
    "> [!NOTE] KEEP\n> Mind KEEP.",
    "> [!WARNING] Deprecated\n> Since KEEP came.",
    "<details>\n<summary>More</summary>\n\nSee <KEEP> and **/KEEP/**.\n\n</details>",
    "<rule>\nname: KEEP\nactions:\n  - message: Use KEEP\n</rule>",
    "- ~~Use KEEP~~ Use KEEP\n- ~~Ship KEEP~~ (KEEP does it)",
    "Read [the KEEP guide](KEEP.md).",
    "**Update 2025-03-01:** we have moved to KEEP.",
    "**2025-03-02 · Take KEEP.** It has KEEP.",
    "<!-- OMIT -->",
    "---",
]
HEADINGS = ["Testing", "Notes", "Deprecated", "Don't", "Amendment", "Context", "Decision", "Consequences", "Summary"]
RECORD_HEADINGS = ["ADR-00{n}: Topic", "2025-01-0{n}: Topic", "{n}. Topic", "Topic {n}", "Decision"]


def sections(dice, headings, levels):
    for _ in range(dice.randint(1, 4)):
        yield f"{'#' * dice.choice(levels)} {dice.choice(headings)}"
        yield from dice.choices(PASSAGES, k=dice.randint(0, 3))


def rule_file(dice):
    return "AGENTS.md", [*dice.choices(PASSAGES[:-1], k=dice.randint(0, 2)), *sections(dice, HEADINGS, (1, 2, 3))]


def record(dice):
    status = dice.choice(
        ["Status: Accepted", "## Status\n\nAccepted", "| Status | Accepted |\n|-|-|\n| Scope | KEEP |"]
    )
    options = ["## Considered options", "- OMIT"] * dice.randint(0, 1)
    parts = [*dice.choices(PASSAGES, k=dice.randint(0, 1)), *sections(dice, HEADINGS, (2, 3))]
    return dice.choice(["0001-a.md", "queues.md"]), ["# Queues", status, *parts, *options]


def log(dice):
    form, parts = dice.choice(RECORD_HEADINGS), ["# Log", *dice.choices(PASSAGES, k=dice.randint(0, 2))]
    for n in range(1, dice.randint(2, 4)):
        parts += [f"## {form.format(n=n)}", *dice.choices(PASSAGES, k=dice.randint(0, 2))]
        parts += sections(dice, HEADINGS, (3,)) if dice.random() < 0.4 else []
    return "DECISIONS.md", parts


def is_reported(notices, line):
    """By a notice of the whole file, of that line, or of a run of lines that holds it."""
    for notice in (notice for notice in notices if notice.kind == "skipped"):
        last = re.search(r"up to line (\d+)", notice.message)
        if notice.line is None or notice.line <= line <= (int(last[1]) if last else notice.line):
            return True
    return False


@pytest.mark.parametrize(
    ("make", "read"),
    [(rule_file, lambda file: read_agents([file])[0]), (record, read_adrs), (log, read_adrs), (record, read_markdown)],
    ids=["rules", "record", "log", "page"],
)
def test_every_passage_is_in_an_entry_or_in_the_report(tmp_path, make, read):
    found = 0
    for seed in range(150):
        name, parts = make(random.Random(seed))
        numbers = count()
        text = re.sub("KEEP|OMIT", lambda word: f"{word[0].lower()}{next(numbers)}x", "\n\n".join(parts))  # noqa: B023
        file = tmp_path / str(seed) / name
        file.parent.mkdir()
        file.write_text(text)
        harvest = read(file)
        held = " ".join(f"{item.claim} {item.body} {item.reason} {item.fields}" for item in harvest.items).lower()
        for number, line in enumerate(text.split("\n"), 1):
            for word in re.findall(r"keep\d+x", line):
                found += word in held
                assert word in held or is_reported(harvest.notices, number), f"{word} is lost from:\n{text}"
    # Reporting everything would pass too.
    assert found > 1000
