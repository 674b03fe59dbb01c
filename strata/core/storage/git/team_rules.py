"""Notice a repository's rules for commits, and name the `[git]` settings that fit them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.checkout import relative_path
from strata.core.model.errors import StrataError
from strata.core.storage.config import NAME, Config, load
from strata.core.storage.git.hooks import Hook, commit_hooks, text_of
from strata.core.storage.git.messages import CONVENTIONAL_TYPES
from strata.core.storage.git.settings import git_settings
from strata.core.storage.repository import Repository
from strata.core.text.display import one_line

_RECENT = 40
# Of the recent commits by people, the share that makes a habit a rule.
_USUAL = 0.7
# So many subjects do not all have a type by chance. Fewer do, where a hook has judged each.
_FEWEST_SUBJECTS = 5
_FEWEST_JUDGED = 2
_SUBJECT = "chore(memory): {act}"
_HOOK_MANAGERS = {
    ".pre-commit-config.y*ml": "the pre-commit framework, which stashes unstaged work during each commit",
    "*lefthook.*": "lefthook, which runs at each commit",
    ".husky/pre-commit": "a pre-commit hook (.husky/pre-commit)",
    ".overcommit.yml": "overcommit, which runs at each commit",
}
_LINTER_FILES = (".commitlintrc*", "commitlint.config.*", ".cz.*", "cz.toml", "cog.toml", "committed.toml")
_LINTER_MENTIONS = ("package.json", "pyproject.toml", ".gitlint", ".husky/commit-msg", *_HOOK_MANAGERS)
_LINTERS = r"commitlint|commitizen|conventional[- ](?:pre-)?commit|feat\b[^\n]{0,80}\bfix\b|fix\|[^\n]{0,80}\bfeat\b"
_SIGN_OFF = r"signed-off-by|check-?sign-?off|\bdco\b"

Setting = str | bool | int


class Rule(NamedTuple):
    """Something that was noticed, and the setting that answers it."""

    noticed: str
    key: str
    value: Setting


class Advice(NamedTuple):
    """`settings` is the `[git]` table that fits. `message` says what was noticed, and `hint` how to set it."""

    message: str
    hint: str
    settings: Mapping[str, Setting]

    def __str__(self) -> str:
        return f"{self.message} {self.hint}"


def advice(root: Path) -> Advice | None:
    """None if the store's settings fit its repository already. The store need not exist yet."""
    repository = Repository.around(root)
    config = load(root) if (root / NAME).is_file() else None
    if repository is None or (config and git_settings(config).mode != "commit"):
        return None
    unmet = [rule for rule in rules_of(repository) if not (config and _is_met(rule, config))]
    if not unmet:
        return None
    noticed = list(dict.fromkeys(rule.noticed for rule in unmet))
    message = f"This repository has {'; '.join(noticed[:-1])}{'; and ' if noticed[1:] else ''}{noticed[-1]}."
    settings = {rule.key: rule.value for rule in unmet}
    where = relative_path(Path.cwd(), root) or root
    init = "strata init" if where == "store" else f"strata init {where}"
    own = ", ".join(f"{key} = {json.dumps(value)}" for key, value in settings.items() if key != "mode")
    if "mode" not in settings:
        return Advice(message, f"`{init} --git commit` sets {own} under [git] in {NAME}.", settings)
    hint = f'`{init} --git stage` sets mode = "stage" under [git] in {NAME}, so that facts travel in your own commits.'
    hint += f" To keep one commit for each act, `--git commit` sets {own}." if own else ""
    return Advice(message, hint, {"mode": settings["mode"]})


def formatter_advice(root: Path) -> list[str]:
    """What to do about the pre-commit framework's formatters, unless they leave the store alone already."""
    repository = Repository.around(root)
    if repository is None or not (folder := relative_path(repository.top, root)) or folder == ".":
        return []
    hooks = "".join(map(text_of, _matching(repository.top, (".pre-commit-config.y*ml",))))
    if f"{folder}/" in hooks:
        return []
    lines = []
    ignored = [line.strip("/* ") for line in text_of(repository.top / ".prettierignore").splitlines()]
    if "prettier" in hooks and not {folder, ".md"} & {*ignored}:
        lines.append(f"Prettier would stop commits of yours that carry a fact. Add {folder}/ to .prettierignore.")
    if "mdformat" in hooks and not re.search("mdformat.front.?matter", hooks):
        lines.append(f"mdformat would make the entries unreadable. Give its hook `exclude: ^{folder}/`.")
    return lines


def _is_met(rule: Rule, config: Config) -> bool:
    """Whoever has set a key has made up their mind, whatever its value."""
    table = config.table("git")
    return rule.key in table or (rule.key == "signoff" and "sign-off" in table)


def rules_of(repository: Repository) -> list[Rule]:
    """At most one for each key. Files are only read; no hook is run."""
    hooks = commit_hooks(repository)
    found = (*_managers(repository.top), *_hook_rules(repository.top, hooks), *_linters(repository.top))
    rules: dict[str, Rule] = {}
    fewest = _FEWEST_JUDGED if any(hook.name == "commit-msg" for hook in hooks) else _FEWEST_SUBJECTS
    for rule in (*found, *_habits(repository, fewest)):
        rules.setdefault(rule.key, rule)
    if "subject" in rules and any("scope-enum" in text_of(path) for path in _matching(repository.top, _LINTER_FILES)):
        rules["subject"] = rules["subject"]._replace(value="chore: {act}")
    return list(rules.values())


def _matching(top: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(top.glob(pattern))]


def _managers(top: Path) -> Iterator[Rule]:
    """These count even where they are not installed yet: the rest of the team has them."""
    for pattern, noticed in _HOOK_MANAGERS.items():
        for path in _matching(top, (pattern,)):
            yield Rule(noticed, "mode", "stage")
            if re.search(_SIGN_OFF, text_of(path), re.IGNORECASE):
                yield Rule(f"a sign-off rule ({path.name})", "signoff", True)


def _hook_rules(top: Path, hooks: list[Hook]) -> Iterator[Rule]:
    for hook in hooks:
        place = one_line(relative_path(top, hook.path) or str(hook.path), 100)
        if hook.name == "pre-commit" and not _runs_only_strata(hook.script):
            yield Rule(f"a pre-commit hook ({place}), which would run at every act", "mode", "stage")
        if hook.name != "commit-msg":
            continue
        known = [
            rule
            for pattern, rule in (
                (_LINTERS, Rule(f"a hook for Conventional Commits ({place})", "subject", _SUBJECT)),
                (_SIGN_OFF, Rule(f"a hook for sign-off ({place})", "signoff", True)),
            )
            if re.search(pattern, hook.script, re.IGNORECASE)
        ]
        yield from known or [Rule(f"a commit-msg hook ({place}), which may refuse Strata's messages", "mode", "stage")]


def _runs_only_strata(script: str) -> bool:
    commands = [line for line in map(str.strip, script.splitlines()) if line and not line.startswith(("#", "set -"))]
    return all(re.fullmatch(r"(exec )?\S*\bstrata [^;&|]*(\|\| exit \d)?", line) for line in commands)


def _linters(top: Path) -> Iterator[Rule]:
    mentioning = (path for path in _matching(top, _LINTER_MENTIONS) if re.search(_LINTERS, text_of(path)))
    for path in (*_matching(top, _LINTER_FILES), *mentioning):
        yield Rule(f"a rule for Conventional Commits ({one_line(path.name)})", "subject", _SUBJECT)
    if (top / ".gitlint").is_file():
        yield Rule("gitlint (.gitlint)", "line-length", 72)
    for path in _matching(top, (".github/dco.y*ml", "DCO", "DCO.*")):
        yield Rule(f"a sign-off rule ({one_line(path.name)})", "signoff", True)


def _habits(repository: Repository, fewest_subjects: int) -> Iterator[Rule]:
    """Bots sign off and write typed subjects everywhere, and Strata's own commits show nothing of the team."""
    output = b""
    with suppress(StrataError):
        others = ("--no-merges", "--invert-grep", "--grep=^Strata-Act: ")
        output = repository.run("log", "-z", *others, f"--max-count={_RECENT}", "--format=%an%n%B", "HEAD", "--")
    commits = [text.partition("\n") for text in output.decode(errors="replace").split("\0") if text]
    messages = [message for author, _, message in commits if not re.search(r"(?i)\bbot\b", author)]
    signed = sum(bool(re.search(r"(?mi)^Signed-off-by: (?!.*\bbot\b)", message)) for message in messages)
    typed = sum(bool(re.match(rf"(?:{CONVENTIONAL_TYPES})(?:\(.*?\))?!?: ", message)) for message in messages)
    if signed and signed >= _USUAL * len(messages):
        yield Rule(f"sign-off on {signed} of its last {len(messages)} commits", "signoff", True)
    if typed >= max(_USUAL * len(messages), fewest_subjects):
        yield Rule(f"Conventional Commits subjects on {typed} of its last {len(messages)} commits", "subject", _SUBJECT)
