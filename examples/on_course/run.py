"""A goal, a hypothesis and a procedure, each decided by code and not by what anyone says. Needs no model.

Run it with `python examples/on_course/run.py`. It works in a temporary folder, and stops if a step does not go as told.
"""

import gzip
import json
import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def strata(project: Path, line: str, *, given: object = None, status: int = 0, says: str = "") -> None:
    """`given` goes to standard input as JSON."""
    text = "" if given is None else json.dumps(given)
    print(f"\n$ {f'echo {shlex.quote(text)} | ' * bool(text)}strata {line}")
    # The store is named, so that $STRATA_STORE cannot send the example to a real one.
    words = [sys.executable, "-m", "strata", *shlex.split(line), *([] if line == "init" else ["--store", "store"])]
    done = subprocess.run(words, cwd=project, input=text, capture_output=True, encoding="utf-8", check=False)
    print(done.stdout + done.stderr, end="", flush=True)
    if done.returncode != status or says not in done.stdout + done.stderr:
        sys.exit(f"Expected exit status {status} and {says!r}; the status was {done.returncode}.")


def goal(project: Path) -> None:
    print("\n== A goal stays in every briefing, and only its test completes it")
    terms, entry = project / "terms.py", project / "store/commitment/COM-NET-30.md"
    terms.write_text("NET_DAYS = 14\n", "utf-8")
    test = "--contains terms.py 'NET_DAYS = 30' --step edit terms.py"
    strata(project, f"goal add 'The code uses net 30' -s Planning --id COM-NET-30 {test}")
    strata(project, "brief 'the colour of the logo'", says="next step: edit terms.py")
    strata(project, "confirm COM-NET-30 --status settled", status=1, says="does not make it so")
    print("\nIts status is set to settled by hand.")
    entry.write_bytes(entry.read_bytes().replace(b"status: open", b"status: settled"))
    strata(project, "check", status=1, says="no passing receipt")
    strata(project, "goal check", status=1, says="open again")
    print("\nThe work is done.")
    terms.write_text("NET_DAYS = 30\n", "utf-8")
    strata(project, "goal step COM-NET-30 --action edit --target terms.py", says="aligned")
    strata(project, "goal check", says="complete goal COM-NET-30")


def hypothesis(project: Path) -> None:
    print("\n== Three failed predictions disprove a hypothesis, and what rests on it falls into doubt")
    strata(project, "file 'Gzip halves the size of the encrypted backups' -c hyp -s 'A guess' --id HYP-GZIP")
    strata(project, "file 'The smaller disk is enough' -c dec -s Budget --id DEC-DISK --depends-on HYP-GZIP")
    for level in (1, 6, 9):
        expected = {"json": "sizes.json", "key": "ratio", "at-most": 0.5, "action": f"compress at level {level}"}
        strata(project, "predict HYP-GZIP -", given=expected)
        backup = random.Random(level).randbytes(20_000)
        ratio = len(gzip.compress(backup, level)) / len(backup)
        (project / "sizes.json").write_text(json.dumps({"ratio": round(ratio, 3)}), "utf-8")
        strata(project, "observe", says="HYP-GZIP is disproven" if level == 9 else "MISMATCH")
    strata(project, "sweep", says="DEC-DISK [IN DOUBT")


def procedure(project: Path) -> None:
    print("\n== A procedure changes only if its graph stays sound and its score does not fall")

    def edge(source: str, target: str) -> dict[str, str]:
        return {"source": source, "target": target}

    nodes = [{"id": step, "description": f"{step.title()} the package"} for step in ("test", "build", "upload")]
    graph = {"nodes": nodes, "edges": [edge("test", "build"), edge("build", "upload")]}
    strata(project, "procedure add -", given={"id": "PRO-RELEASE", "claim": "How to release", "source": "Wiki"} | graph)
    scoring = shlex.quote(shlex.join([Path(sys.executable).as_posix(), (HERE / "score.py").as_posix()]))
    refine = f"procedure refine PRO-RELEASE --edits - --score-command {scoring}"
    strata(project, refine, given={"add_edges": [edge("build", "test")]}, status=1, says="cycle")
    strata(project, refine, given={"delete_nodes": ["test"]}, status=1, says="lower")
    announcing = {"add_nodes": [{"id": "announce"}], "add_edges": [edge("upload", "announce")]}
    strata(project, f"{refine} --id PRO-RELEASE-2", given=announcing)
    strata(project, "brief release", says="PRO-RELEASE [DEAD")


def main(project: Path) -> None:
    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    for key, value in (("user.name", "Example"), ("user.email", "example@example.com")):
        subprocess.run(["git", "config", key, value], cwd=project, check=True)
    strata(project, "init")
    goal(project)
    hypothesis(project)
    procedure(project)
    strata(project, "check")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        main(Path(folder))
