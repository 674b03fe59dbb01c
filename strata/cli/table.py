"""Every command: its place in the help, and the module that is imported when it is run."""

from __future__ import annotations

# Heading, then command name to `module.attribute` under strata.cli.
GROUPS: dict[str, dict[str, str]] = {
    "Every day": {
        "brief": "features.briefing.cli.brief",
        "file": "features.facts.cli.file",
        "supersede": "features.facts.cli.supersede",
        "bury": "features.facts.cli.bury",
        "search": "features.lookup.cli.search",
        "list": "features.lookup.cli.list_",
        "show": "features.lookup.cli.show",
        "why": "features.lookup.cli.why",
        "log": "features.history.cli.log",
    },
    "Setting up": {
        "init": "features.facts.cli.init",
        "setup": "cli.agents.setup",
        "doctor": "cli.agents.doctor",
        "mount": "features.mounts.cli.mount",
        "completion": "features.completion.cli.completion",
    },
    "Keeping the store true": {
        "check": "features.check.cli.check",
        "commit": "features.history.cli.commit",
        "sweep": "features.lookup.cli.sweep",
        "confirm": "features.facts.cli.confirm",
        "revive": "features.facts.cli.revive",
        "merge": "features.facts.cli.merge",
        "resolve": "features.history.cli.resolve",
        "diff": "features.history.cli.diff",
        "consolidate": "features.consolidate.cli.consolidate",
        "scan": "features.consolidate.cli.scan",
    },
    "Bringing in and taking away": {
        "import": "features.importing.cli.import_",
        "export": "features.exporting.cli.export",
        "graph": "features.exporting.cli.graph",
        "site": "features.site.cli.site",
    },
    "For agents": {
        "note": "features.notes.cli.note",
        "hook": "cli.agents.hook",
        "mcp": "cli.agents.mcp",
    },
    "Learning from work": {
        "verify": "features.verify.cli.verify",
        "propose": "features.curation.cli.propose",
        "inbox": "features.curation.cli.inbox",
        "curate": "features.curation.cli.curate",
        "failure": "features.failures.cli.failure",
        "review": "features.failures.cli.review",
    },
    "Staying on course": {
        "goal": "features.goals.cli.goal",
        "predict": "features.verify.cli.predict",
        "observe": "features.verify.cli.observe",
        "audit": "features.curation.cli.audit",
        "procedure": "features.procedures.cli.procedure",
        "skill": "features.procedures.cli.skill",
        "selftest": "features.selftest.cli.selftest",
    },
}
COMMANDS = {name: place for group in GROUPS.values() for name, place in group.items()}
