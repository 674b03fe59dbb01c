"""The `mcp` command."""

from __future__ import annotations

import click

from strata.core.model.errors import StrataError
from strata.interface.session import Session, command


@command()
@click.option("--read-only", is_flag=True, help="Offer no tool that writes.")
@click.option("--propose-only", is_flag=True, help="Send the agent's writes to the inbox, to wait for a verdict.")
@click.option("--if-store", is_flag=True, help="Offer nothing in a project that has no store.")
def mcp(session: Session, read_only: bool, propose_only: bool, if_store: bool) -> None:
    """Serve the store to an agent over MCP, on standard input and output.

    \b
    strata mcp --read-only
    """
    from strata.features.agents.setup.locations import MCP_HINT, has_mcp

    if read_only and propose_only:
        raise click.UsageError("Give --read-only or --propose-only, not both.", click.get_current_context())
    if not has_mcp():
        raise StrataError("missing-extra", "The MCP server needs the `mcp` extra.", f"{MCP_HINT}.")
    try:
        from strata.features.agents.mcp.server import serve
    except ImportError as error:
        raise StrataError("missing-extra", f"The MCP SDK is too old or incomplete: {error}.", f"{MCP_HINT}.") from None
    serve(session.store_path, read_only=read_only, propose_only=propose_only, if_store=if_store)
