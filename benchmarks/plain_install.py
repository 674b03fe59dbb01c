"""Runs a benchmark from the wheel, in a clean environment.

An editable install starts slowly, and that time would be in every baseline too, which flatters the ratios.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent


def is_plain() -> bool:
    """Whether this Python has Strata's files in its own site-packages."""
    return Path(sysconfig.get_path("purelib"), "strata", "__init__.py").is_file()


def install(folder: Path, extras: str = "") -> Path:
    """Builds the checkout's wheel, installs it in a new environment, and gives that environment's Python."""
    source = folder / "source"
    # From a copy, since setuptools would pack whatever an earlier build left in `build/`.
    for name in ("strata", "templates"):
        shutil.copytree(CHECKOUT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, source)
    venv.create(folder / "venv", with_pip=True, symlinks=os.name != "nt")
    python = folder / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    pip = [python, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", f"{source}[{extras}]" if extras else source], check=True)
    # As pipx and uv leave it. An old setuptools adds a hook to every start of Python.
    subprocess.run([*pip, "uninstall", "--yes", "setuptools"], check=True, stderr=subprocess.DEVNULL)
    return python


def require(extras: str = "") -> None:
    """Returns if Strata is installed plainly. Otherwise runs this script again from such an install, and exits."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if is_plain():
        return
    with tempfile.TemporaryDirectory() as folder:
        print("Installing the wheel in a clean environment...", file=sys.stderr)
        sys.exit(subprocess.call([install(Path(folder), extras), *sys.argv]))
