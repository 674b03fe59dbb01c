"""site."""

from __future__ import annotations

import signal
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import click

from strata.core.text.display import counted, one_line
from strata.interface.session import Session, command, warn


@command(clocks=True)
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(readable=False))
@click.option("--title", metavar="TEXT", help="The name on every page. By default that of the repository's folder.")
@click.option("--serve", is_flag=True, help="Then serve it on 127.0.0.1, until Ctrl-C. DIR may be left out.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="For --serve. By default 8000, if it is free.")
@click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")
def site(session: Session, folder: str | None, serve: bool, port: int | None, **options: Any) -> None:
    """Write the store as static pages, with its beliefs drawn as layers along time.

    DIR must be new, empty, or a site that this command made.

    \b
    strata site public
    strata site --serve
    """
    if not folder and not serve:
        raise click.UsageError("Name a folder for the pages, or give --serve to look at them and keep nothing.")
    if port is not None and not serve:
        raise click.UsageError("--port is for --serve.")
    if serve and options["dry_run"]:
        raise click.UsageError("Give --serve or --dry-run, not both.")
    with ExitStack() as stack:
        if not folder:
            from tempfile import TemporaryDirectory

            folder = stack.enter_context(TemporaryDirectory(prefix="strata-site-"))
        built = session.store.site(folder, **options)
        for warning in () if session.json else built["warnings"]:
            warn(warning)
        entries = counted(built["entries"], "entry", "entries")
        if options["dry_run"]:
            changes = f"{counted(built['written'], 'file')} to write, {built['removed']:,} to remove"
            session.emit(built, lambda: [f"Would build a site of {entries} in {one_line(folder)} ({changes})."])
            return
        if not serve:
            removed = f", {counted(built['removed'], 'stale page')} removed" if built["removed"] else ""
            written = f"{counted(built['written'], 'file')} written{removed}"
            lines = (
                f"Built a site of {entries} in {one_line(folder)} ({written}).",
                f"Open {Path(built['path'], 'index.html').as_uri()}",
            )
            session.emit(built, lambda: lines)
            return
        from strata.features.site.preview import preview

        server = stack.enter_context(preview(Path(built["path"]), port))
        # Stopped by `kill`, it must not leave a copy of the store among the temporary files.
        stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))
        with suppress(KeyboardInterrupt):
            session.emit({**built, "url": server.url}, lambda: [f"Serving {entries} at {server.url} until Ctrl-C."])
            server.serve_forever()
