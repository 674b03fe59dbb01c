"""The anchors in a shell command: its target or script, its program, its flags and its paths."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise

from strata.core.anchors.model import Anchor
from strata.core.anchors.patterns import pattern
from strata.core.anchors.shapes import path_anchor
from strata.core.anchors.words import word_set

SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")
TASK_RUNNERS = ("make", "just", "poe", "task")
_WRAPPER = pattern(
    r"(?:[$>%] |\w+=\S* |(?:sudo|env|time|exec|npx|bunx|uvx) (?:-\S+ )*|(?:uv|poetry|pdm|pipenv|hatch) run (?:--\S+ )*"
    r"|(?:pnpm|npm|yarn) (?:exec|dlx) )*"
)
# Options of the runners that take the next word.
_TAKES_WORD = word_set("""
    -C -f -F -w -d --directory --file --justfile --filter --prefix --workspace --cwd --dir
""")
_CARGO_SELECTORS = {"--bin": "--bin", "--example": "--example", "--test": "--test", "--bench": "--bench"} | {
    "-p": "-p",
    "--package": "-p",
    "--features": "--features",
    "--profile": "--profile",
}
_BUILT_IN = word_set("""
    install i ci add remove rm uninstall update upgrade up link unlink publish pack init create audit outdated list ls
    why version login x build run check clippy fmt doc test bench clean new tree fix
""")
_ALSO_SCRIPTS = word_set("""
    build check clean test fmt doc bench fix clippy
""")
_SYSTEM = word_set("""
    git gh cd ls cat echo export source cp mv rm mkdir touch chmod curl wget grep rg sed awk find tail head docker
    kubectl brew apt pip pip3 uv poetry go node deno python python3 bash sh zsh java mvn gradle open kill sleep
""")
# What these name need not exist before they are run.
_CREATES = word_set("""
    touch mkdir rm echo curl wget git gh mv
""")
_INTERPRETER = pattern(r"python[\d.]*|node|bun|deno|tsx|ts-node|bash|sh|zsh|ruby|uv")
_SCRIPT = pattern(r"\.(?:py|[cm]?[jt]s|sh|rb)$")
_VARIABLE_SET = pattern(r"(?<!\S)([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)=")
_TARGET = pattern(r"[A-Za-z_][\w:./-]*(?<![:.])")
_SUBCOMMAND = pattern(r"[a-z][a-z0-9]*(?:[-_:][a-z0-9]+)*")
_FLAG = pattern(r"--[a-z][a-z0-9]*(?:-[a-z0-9]+)*(?==|$)")


def command_anchors(line: str) -> Iterator[Anchor]:
    line = re.sub(r"\"[^\"]*\"|'[^']*'|<[^<>]*>|\$\([^()]*\)", "…", re.sub(r"(?:^|\s)#.*", "", line))
    yield from (Anchor("name", name) for name in _VARIABLE_SET.findall(line))
    for part in re.split(r"&&|\|\|?|;", line):
        part = " ".join(re.sub(r"\s\d?>.*", "", part).split()) + " "
        wrapper = _WRAPPER.match(part)
        words = [word.strip("[]()") for word in part[wrapper.end() if wrapper else 0 :].split()]
        if words:
            yield from _command(words[0], words[1:])


def _command(program: str, arguments: list[str]) -> Iterator[Anchor]:
    if program in TASK_RUNNERS:
        targets = _positionals(arguments)
        for target in targets if program == "make" else targets[:1]:
            yield Anchor("command", f"{program} {target}")
    elif program in SCRIPT_RUNNERS:
        yield from _script(program, _positionals(arguments))
    elif program == "cargo":
        yield from _cargo(arguments)
    elif program.startswith("python") and "-m" in arguments[:-1]:
        module = arguments[arguments.index("-m") + 1]
        if _TARGET.fullmatch(module):
            yield Anchor("name", module) if "." in module else Anchor("dependency", module)
    elif program not in _SYSTEM and _SUBCOMMAND.fullmatch(program):
        yield Anchor("dependency", program)
        yield from _own_program(program, arguments)
    if program in _CREATES:
        return
    yield from _passed_on(program, arguments)
    for before, word in zip(["", program, *arguments], [program, *arguments], strict=False):
        if before not in ("-o", "--output", "--out") and (anchor := path_anchor(word.partition("::")[0], exact=True)):
            yield anchor


def _passed_on(program: str, arguments: list[str]) -> Iterator[Anchor]:
    """The flags that are given to one of the project's scripts, or through a runner to its program."""
    words = [program, *arguments]
    script = next((n for n, word in enumerate(words[:3]) if _SCRIPT.search(word) and path_anchor(word)), None)
    if script is not None and (script == 0 or _INTERPRETER.fullmatch(program)):
        passed = words[script + 1 :]
    elif program in ("cargo", "npm"):
        passed = words[words.index("--") :] if "run" in words and "--" in words else []
    elif program in (*SCRIPT_RUNNERS, "go") and "run" in words:
        passed = list(dropwhile(lambda word: word.startswith("-"), words[words.index("run") + 1 :]))
    else:
        passed = []
    return (Anchor("name", flag[0]) for word in passed if (flag := _FLAG.match(word)))


def _positionals(arguments: list[str]) -> list[str]:
    found = []
    for before, word in zip(["", *arguments], arguments, strict=False):
        if word.startswith("-") or "=" in word or before in _TAKES_WORD:
            continue
        if not _TARGET.fullmatch(word):
            break
        found.append(word)
    return found


def _script(runner: str, words: list[str]) -> Iterator[Anchor]:
    words = words[2:] if words[:1] == ["workspace"] else words
    if words[1:] and words[0] in ("run", "run-script"):
        if not path_anchor(words[1]):
            yield Anchor("command", f"{runner} run {words[1]}")
    elif words and not path_anchor(words[0]):
        is_script = words[0] not in _BUILT_IN - _ALSO_SCRIPTS
        if (runner == "npm" and words[0] not in ("test", "start")) or (
            runner == "bun" and words[0] in ("test", "build")
        ):
            is_script = False
        if is_script:
            yield Anchor("command", f"{runner} {words[0]}")


def _cargo(arguments: list[str]) -> Iterator[Anchor]:
    words = [piece for word in arguments for piece in word.split("=", 1)]
    if words and words[0] not in _BUILT_IN and _SUBCOMMAND.fullmatch(words[0]):
        yield Anchor("command", f"cargo {words[0]}")
    for option, value in pairwise(words):
        if option == "--":
            break
        if option in _CARGO_SELECTORS and _SUBCOMMAND.fullmatch(words[0]):
            for name in filter(_TARGET.fullmatch, value.split(",")):
                yield Anchor("command", f"cargo {words[0]} {_CARGO_SELECTORS[option]} {name}")


def _own_program(program: str, arguments: list[str]) -> Iterator[Anchor]:
    """These count only if the project turns out to build a program of this name."""
    path = [program]
    for word in arguments[:2]:
        if not _SUBCOMMAND.fullmatch(word):
            break
        path.append(word)
        yield Anchor("command", " ".join(path))
    for word in arguments:
        if flag := _FLAG.match(word):
            yield Anchor("command", f"{program} {flag[0]}")
