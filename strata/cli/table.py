"""Every command: its place in the help, and the module that is imported when it is run."""

from __future__ import annotations

# Heading, then command name to `feature.function`: the function is in `strata/features/FEATURE/cli.py`.
# `strata --help` shows the daily ones, of which there are at most 20.
DAILY: dict[str, dict[str, str]] = {
    "Start": {
        "follow": "following.follow",
        "init": "facts.init",
        "setup": "agents.setup.setup",
        "doctor": "agents.setup.doctor",
    },
    "Every day": {
        "brief": "briefing.brief",
        "file": "facts.file",
        "supersede": "facts.supersede",
        "bury": "facts.bury",
        "failure": "failures.failure",
        "note": "notes.note",
        "search": "lookup.search",
        "list": "lookup.list_",
        "why": "lookup.why",
    },
    "Keeping the store true": {
        "sweep": "lookup.sweep",
        "confirm": "facts.confirm",
        "diff": "history.diff",
        "check": "check.check",
        "commit": "history.commit",
        "consolidate": "consolidate.consolidate",
    },
}
GROUPS = {
    **DAILY,
    "More on entries and their history": {
        "show": "lookup.show",
        "log": "history.log",
        "drop": "facts.drop",
        "revive": "facts.revive",
        "merge": "facts.merge",
        "resolve": "history.resolve",
        "adopt": "branches.adopt",
        "scan": "consolidate.scan",
    },
    "Bringing in and taking away": {
        "import": "importing.import_",
        "export": "exporting.export",
        "graph": "exporting.graph",
        "site": "site.site",
        "mount": "mounts.mount",
    },
    "For agents and shells": {
        "hook": "agents.hooks.hook",
        "stats": "agents.hooks.stats",
        "mcp": "agents.mcp.mcp",
        "completion": "completion.completion",
    },
    "Learning from work": {
        "verify": "verify.verify",
        "propose": "curation.propose",
        "inbox": "curation.inbox",
        "curate": "curation.curate",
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
