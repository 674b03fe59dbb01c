"""init, file, supersede, bury, drop, revive, confirm and merge."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from strata.core.format.fields import convert
from strata.core.model.entry import LIVE_STATUSES
from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.interface import completion
from strata.interface.output import report
from strata.interface.session import Callback, Session, command

_LIVE = completion.among(LIVE_STATUSES)


def _entry_options(function: Callback) -> Callback:
    ids: dict[str, Any] = {"multiple": True, "metavar": "ID", "shell_complete": completion.ids}
    options = (
        click.option(
            "-c", "--category", shell_complete=completion.categories, help="Such as definition, decision or finding."
        ),
        click.option("-s", "--source", help="Where it comes from: a person, a document, a commit, a test run."),
        click.option("--id", help="The file's name. By default made from the claim."),
        click.option("--status", shell_complete=_LIVE, help="settled, assumed (the default) or open."),
        click.option("--valid-from", metavar="DATE", help="The first day on which it holds. By default today."),
        click.option("--valid-until", metavar="DATE", help="The first day on which it no longer holds."),
        click.option(
            "-t",
            "--topic",
            "topics",
            multiple=True,
            shell_complete=completion.topics,
            help="A topic; repeat it, or use commas.",
        ),
        click.option("--depends-on", help='A premise; repeat it. "A or B" needs one of the two.', **ids),
        click.option("--related", help="An entry that bears on it, or a side of a contradiction.", **ids),
        click.option("--applies-to", multiple=True, metavar="GLOB", help="Paths that it concerns, for `brief --for`."),
        click.option("--evidence", multiple=True, help="What backs it; repeat it."),
        click.option("--body", help="Detail, in Markdown."),
        click.option("--review-by", metavar="DATE", help="When someone should check it again."),
        click.option("--core/--no-core", default=None, help="Put it in every briefing."),
        click.option("--despite", help="File it although this dead entry says the same.", **ids),
        click.option("--edit", is_flag=True, help="Write it in $EDITOR."),
    )
    for option in reversed(options):
        function = option(function)
    return function


def _several(function: Callback) -> Callback:
    help = "Every living entry from this document, folder or imported set."
    function = click.option("--origin", multiple=True, metavar="PATH", help=help)(function)
    return click.argument("id", metavar="ID...", nargs=-1, shell_complete=completion.ids)(function)


def _require_entries(options: dict[str, Any]) -> None:
    if not options["id"] and not options["origin"]:
        raise click.UsageError("Missing argument 'ID...' (or --origin PATH).", click.get_current_context())


def _given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, by front-matter key."""
    options["topics"] = tuple(topic for each in options["topics"] for topic in convert("topics", each) or ("",))
    return {key: value for key, value in options.items() if value is not None and value != ()}


def _require(given: dict[str, Any], *keys: str) -> None:
    for key in keys:
        if key not in given:
            raise click.UsageError(f"Missing option '-{key[0]}' / '--{key}'.", click.get_current_context())


@command(writes=True)
@click.argument("folder", metavar="[DIR]", required=False)
@click.option(
    "--git",
    type=click.Choice(["commit", "stage", "none"]),
    help="commit: each act is a commit (the default). stage: acts travel in your own commits. none: only write files.",
)
def init(session: Session, folder: str | None, git: str | None, dry_run: bool, commit: bool | None) -> None:
    """Make a store, and a Git repository if there is none.

    \b
    strata init            # makes store/
    strata init .          # makes this folder the store
    strata init --git stage
    """
    from strata.features.facts.init import default_folder, folder_to_init, start_store

    path = folder_to_init(folder or session.store_path, is_configuring=git is not None)
    is_new = not (path / "strata.toml").exists()
    result = start_store(path, dry_run=dry_run, commit=commit is None, git=git)
    found = path == default_folder(Path()) or path.resolve() == Path.cwd()
    advice = 'Next: strata file "A fact" -c finding -s "Where it comes from"'
    advice += "" if found else "\nFrom outside that folder, name it with --store or $STRATA_STORE."
    report(session, result, [*result.details.get("advice", ()), *([advice] if is_new and not dry_run else [])])


@command(writes=True)
@click.argument("claim", required=False)
@_entry_options
@click.option(
    "--batch",
    type=click.Path(readable=False),
    metavar="FILE",
    help="File JSON Lines (- for standard input), all or nothing. Other flags give defaults.",
)
def file(
    session: Session,
    claim: str | None,
    batch: str | None,
    edit: bool,
    dry_run: bool,
    commit: bool | None,
    **options: Any,
) -> None:
    """Record a fact.

    \b
    strata file "An invoice is overdue 14 days after issue" -c definition -s "Payment terms" --id DEF-OVERDUE-14
    strata file "Reminders go out on day 15" -c decision -s "Planning" --depends-on DEF-OVERDUE-14
    strata file --batch facts.jsonl
    """
    given = _given(options)

    def write(claim: str, fields: dict[str, Any]) -> WriteResult:
        category, source = fields.pop("category", ""), fields.pop("source", "")
        return session.store.file(claim, category, source, fields=fields, dry_run=dry_run, commit=commit)

    if batch is not None:
        if claim is not None or edit or "id" in given:
            raise click.UsageError(
                "--batch takes no CLAIM, --id or --edit: each line has its own.", click.get_current_context()
            )
        report(session, session.store.file_batch(batch, defaults=given, dry_run=dry_run, commit=commit))
    elif edit:
        from strata.features.facts.editor import edited

        session.store  # noqa: B018  A missing store is better found before the text is written.
        report(session, edited(claim, given, write))
    elif claim is None:
        raise click.UsageError("Missing argument 'CLAIM' (or --edit, or --batch FILE).", click.get_current_context())
    else:
        _require(given, "category", "source")
        report(session, write(claim, given))


@command(writes=True)
@click.argument("old", shell_complete=completion.ids)
@click.argument("claim", required=False)
@click.option(
    "--by",
    multiple=True,
    metavar="ID",
    shell_complete=completion.ids,
    help="An entry that exists, in place of a claim. Several make a split.",
)
@click.option("-r", "--reason", help="Why it changed. The headstone shows this.")
@click.option("--disproven", is_flag=True, help="The old claim was never true: the new one takes over its period.")
@_entry_options
def supersede(session: Session, old: str, claim: str | None, edit: bool, **options: Any) -> None:
    """Replace a fact. The old one is kept, under a headstone.

    The new entry inherits category, topics, core, paths, status and premises, unless they are given.
    With --reason, or where the code has broken the old entry, -s may be left out: the source is you, or the code.

    \b
    strata supersede DEF-OVERDUE-14 "An invoice is overdue 30 days after issue" -s "New terms" --reason "Net 30"
    strata supersede DEC-CRON --by DEC-QUEUE --reason "Cron could not retry"
    """
    how = {key: options.pop(key) for key in ("by", "reason", "disproven", "dry_run", "commit")}
    given = _given(options)

    def write(claim: str | None, fields: dict[str, Any]) -> WriteResult:
        return session.store.supersede(old, claim, fields.pop("source", None), fields=fields, **how)

    if edit:
        from strata.features.facts.editor import edited

        was = session.store.show(old)
        report(session, edited(claim, {"category": was.category, "topics": was.topics, **given}, write))
        return
    if not how["by"] and claim is None:
        raise click.UsageError("Missing argument 'CLAIM' (or --by ID, or --edit).", click.get_current_context())
    try:
        report(session, write(claim, dict(given)))
    except StrataError as error:
        if error.code != "no-source" or "source" in given:
            raise
        message = "Missing option '-s' / '--source' (or --reason, if you are the source)."
        raise click.UsageError(message, click.get_current_context()) from None


@command(writes=True)
@_several
@click.option("-r", "--reason", required=True, help="Why. The headstone shows this.")
@click.option(
    "--as",
    "status",
    metavar="STATUS",
    shell_complete=completion.among(("disproven", "retired", "rejected")),
    help="disproven (never true; the default), retired (was true, ended) or rejected (set aside untried).",
)
@click.option(
    "--valid-until", metavar="DATE", help="The first day on which it no longer held. For retired, by default today."
)
@click.option("--evidence", multiple=True, help="What shows it; repeat it.")
def bury(session: Session, status: str | None, **options: Any) -> None:
    """End a fact that nothing replaces, and show what rested on it.

    \b
    strata bury HYP-CLOCK-SKEW --reason "Clocks agree to 3 ms" --evidence "ntp.log"
    strata bury CTX-BETA --as retired --reason "The beta is over"
    """
    _require_entries(options)
    if status is None and session.can_ask:
        click.echo("disproven: it was never true.  retired: it was true, and has ended.  rejected: set aside untried.")
        status = click.prompt(
            "Bury it as", type=click.Choice(["disproven", "retired", "rejected"]), default="disproven"
        )
    report(session, session.store.bury(status=status or "disproven", **options))


@command(writes=True)
@_several
@click.option("-r", "--reason", required=True, help="Why it is not worth keeping.")
def drop(session: Session, **options: Any) -> None:
    """Set noise aside, with no headstone.

    A dropped entry is not briefed, and its claim may be filed again. For a fact that is wrong, use `bury`.

    \b
    strata drop OBS-TESTS-RAN OBS-BUILD-OK --reason "Not worth remembering"
    strata drop --origin docs/old-notes --reason "Imported by mistake"
    """
    _require_entries(options)
    report(session, session.store.drop(**options))


@command(writes=True)
@click.argument("id", shell_complete=completion.ids)
@click.option("-r", "--reason", required=True, help="Why the burial was wrong.")
def revive(session: Session, id: str, **options: Any) -> None:
    """Undo a burial or a drop. The doubt that it caused lifts by itself.

    \b
    strata revive HYP-CLOCK-SKEW --reason "The log was from another host"
    """
    report(session, session.store.revive(id, **options))


@command(writes=True)
@_several
@click.option("--status", shell_complete=_LIVE, help="settled, assumed or open.")
@click.option(
    "--depends-on", multiple=True, metavar="ID", shell_complete=completion.ids, help="Replaces the premises; repeat it."
)
@click.option("--no-premises", is_flag=True, help="It holds on its own: remove every premise.")
@click.option("--evidence", multiple=True, help="What the check found; repeat it.")
@click.option("--review-by", metavar="DATE", help="When to check it again.")
@click.option("--core/--no-core", default=None, help="Put it in the core, or take it out.")
@click.option(
    "--despite",
    multiple=True,
    metavar="ID",
    shell_complete=completion.ids,
    help="It holds although this entry says the same and is dead, or claims to replace it.",
)
@click.option("-r", "--reason", help="A note for the history line.")
def confirm(session: Session, depends_on: tuple[str, ...], no_premises: bool, **options: Any) -> None:
    """Record that a fact was checked again and still holds.

    This also takes the code as it now is for the fact's baseline, and reviews what an agent filed.

    \b
    strata confirm ASM-ONE-CURRENCY --status settled --evidence "Contract, section 4"
    strata confirm DEC-REMINDER --depends-on DEF-OVERDUE-30
    strata confirm --origin AGENTS.md
    """
    _require_entries(options)
    if depends_on and no_premises:
        raise click.UsageError("Give either --depends-on or --no-premises.", click.get_current_context())
    report(session, session.store.confirm(depends_on=depends_on if depends_on or no_premises else None, **options))


@command(writes=True)
@click.argument("ids", metavar="ID...", nargs=-1, required=True, shell_complete=completion.ids)
@click.option("--into", required=True, metavar="ID", shell_complete=completion.ids, help="The entry that stays.")
def merge(session: Session, **options: Any) -> None:
    """Fold duplicates into one entry.

    Their sources are kept, and what rested on them follows without doubt.

    \b
    strata merge FIN-SLOW-PDF FIN-PDF-SLOW --into FIN-PDF-RENDER
    """
    report(session, session.store.merge(**options))
