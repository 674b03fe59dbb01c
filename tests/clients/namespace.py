"""How to start a program with no network here. Run by itself, it exits 1 and says why if there is no way."""

import shutil
import subprocess
import sys
from functools import cache

NO_WAY = (
    "No network namespace can be made here, and the clients never run without one. "
    "It takes root with CAP_SYS_ADMIN, or user namespaces: `unshare --net --map-current-user true` must succeed."
)
# A user stays who they are: as a mapped root, Codex would take the real root's folder in /tmp for its own.
_WAYS = (["unshare", "--net"], ["unshare", "--net", "--map-current-user", "--keep-caps"])


@cache
def isolation():
    """The words to put before the command, or None."""
    ways = _WAYS if shutil.which("unshare") else ()
    works = (way for way in ways if subprocess.run([*way, "true"], capture_output=True, check=False).returncode == 0)
    return next(works, None)


if __name__ == "__main__":
    sys.exit(None if isolation() else f"error: {NO_WAY}")
