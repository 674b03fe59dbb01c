"""Runs the example or the tests from a checkout, with nothing installed but Python and Git.

python3 scripts/dev.py demo [TOPIC...]    brief the example store
python3 scripts/dev.py test [PYTEST ARG...]
python3 scripts/dev.py install EXTRA      only set up .venv, with that extra
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")


def install(extra: str) -> None:
    """Makes .venv and installs the checkout into it, unless that was done for this very pyproject.toml."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    marker = VENV / f"installed-{extra or 'core'}"
    if PYTHON.exists() and marker.exists() and marker.read_text() == wanted:
        return
    print("Setting up .venv (once)...", file=sys.stderr)
    if not PYTHON.exists() or subprocess.call([PYTHON, "-m", "pip", "--version"], stdout=subprocess.DEVNULL):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    target = f".[{extra}]" if extra else "."
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install Strata into .venv: see its message above.")
    marker.write_text(wanted)


def run(*arguments: str) -> int:
    env = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"}
    # The tests start Strata hundreds of times, which is slow if each start must compile it.
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    return subprocess.call([PYTHON, "-m", *arguments], cwd=ROOT, env=env)


def memory_folder() -> str | None:
    """The tests write many small files, and take a quarter less time in memory. Containers often have too little."""
    folder = "/dev/shm"
    if "TMPDIR" in os.environ or sys.platform != "linux" or not os.access(folder, os.W_OK):
        return None
    can_run_scripts = not os.statvfs(folder).f_flag & os.ST_NOEXEC
    return folder if can_run_scripts and shutil.disk_usage(folder).free > 4 << 30 else None


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  This script is what meets an old Python first.
        sys.exit(f"Strata needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    task, *rest = sys.argv[1:] or [""]
    if task == "demo":
        install("")
        return run("strata", "brief", "--store", "store", *(rest or ["overdue invoices"]))
    if task == "test":
        install("test")
        with tempfile.TemporaryDirectory(dir=memory_folder(), ignore_cleanup_errors=True) as scratch:
            parallel = ("--numprocesses=auto", "--maxprocesses=8", "--dist=worksteal")
            return run("pytest", "-q", *parallel, f"--basetemp={scratch}", *rest)
    if task == "install" and len(rest) == 1:
        install(rest[0])
        return 0
    print(__doc__, file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
