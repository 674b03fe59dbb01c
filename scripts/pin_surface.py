"""Adds what is newly offered to tests/public_surface.txt. It removes no line, and adds none while one is broken."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

if __name__ == "__main__":
    # The commands are run by the test, which has the fixed clock and the isolated home folder.
    command = [sys.executable, "-m", "pytest", "-q", "tests/surface"]
    sys.exit(subprocess.run(command, cwd=ROOT, env={**os.environ, "PIN_SURFACE": "1"}, check=False).returncode)
