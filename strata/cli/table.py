"""Every command: its place in the help, and the module that is imported when it is run."""

from __future__ import annotations

# Heading, then command name to `feature.function`: the function is in `strata/features/FEATURE/cli.py`.
GROUPS: dict[str, dict[str, str]] = {
    "Every day": {
        "brief": "briefing.brief",
        "file": "facts.file",
        "supersede": "facts.supersede",
        "bury": "facts.bury",
        "search": "lookup.search",
        "list": "lookup.list_",
        "show": "lookup.show",
        "why": "lookup.why",
        "log": "history.log",
    },
    "Setting up": {
        "init": "facts.init",
        "setup": "agents.setup.setup",
        "doctor": "agents.setup.doctor",
        "mount": "mounts.mount",
        "completion": "completion.completion",
    },
    "Keeping the store true": {
        "check": "check.check",
        "commit": "history.commit",
        "sweep": "lookup.sweep",
        "confirm": "facts.confirm",
        "revive": "facts.revive",
        "merge": "facts.merge",
        "resolve": "history.resolve",
        "diff": "history.diff",
        "consolidate": "consolidate.consolidate",
        "scan": "consolidate.scan",
    },
    "Bringing in and taking away": {
        "import": "importing.import_",
        "export": "exporting.export",
        "graph": "exporting.graph",
        "site": "site.site",
    },
    "For agents": {
        "note": "notes.note",
        "hook": "agents.hooks.hook",
        "mcp": "agents.mcp.mcp",
    },
    "Learning from work": {
        "verify": "verify.verify",
        "propose": "curation.propose",
        "inbox": "curation.inbox",
        "curate": "curation.curate",
        "failure": "failures.failure",
        "review": "failures.review",
    },
    "Staying on course": {
        "goal": "goals.goal",
        "predict": "verify.predict",
        "observe": "verify.observe",
        "audit": "curation.audit",
        "procedure": "procedures.procedure",
        "skill": "procedures.skill",
        "selftest": "selftest.selftest",
    },
}
COMMANDS = {name: place for group in GROUPS.values() for name, place in group.items()}
