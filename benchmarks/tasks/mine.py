"""Make tasks for `replay.py` from a project whose commits cite its decision records.

    python benchmarks/tasks/mine.py CLONE OWNER/NAME docs/adr COMMIT > tasks.json

A task is a commit after COMMIT whose message cites one or two records that exist at COMMIT. Its prompt is the subject
without the citation, and its paths are the source files that it changed.
"""

import argparse
import json
import re
import subprocess

CITATION = re.compile(r"(?i)\bADR[-_ ]?0*(\d+)\b")
NOT_SOURCE = re.compile(r"(?i)(^|/)(docs?|tests?|specs?)/|[._]test\.|test_|\.(md|rst|lock|sum|json|txt)$")
MOST_PATHS = 5
FORMAT = "--format=%x01%h%x02%B%x02"


def git(clone, *arguments):
    return subprocess.run(["git", "-C", clone, *arguments], capture_output=True, text=True, check=True).stdout


def tasks(clone, folder, commit):
    files = set(git(clone, "ls-tree", "-r", "--name-only", commit).splitlines())
    numbered = ((re.match(rf"{re.escape(folder)}/[^/\d]*(\d+)[^/]*\.md$", path), path) for path in sorted(files))
    records = {int(found[1]): path for found, path in numbered if found}
    log = git(clone, "log", "--no-merges", "--no-renames", "--reverse", "--name-only", FORMAT, f"{commit}..HEAD")
    for block in log.split("\x01")[1:]:
        name, message, changed = block.split("\x02")
        cited = {int(number) for number in CITATION.findall(message)}
        paths = [path for path in changed.split("\n") if path in files and not NOT_SOURCE.search(path)]
        if 0 < len(cited) <= 2 and cited <= records.keys() and 0 < len(paths) <= MOST_PATHS:
            prompt = " ".join(re.sub(r"\(#\d+\)", "", CITATION.sub("", message.partition("\n")[0])).split())
            yield {"commit": name, "prompt": prompt, "paths": paths, "records": [records[n] for n in sorted(cited)]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("clone", "repo", "folder", "commit"):
        parser.add_argument(name)
    given = parser.parse_args()
    commit = git(given.clone, "rev-parse", given.commit).strip()
    found = list(tasks(given.clone, given.folder, commit))
    print(json.dumps([{"repo": given.repo, "commit": commit, "folder": given.folder, "tasks": found}], indent=1))


if __name__ == "__main__":
    main()
