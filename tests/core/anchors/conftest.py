from textwrap import dedent

import pytest

from strata import Store


class Project:
    """A repository with code, and a store that has statements about it: `filed`, or `followed` in AGENTS.md."""

    def __init__(self, top, git, way):
        self.top, self.git, self.way = top, git, way
        self.store = Store.init(top / "store")

    def edit(self, files):
        """None deletes a file, and a pair replaces its first text by its second."""
        for path, content in files.items():
            file = self.top / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            elif isinstance(content, tuple):
                assert content[0] in file.read_text(encoding="utf-8")
                file.write_bytes(file.read_bytes().replace(*(each.encode() for each in content)))
            else:
                file.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())

    def commit(self, files, subject="Change the code"):
        self.edit(files)
        self.git("add", "-A")
        self.git("commit", "-qm", subject)
        return self.git("rev-parse", "HEAD")

    def state(self, *claims):
        if self.way == "followed":
            self.commit({"AGENTS.md": "# Rules\n\n" + "".join(f"- {claim}\n" for claim in claims)})
            self.store.follow(["AGENTS.md"])
        else:
            rows = [{"id": f"F-{n}", "claim": c, "category": "finding", "source": "test"} for n, c in enumerate(claims)]
            self.store.file_batch(rows)
        assert len(self.store.list()) == len(claims)

    def alarms(self):
        """For each claim that names code which has changed: the anchor, the change, and what it is now."""
        found = {fact.claim: [d for d in fact.doubts if d.kind == "code"] for fact in self.store.sweep()}
        return {
            claim: "; ".join(" ".join(filter(None, (d.anchor, d.change, d.now))) for d in doubts)
            for claim, doubts in found.items()
            if doubts
        }

    def expect(self, before, after, claims):
        """`claims` gives each statement the alarm that the change must raise, or None."""
        self.commit(before)
        self.state(*claims)
        assert self.alarms() == {}
        self.commit(after)
        assert self.alarms() == {claim: alarm for claim, alarm in claims.items() if alarm}


@pytest.fixture(params=["filed", "followed"])
def project(request, repo, git):
    return Project(repo, git, request.param)


@pytest.fixture
def filed(repo, git):
    return Project(repo, git, "filed")


@pytest.fixture
def followed(repo, git):
    return Project(repo, git, "followed")
