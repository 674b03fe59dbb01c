"""What a file's path says about it: code, test, prose, manifest, or something that nobody wrote."""

from __future__ import annotations

import re
from functools import cache

from strata.core.anchors.patterns import pattern
from strata.core.anchors.words import word_set

_PROSE = word_set("""
    md mdx mdc markdown rst adoc txt org tex
""")
_DATA = word_set("""
    png jpg jpeg gif ico icns svg webp avif pdf zip gz tgz bz2 xz zst jar war class so dylib dll exe bin wasm woff
    woff2 ttf otf eot mp3 mp4 mov wav webm csv tsv jsonl ndjson parquet sqlite db log snap map patch diff po ipynb
    lock lockb sum pyc
""")
_PROSE_NAME = pattern(r"(change(log|s)|history|news|releases?|licen[cs]e|notice|authors|readme)(\.html)?|\.\w*rules")
_FOREIGN = pattern(r"(^|/)(node_modules|vendor|vendored|third[_-]party|site-packages|\.yarn|dist|cassettes)/|\.min\.")
_SAMPLE = pattern(r"(^|/)(_*(fixtures?|snapshots?|mocks?)_*|test-?_?data|examples?|samples?|templates?|golden)/", re.I)
_TEST = pattern(
    r"(^|/)(_*tests?_*|tests?[-_]\w+|\w+[-_]tests?|e2e|spec|test-?_?data|_*fixtures?_*)/"
    r"|(^|/)(test_[^/]*|conftest\.py|tests?\.rs)$|[._](tests?|spec)\.\w+$|[a-z]Tests?\.\w+$"
)
_TEST_CASE = pattern(r"(^|/)test_[^/]*$|[._](tests?|spec)\.\w+$|[a-z]Tests?\.\w+$")
_LOCKS = word_set("""
    package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock uv.lock poetry.lock pdm.lock pipfile.lock
    cargo.lock go.sum gradle.lockfile gemfile.lock composer.lock
""")
_MANIFEST = pattern(
    r"package\.json|pnpm-workspace\.yaml|pyproject\.toml|[\w.-]*requirements[\w.-]*\.(txt|in)|setup\.(py|cfg)|pipfile"
    r"|cargo\.toml|go\.mod|pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml|\.pre-commit-config\.ya?ml"
    r"|\.(python-version|node-version|nvmrc|tool-versions)|rust-toolchain(\.toml)?"
)


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def extension(path: str) -> str:
    _, dot, end = base_name(path).rpartition(".")
    return end.lower() if dot else ""


def is_lock(path: str) -> bool:
    return base_name(path).lower() in _LOCKS


def is_manifest(path: str) -> bool:
    name = base_name(path).lower()
    listed = _MANIFEST.fullmatch(name) or (name.endswith(".txt") and base_name(folder_of(path)) == "requirements")
    return bool(listed) and not is_foreign(path)


def is_prose(path: str) -> bool:
    name = base_name(path).lower()
    return (extension(name) in _PROSE and name != "cmakelists.txt") or bool(_PROSE_NAME.fullmatch(name))


@cache
def is_code(path: str) -> bool:
    """Whether a name in this file counts: source, scripts and settings, but no prose, data or other people's code."""
    if base_name(path) == "strata.toml":
        return False
    return not (extension(path) in _DATA or is_prose(path) or is_lock(path) or is_foreign(path))


def is_foreign(path: str) -> bool:
    return _FOREIGN.search(path) is not None


def is_sample(path: str) -> bool:
    """A fixture, example or template: a file that imitates some other project."""
    return _SAMPLE.search(path) is not None


@cache
def only_uses(path: str) -> bool:
    """A test case or a sample. The helpers and fixtures of tests are neither: rules do name what those declare."""
    return is_sample(path) or (is_test(path) and bool(_TEST_CASE.search(path) or extension(path) in ("json", "yaml")))


@cache
def is_test(path: str) -> bool:
    return _TEST.search(path) is not None
