"""What a manifest lists: each dependency, the language and the project itself, with the versions that it asks for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from strata.core.anchors import roles
from strata.core.anchors.patterns import pattern
from strata.core.anchors.settings import document
from strata.core.anchors.source import Source
from strata.core.anchors.words import word_set

_REQUIREMENT = pattern(r"\s*([A-Za-z][\w.-]*)(?:\[[^\]]*\])?\s*((?:[<>=~!]=?[^;#]*)?)(?:[;#@].*)?")
_VERSION_FILES = {".python-version": "python", ".node-version": "node", ".nvmrc": "node", "rust-toolchain": "rust"}
_LANGUAGES = {"nodejs": "node", "node-js": "node", "golang": "go", "jdk": "java", "msrv": "rust", "rustc": "rust"}
# These are versioned in manifests, but a project does not stop using one by leaving it out.
RUNTIMES = word_set("""
    python node go rust java edition npm pnpm yarn bun uv pip project
""")
Listed = Iterator[tuple[str, Any]]


def normal(name: str) -> str:
    name = re.sub(r"[-_.]+", "-", name.lower())
    return _LANGUAGES.get(name, name)


def listed(source: Source) -> dict[str, list[str]] | None:
    """Versions by name; None if the manifest cannot be parsed."""
    name = roles.base_name(source.path).lower()
    if name.endswith((".json", ".toml", ".yaml", ".yml")) or name == "pipfile":
        data = document(source)
        if not isinstance(data, dict):
            return None
        pairs = _in_tables(data, "", 0)
    else:
        pairs = _in_text(name, source)
    found: dict[str, list[str]] = defaultdict(list)
    for each, specification in pairs:
        version = re.search(r"(?<![<\d.])(?<!<=)(?<!!=)\d+(?:\.\d+)*", str(specification or "").replace(" ", ""))
        scopes = re.findall(r"\A@([\w-]+)/core\Z", each)  # People say "Angular 17" of `@angular/core`.
        for known_as in (each, *scopes):
            found[normal(known_as)] += [version[0]] if version else []
    return dict(found)


def _in_tables(table: dict[str, Any], above: str, depth: int) -> Listed:
    for key, value in table.items():
        if re.search(r"(?i)dependencies$|^(?:dev-)?packages$|^requires$|^engines$|^catalog$|^dependency-groups$", key):
            yield from _dependencies(value) if above != "setuptools" else ()
        elif key in ("requires-python", "rust-version", "channel", "edition") and isinstance(value, str):
            yield {"requires-python": "python", "edition": "edition"}.get(key, "rust"), value
        elif key == "version" and above in ("", "project", "package", "poetry") and isinstance(value, str):
            yield "project", value
        elif key == "packageManager" and isinstance(value, str):
            yield value.partition("@")[::2]
        elif key == "repos" and isinstance(value, list):
            hooks = (hook for repo in value if isinstance(repo, dict) for hook in repo.get("hooks") or ())
            yield from ((str(hook.get("id")), None) for hook in hooks if isinstance(hook, dict))
        elif key in ("versions", "libraries", "plugins") and not depth and "libraries" in table:
            yield from _dependencies(value) if isinstance(value, dict) else ()
        elif isinstance(value, dict) and depth < 5 and key != "scripts":
            yield from _in_tables(value, key, depth + 1)


def _dependencies(value: Any) -> Listed:
    if isinstance(value, list):
        yield from _requirements(each for each in value if isinstance(each, str))
    elif isinstance(value, dict):
        for name, each in value.items():
            if isinstance(each, list):
                yield from _requirements(item for item in each if isinstance(item, str))
            else:
                version = each.get("version") if isinstance(each, dict) else each
                # Gradle writes `group:name:version`, or refers to a version by its key.
                yield name, None if isinstance(version, dict) else str(version or "").rpartition(":")[2]


def _requirements(lines: Iterable[str]) -> Listed:
    return ((found[1], found[2]) for line in lines if (found := _REQUIREMENT.fullmatch(line)))


def _in_text(name: str, source: Source) -> Listed:
    code = source.code
    if name in _VERSION_FILES:
        yield _VERSION_FILES[name], code
    elif name == ".tool-versions":
        yield from re.findall(r"(?m)^(\S+)[ \t]+(\S+)", code)
    elif name == "go.mod":
        yield from (("go", version) for version in re.findall(r"(?m)^go (\S+)", code))
        for module, version in re.findall(r"(?m)^(?:require)?[ \t]+(\S+\.\S+) v(\S+)", code):
            yield module, version
            if f"{module} v{version} // indirect" in source.text:
                continue  # Nobody chose it, so nobody calls it by its short name.
            yield re.sub(r"[/.]v\d+$", "", module).rpartition("/")[2], version
    elif name == "pom.xml":
        yield from re.findall(r"<artifactId>([^<]+)</artifactId>\s*(?:<version>([^<]+))?", code)
        yield from (("java", each) for each in re.findall(r"<maven\.compiler\.\w+>(\d[^<]*)", code))
        yield from re.findall(r"<([\w.-]+)[.-]version>(\d[^<]*)", code)
        yield from re.findall(r"<artifactId>([^<]+?)(?:-starter)?-(?:parent|bom)</artifactId>\s*<version>([^<]+)", code)
    elif name.startswith("build.gradle"):
        yield from re.findall(r"""["'][\w.-]+:([\w.-]+)(?::([^"']*))?["']""", code)
        yield from re.findall(r"""\bid[ (]["'](?:[\w.-]+\.)?([\w-]+)["']\)?(?: version ["']([^"']+))?""", code)
        java = re.findall(r"(?:LanguageVersion\.of\(|JavaVersion\.VERSION_(?:1_)?|jvmToolchain\()(\d+)", code)
        yield from (("java", each) for each in java)
    elif name == "setup.py":
        yield from (("python", each) for each in re.findall(r"""python_requires\s*=\s*["']([^"']+)""", code))
        for block in re.findall(r"(?s)_requires?\s*=\s*[\[{](.*?)[\]}]\s*[,)]", code):
            yield from _requirements(re.findall(r"""["']([^"']+)["']""", block))
    else:
        yield from _requirements(code.split("\n"))
