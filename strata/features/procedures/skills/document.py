"""The text of a SKILL.md."""

from __future__ import annotations

import re
import unicodedata
from hashlib import sha256
from typing import Any

from strata.core.format.writer import quoted
from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import command, one_line, visible
from strata.core.text.templates import environment
from strata.features.procedures.lookup import Procedure
from strata.features.procedures.skills.installed import sealed, source_version
from strata.features.procedures.stages import stage_entries, stated
from strata.services.search.recall import hits

MAX_NAME = 64
_MOST_FAILURES = 8


def name_for(entry: Entry) -> str:
    """From the claim, which a refinement keeps; from the ID if the claim has too few Latin letters."""
    for text in (re.sub(r"(?i)^(how )?to ", "", entry.claim).split(",")[0], entry.id):
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
        name = "-".join(re.findall("[a-z0-9]+", plain.replace("'", ""))[:6])[:MAX_NAME].strip("-")
        if len(plain) * 2 > len(text) and len(name) > 3:
            return name
    return f"procedure-{sha256(entry.key.encode()).hexdigest()[:6]}"


def _inert(text: str) -> str:
    """Agents may run ``!`command` `` in a skill, attach `@file` and drop HTML comments. A store's text must not."""
    text = re.sub(r"(?<=[`~]{3})\s*!", " ", text).replace("!`", "! `").replace("<!--", "<! --")
    return re.sub(r"(`[^`\n]+`)|(?<!\S)@", lambda found: found[1] or "\\@", text)


def _scalar(text: str) -> str:
    # Some readers end the front matter at the first three hyphens, wherever they stand.
    return quoted(text).replace("--", "-\\x2d")


def related_failures(snapshot: Snapshot, view: View, entry: Entry, staged: list[Entry]) -> list[Entry]:
    """Failure records linked with the procedure, its earlier graphs or its stages' facts; then those on its subject."""
    anchors = [*view.walk([entry], view.predecessors), *staged]
    linked = [other for each in anchors for name in (*each.related, *each.depends_on) if (other := view.entry(name))]
    linked += [
        other for each in anchors for link in ("related", "depends-on") for other in view.linking(each.key, link)
    ]
    alike = [other for hit in hits(snapshot, view, entry.claim, 200) if hit.strong and (other := view.entry(hit.key))]
    failures = {
        other.key: other
        for other in (*linked, *alike)
        if other.category == "negative-knowledge" and view.phase(other) == "current" and other not in staged
    }
    return list(failures.values())[:_MOST_FAILURES]


def skill_text(snapshot: Snapshot, view: View, procedure: Procedure, name: str, store: str) -> str:
    """`store` is where the store lies in the repository."""

    entry, graph = procedure.entry, procedure.graph
    outgoing = graph.outgoing() if graph else {}
    stages = {node.key: stage_entries(view, node.entries) for node in graph.nodes} if graph else {}
    staged = [each for entries in stages.values() for each in entries]
    failures = related_failures(snapshot, view, entry, staged)
    steps: list[dict[str, Any]] = [
        {"node": node, "edges": outgoing[node.key], "facts": [stated(view, each) for each in stages[node.key]]}
        for node in (graph.nodes if graph else ())
    ]
    body = (
        environment("", line=one_line, visible=visible)
        .get_template("skill.md.j2")
        .render(
            entry=entry,
            live=command("procedure", "next", entry.id),
            prose=visible(procedure.parsed.prose),
            steps=steps,
            failures=[stated(view, each) for each in failures],
        )
    )
    through = f", through the steps {', '.join(node.id for node in graph.nodes)}" if graph else ""
    description = f"{entry.claim.rstrip('.')}. Use when the task is to carry out this procedure{through}."
    metadata = {
        "strata-source": entry.id,
        "strata-store": store,
        "strata-version": source_version(procedure),
        "strata-facts": ", ".join(f"{e.id}={view.standing(e)}" for e in {e.key: e for e in staged + failures}.values()),
    }
    head = [
        f"name: {_scalar(name)}",
        f"description: {_scalar(one_line(description, 1000).replace('<', '‹').replace('>', '›'))}",
        "metadata:",
        *(f"  {key}: {_scalar(value)}" for key, value in metadata.items() if value),
    ]
    return sealed("\n".join(head), _inert(body).strip("\n"))
