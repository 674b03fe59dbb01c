"""The time of a warm `brief` call over MCP, from the client's side, beside basic-memory's search of the same facts.

    python benchmarks/mcp_call.py [--entries 1000] [--calls 200] [--basic-memory VENV/bin/basic-memory]

Both servers run over stdio and are called in turns by the SDK's client, so that a busy machine slows both alike.
basic-memory needs a virtual environment of its own; uninstall sqlite-vec there, so that it loads no model. It
searches by keywords, as Strata does, with its updates, analytics and downloads switched off and a home of its own.
"""

import argparse
import json
import os
import platform
import random
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from strata import Store

SYSTEMS = ["billing", "checkout", "search", "mailer", "ledger", "gateway", "catalog", "shipping", "reports", "identity"]
PARTS = ["queue", "cache", "database", "worker", "scheduler", "webhook", "exporter", "index", "proxy", "archive"]
SETTINGS = [
    "timeout",
    "quota",
    "retention",
    "interval",
    "threshold",
    "backlog",
    "latency",
    "capacity",
    "delay",
    "window",
]
QUIET = {
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "BASIC_MEMORY_NO_PROMOS": "1",
    "BASIC_MEMORY_FORCE_LOCAL": "true",
    "BASIC_MEMORY_DEFAULT_SEARCH_TYPE": "text",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "FASTMCP_SHOW_SERVER_BANNER": "false",
    "HF_HUB_OFFLINE": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}


def facts(count, rng):
    """Every tenth replaces the one before it, so that briefings have headstones to show."""
    made = []
    for n in range(count):
        replaces = n % 10 == 9
        subject = made[-1]["subject"] if replaces else " ".join(map(rng.choice, (SYSTEMS, PARTS, SETTINGS)))
        claim = f"The {subject} of cluster c{n - replaces} is {rng.randrange(2, 900) + 1000 * replaces} units"
        body = f"Measured in load test {rng.randrange(10_000)}, and agreed with the {rng.choice(SYSTEMS)} team."
        made.append({"id": f"FIN-{n}", "subject": subject, "claim": claim, "body": body, "replaces": replaces})
    return made


def strata_server(folder, made):
    store = Store.init(folder / "store", commit=False)
    lines = [
        {key: fact[key] for key in ("id", "claim", "body")}
        | ({"supersedes": [made[n - 1]["id"]]} if fact["replaces"] else {"valid-from": "2020-01-01"})
        for n, fact in enumerate(made)
    ]
    store.file_batch(lines, defaults={"category": "finding", "source": "Load tests"}, commit=False)
    arguments = ["-m", "strata", "mcp", "--store", str(store.root)]
    return StdioServerParameters(command=sys.executable, args=arguments, env={"STRATA_CONFIG": str(folder / "none")})


def basic_memory_server(folder, made, program):
    notes = folder / "notes"
    notes.mkdir()
    for fact in made:
        header = f"---\ntitle: {fact['claim']}\ntype: note\npermalink: {fact['id'].lower()}\n---\n"
        (notes / f"{fact['id']}.md").write_text(f"{header}# {fact['claim']}\n\n{fact['body']}\n")
    places = {"HOME": folder, "USERPROFILE": folder, "BASIC_MEMORY_HOME": notes}
    env = QUIET | {name: str(place) for name, place in places.items()}
    return StdioServerParameters(command=os.path.abspath(program), args=["mcp"], env=env, cwd=folder)


async def answered(client, tool, argument, query):
    started = time.perf_counter()
    result = await client.call_tool(tool, {argument: query})
    seconds = time.perf_counter() - started
    return seconds, "" if result.is_error else "".join(block.text for block in result.content)


async def wait_for_index(client, tool, argument, made):
    """basic-memory indexes in the background, in no fixed order, and must not be timed while it does."""
    deadline = time.monotonic() + 1800
    for fact in made[:: max(1, len(made) // 200)] + made[-1:]:
        while fact["id"].lower() not in (await answered(client, tool, argument, fact["claim"]))[1].lower():
            if time.monotonic() > deadline:
                sys.exit(f"`{tool}` never found {fact['id']}.")
            await anyio.sleep(1)
    # Strata reads a file again for as long as it is under two seconds old.
    await anyio.sleep(3)


async def measure(options, folder):
    rng = random.Random(1)
    made = facts(options.entries, rng)
    servers = {"strata brief": (strata_server(folder, made), "brief", "topic")}
    if options.basic_memory:
        other = basic_memory_server(folder, made, options.basic_memory)
        servers["basic-memory search_notes"] = (other, "search_notes", "query")
    times = {name: [] for name in servers}
    async with AsyncExitStack() as stack:
        log = stack.enter_context((folder / "servers.log").open("w"))
        callers = {}
        for name, (server, *tool) in servers.items():
            callers[name] = (await stack.enter_async_context(Client(stdio_client(server, errlog=log))), *tool)
            await wait_for_index(*callers[name], made)
        for _ in range(options.calls):
            query = " ".join(rng.choice(made)["subject"].split()[:2])
            for name, caller in callers.items():
                seconds, text = await answered(*caller, query)
                if " of cluster c" not in text:
                    sys.exit(f"{name} found nothing for {query!r}, so its time would mean nothing: {text[:300]}")
                times[name].append(seconds * 1000)
    return {
        name: {"median_ms": round(statistics.median(each), 1), "p95_ms": round(statistics.quantiles(each, n=20)[-1], 1)}
        for name, each in times.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--entries", type=int, default=1000)
    parser.add_argument("--calls", type=int, default=200)
    parser.add_argument("--basic-memory", metavar="PROGRAM", help="Also time this basic-memory.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = anyio.run(measure, options, Path(folder))
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(json.dumps({"entries": options.entries, "calls": options.calls, "machine": machine, **results}, indent=1))


if __name__ == "__main__":
    main()
