"""Every command: its place in the help, and the module that is imported when it is run."""

from __future__ import annotations

# Heading, then command name to `module.attribute` under strata.cli.
GROUPS: dict[str, dict[str, str]] = {
    "Every day": {
        "brief": "reading.brief",
        "file": "writing.file",
        "supersede": "writing.supersede",
        "bury": "writing.bury",
        "search": "reading.search",
        "list": "reading.list_",
        "show": "reading.show",
        "why": "reading.why",
        "log": "reading.log",
    },
    "Setting up": {
        "init": "writing.init",
        "setup": "agents.setup",
        "doctor": "agents.doctor",
        "mount": "mounts.mount",
        "completion": "completion.completion",
    },
    "Keeping the store true": {
        "check": "upkeep.check",
        "commit": "upkeep.commit",
        "sweep": "reading.sweep",
        "confirm": "writing.confirm",
        "revive": "writing.revive",
        "merge": "writing.merge",
        "resolve": "upkeep.resolve",
        "diff": "upkeep.diff",
        "consolidate": "consolidating.consolidate",
        "scan": "consolidating.scan",
    },
    "Bringing in and taking away": {
        "import": "importing.import_",
        "export": "exporting.export",
        "graph": "exporting.graph",
        "site": "publishing.site",
    },
    "For agents": {
        "note": "notes.note",
        "hook": "agents.hook",
        "mcp": "agents.mcp",
    },
    "Learning from work": {
        "verify": "verifying.verify",
        "propose": "curating.propose",
        "inbox": "curating.inbox",
        "curate": "curating.curate",
        "failure": "failures.failure",
        "review": "failures.review",
    },
    "Staying on course": {
        "goal": "goals.goal",
        "predict": "goals.predict",
        "observe": "goals.observe",
        "audit": "goals.audit",
        "procedure": "procedures.procedure",
        "skill": "procedures.skill",
        "selftest": "selftesting.selftest",
    },
}
COMMANDS = {name: place for group in GROUPS.values() for name, place in group.items()}
