"""Random things that a team does to one repository, and an oracle that knows only which claims an act has killed.

Each claim has a word of its own, by which it is recognised under any ID and in any spelling.
"""

import random
import re
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from strata import StrataError

WORDS = ["".join(parts) for parts in product(("bar", "kel", "mon", "tiv", "zor", "qua"), "aiou", ("dax", "lim", "nop"))]
BRANCHES = ("main", "topic")
RULE_FILES = ("AGENTS.md", "CLAUDE.md")
# What an act may rightly answer to a request that was drawn at random.
REFUSALS = (
    *("already-dead", "already-superseded", "dead-claim", "successor-live", "not-dead", "not-buried", "id-taken"),
    *("duplicate-id", "supersession-cycle", "dead-successor", "end-scheduled"),
)


def word_in(text):
    return next(word for word in re.findall("[a-z]+", text.lower()) if word in WORDS)


@dataclass
class Knowledge:
    """What has been done on one branch.

    A pardon (`revive`, `--despite`) is a word and a step. A kill is a word and the pardons that its branch knew of,
    and counts until another one comes.
    """

    stated: set = field(default_factory=set)
    kills: set = field(default_factory=set)
    pardons: set = field(default_factory=set)
    # Claims that someone removed or folded away, which are neither killed nor owed to anyone.
    waived: set = field(default_factory=set)

    def learn(self, other):
        for name, known in vars(other).items():
            getattr(self, name).update(known)

    def pardons_of(self, word):
        return frozenset(pardon for pardon in self.pardons if pardon[0] == word)

    @property
    def killed(self):
        return {word for word, known in self.kills if known == self.pardons_of(word)}

    @property
    def untouched(self):
        return self.stated - self.waived - {word for word, _ in self.kills}


class Team:
    def __init__(self, seed, store, git):
        self.rng, self.store, self.git = random.Random(seed), store, git
        self.step, self.story = 0, []
        self.branch, self.knowledge = "main", {name: Knowledge() for name in BRANCHES}
        self.unused = self.rng.sample(WORDS, len(WORDS))
        self.claims, self.premises, self.saved = {}, {}, []
        for name in RULE_FILES:
            Path(name).write_text(f"# Rules\n\n- {self._new_claim()}\n")
        Path(".gitattributes").write_text("".join(f"{name} merge=union\n" for name in RULE_FILES))
        self._git_commit()
        store.follow(list(RULE_FILES))
        self.known.stated.update(self.claims)
        self.facts = store.list()
        for _ in range(3):
            self.file()
        git("branch", "topic")
        self.knowledge["topic"].learn(self.known)
        self.facts = store.list()

    @property
    def known(self):
        return self.knowledge[self.branch]

    def play(self):
        """Does one thing. A refusal changes neither the store nor the oracle."""
        self.step += 1
        (move,) = self.rng.choices(list(MOVES), list(MOVES.values()))
        self.story.append(f"{self.step} on {self.branch}: {move}")
        try:
            getattr(self, move)()
        except StrataError as error:
            assert error.code in REFUSALS, error
            self._tell(f"refused as {error.code}")
        except _NoneToChoose:
            self.story.pop()
        self.facts = self.store.list()

    def broken_by_code(self):
        return {path.stem for path in Path().glob("*.py") if "= 30" not in path.read_text()}

    def _tell(self, *words):
        self.story[-1:] = [" ".join((*self.story[-1:], *words))]

    def _choice(self, items):
        if not (items := list(items)):
            raise _NoneToChoose
        return self.rng.choice(items)

    def _pick(self, *standings, has_file=False):
        facts = (fact for fact in self.facts if fact.standing in (standings or ("live", "doubt", "dead")))
        fact = self._choice(each for each in facts if not (has_file and each.followed))
        self._tell(f"{fact.id} ({word_in(fact.claim)}, {fact.standing})")
        return fact

    def _new_claim(self):
        word = self.unused.pop()
        shapes = ("Always run the {} job twice.", "The {} job skips the _build folder", "The {} job is *never* retried")
        self.claims[word] = self.rng.choice(shapes).format(word)
        return self.claims[word]

    def _any_claim(self):
        """One that someone has stated on some branch, and that rests on nothing."""
        return self.claims[self._choice(word for word in self.claims if word not in self.premises)]

    def _new_id(self):
        """There are few, so that two branches often take the same one."""
        taken = {fact.id for fact in self.facts}
        return next(name for n in range(self.rng.randint(1, 3), 99) if (name := f"F{n}") not in taken)

    def _file(self, claim, **options):
        name = self._new_id()
        self._tell(name, word_in(claim))
        self.facts += self.store.file(claim, "finding", "Docs", id=name, **options).entries
        self.known.stated.add(word_in(claim))

    def _kill(self, fact):
        self.known.kills.add((word := word_in(fact.claim), self.known.pardons_of(word)))

    def _git_commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", f"Step {self.step}", "--allow-empty")

    def _record(self):
        """Hand edits are seen as they lie, and then committed by Strata or with plain Git."""
        self.facts = self.store.list()
        assert_promise(self)
        if self.rng.random() < 0.5:
            self._tell(f"[{self.store.commit().summary}]")
        self._git_commit()

    def file(self):
        self._file(self._new_claim())

    def file_conclusion(self):
        premise, claim = self._pick("live"), self._new_claim()
        self.premises[word_in(claim)] = word_in(premise.claim)
        self._file(claim, depends_on=premise.id)

    def file_twin(self):
        self._file(self._any_claim(), body=f"Seen at step {self.step}.")

    def file_despite(self):
        dead = self._pick("dead")
        if (word := word_in(dead.claim)) not in self.premises:
            self._file(self.claims[word], despite=dead.id, body=f"True again at step {self.step}.")
            self.known.pardons.add((word, self.step))

    def file_about_code(self):
        word = self.unused.pop()
        self.claims[word], self.premises[word] = f"The job limit `{word.upper()}_LIMIT` is 30", None
        Path(f"{word}.py").write_text(f"{word.upper()}_LIMIT = 30\n")
        self._git_commit()
        self._file(self.claims[word])

    def edit_code(self):
        path = self._choice(sorted(Path().glob("*.py")))
        self._tell(path.name)
        path.write_text(path.read_text().replace("30", "45"))
        self._record()

    def bury(self):
        fact = self._pick("live", "doubt")
        self.store.bury(fact.id, f"Wrong at step {self.step}", status=self.rng.choice(("disproven", "retired")))
        self._kill(fact)

    def supersede(self):
        fact, claim = self._pick("live", "doubt"), self._new_claim()
        self.premises[word_in(claim)] = None
        self._tell("->", name := self._new_id(), word_in(claim))
        self.store.supersede(fact.id, claim, "Docs", id=name, disproven=self.rng.random() < 0.3)
        self._kill(fact)
        self.known.stated.add(word_in(claim))

    def revive(self):
        fact = self._pick("dead")
        self.store.revive(fact.id, "Right after all")
        self.known.pardons.add((word_in(fact.claim), self.step))

    def confirm(self):
        fact = self._pick("live", "doubt")
        if word_in(fact.claim) not in self.broken_by_code():
            self.store.confirm(fact.id, evidence=f"Run {self.step}", status="settled")

    def fold(self):
        words = [word_in(each.claim) for each in self.facts if each.standing != "dead"]
        word = self._choice(each for each in words if words.count(each) > 1)
        twins = [each.id for each in self.facts if each.standing != "dead" and word_in(each.claim) == word]
        folded, kept = self.rng.sample(twins, 2)
        self._tell(folded, "into", kept)
        self.store.merge(folded, kept)

    def copy(self):
        """A copy of the file as it is, or as it was when someone kept one."""
        fact = self._pick(has_file=True)
        self.saved.append((self.store.root / fact.path).read_bytes())
        data = self.rng.choice([each for each in self.saved if not re.search(rb"(?m)^(depends-on|super)", each)] or [0])
        if data:
            self._tell("as", name := f"COPY-{self.step}", word_in(data.decode().rpartition("\n# ")[2]))
            (self.store.root / f"finding/{name}.md").write_bytes(data)
            if re.search(rb"(?m)^status: (disproven|retired)", data):
                self.known.waived.add(word_in(data.decode().rpartition("\n# ")[2]))
            self._record()

    def rename(self):
        path = self.store.root / self._pick(has_file=True).path
        path.rename(path.with_stem(f"MOVED-{self.step}"))
        self._record()

    def write_afresh(self):
        fact = self._pick("dead", has_file=True)
        front = self.rng.choice(("", "---\nstatus: settled\nsource: agent\n---\n"))
        name = self.rng.choice((fact.path, f"finding/NOTE-{self.step}.md"))
        if word_in(fact.claim) not in self.premises:
            self._tell("as", name)
            (self.store.root / name).write_text(f"{front}# {fact.claim}\n")
            if name == fact.path and sum(word_in(each.claim) == word_in(fact.claim) for each in self.facts) > 1:
                # A limit that the guarantees state: its twins are in doubt again only once the burial is back.
                self._tell(f"[{self.store.commit().summary}]")
            self._record()

    def format(self):
        """What Prettier does to these files. The real tools run in `core/format/test_formatters.py`."""
        for path in (*self.store.root.glob("*/*.md"), *map(Path, RULE_FILES)):
            text = re.sub(r"(?m)^((?:#|-) .*) _build", r"\1 \\_build", path.read_text())
            path.write_text(re.sub(r"(?m)^((?:#|-) .*)\*never\*", r"\1_never_", text).replace("---\n# ", "---\n\n# "))
        self._record()

    def add_rule(self):
        claim, name = self.rng.choice((self._new_claim, self._any_claim))(), self.rng.choice(RULE_FILES)
        self._tell(word_in(claim), "to", name)
        Path(name).write_text(f"{Path(name).read_text()}- {claim}\n")
        self.known.stated.add(word_in(claim))
        self._record()

    def move_rule(self):
        """To the other file, or out of both."""
        source, target = map(Path, self.rng.sample(RULE_FILES, 2))
        line = self._choice(re.findall(r"(?m)^- .*\n", source.read_text()))
        source.write_text(source.read_text().replace(line, "", 1))
        self.known.waived.add(word_in(line))
        self._tell(word_in(line), "from", source.name)
        if self.rng.random() < 0.7:
            self._tell("to", target.name)
            target.write_text(target.read_text() + line)
        self._record()

    def switch(self):
        self.branch = self._other()
        self.git("checkout", "-q", self.branch)

    def _other(self):
        return next(name for name in BRANCHES if name != self.branch)

    def merge(self):
        """One that leaves something to a person is given up."""
        self.git("merge", "--no-commit", "--no-ff", self._other(), check=False)
        names = [path.stem for path in self.store.root.glob("*/*.md")]
        if is_shared := len(set(names)) < len(names):  # Git sees no conflict between two folders.
            assert "facts may be missing" in self.store.brief("job").text
        if is_shared or self.git("ls-files", "--unmerged") or "stale-link" in [p.code for p in self.store.check()]:
            self._tell(f"[{self.store.resolve().summary}]")
        if left := self.git("diff", "--name-only", "--diff-filter=U"):
            self._tell("given up for", *left.split())
            self.git("reset", "-q", "--hard")
            self.git("clean", "-qfd")
            return
        self.known.learn(self.knowledge[self._other()])
        self._git_commit()
        self._record()


MOVES = {
    "file": 1,
    "file_conclusion": 2,
    "file_twin": 2,
    "file_despite": 1,
    "file_about_code": 1,
    "edit_code": 1,
    "bury": 4,
    "supersede": 3,
    "revive": 1,
    "confirm": 2,
    "fold": 2,
    "copy": 2,
    "rename": 3,
    "write_afresh": 2,
    "format": 1,
    "add_rule": 2,
    "move_rule": 2,
    "switch": 6,
    "merge": 5,
}


class _NoneToChoose(Exception):
    pass


def assert_promise(team):
    """No killed claim is plainly current, nor what rests on one, and no other claim is lost or called dead."""
    listing = (f"{f.id} {word_in(f.claim)} {f.status} {f.standing} {[d.kind for d in f.doubts]}" for f in team.facts)
    told = "\n".join(("", *team.story, "", *listing))
    briefed = team.store.brief("job", budget=100_000).entries
    current = {word_in(fact.claim) for fact in briefed if fact.details["section"] == "current"}
    current |= {word_in(fact.claim) for fact in team.facts if fact.standing == "live"}
    fallen = team.known.killed | team.broken_by_code()
    assert not current & fallen, f"killed, yet current: {current & fallen}{told}"
    resting = {word for word, premise in team.premises.items() if premise in fallen}
    assert not current & resting, f"current on a fallen premise: {current & resting}{told}"
    lost = team.known.untouched - {word_in(fact.claim) for fact in team.facts if fact.standing != "dead"}
    assert not lost, f"never killed, yet dead or gone: {lost}{told}"
