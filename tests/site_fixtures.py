"""Stores with every kind of link and damage, sites built of them, and a browser to open them in."""

import json
import random
import shutil
from pathlib import Path

import pytest

from strata import Store
from strata.core.rules.receipts import probe_hash

EXAMPLE = Path(__file__).parents[1] / "store"
# Neighbouring days, so that each is the day before or after a boundary too. The clock stands at noon on 1 June.
DAYS = ["2026-05-27", "2026-05-28", "2026-05-29", "2026-05-30", "2026-05-31", "2026-06-01", "2026-06-02"]
# Chromium starts processes for its own toolbar and for each navigation, which cost more than the pages do. This list
# takes the place of Playwright's, so its last line repeats what keeps the browser off the network.
UNWANTED = (
    "RenderDocument,BackForwardCache,ProactivelySwapBrowsingInstance,SpareRendererForSitePerProcess,PaintHolding,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,"
    "MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,LensOverlay,HttpsUpgrades,Translate"
)
PROBE = {"file": "VERSION", "contains": "2"}
HOSTILE = """
---
source: "<img src=x onerror=window.hacked=1>"
recorded-at: 2026-01-01T00:00:00Z
recorded-by: "<script>window.hacked=1</script>"
topics: ["<svg onload=window.hacked=1>", "__proto__", "it's"]
depends-on: ["<b>gone</b>"]
evidence: ["javascript:window.hacked=1", 'https://example.invalid/"onclick="window.hacked=1']
"<i>key</i>": "</dd><script>window.hacked=1</script>"
---
# </title></script><script>window.hacked=1</script> `<b>hostile</b>` \u202e claim

<script>window.hacked=1</script>

<iframe src="https://example.invalid/"></iframe> <a href="javascript:window.hacked=1">raw</a>

[one](javascript:window.hacked=1) [two](JaVaScRiPt&colon;window.hacked=1) [three](data:text/html,x)
[four](data:image/png;base64,AAAA) [five](//example.invalid/x) [six](../../../secret.html)
<vbscript:x> [seven](ms-word:x)
![pixel](https://example.invalid/pixel.png) ![inline](data:image/png;base64,AAAA) ![local](../secret.png)
[title](https://example.invalid/ '"><script>window.hacked=1</script>')

| a | b |
|--:|:-:|
| 1 | 2 |

```"><script>window.hacked=1</script>
code
```

# main
"""


@pytest.fixture
def example(repo):
    shutil.copytree(EXAMPLE, repo / "store", ignore=shutil.ignore_patterns(".strata"))
    return Store(repo / "store")


@pytest.fixture
def hostile(store, write):
    write("finding/HOSTILE.md", HOSTILE)
    return store


@pytest.fixture
def days():
    return ["2026-05-26", *DAYS, "2026-06-03"]


@pytest.fixture
def tangle(store, write):
    """`tangle(seed)` fills the store, and a mount, with small knots of every kind of link, act and damage."""

    def fill(seed, knots=8):
        chance = random.Random(seed)
        mounted = Store.init(store.root.parent / "team", commit=False)
        with (store.root / "strata.toml").open("a", encoding="utf-8") as config:
            config.write('\n[mounts]\nteam = "../team"\n')
        for knot in range(knots):
            names = [f"K{knot}-{letter}" for letter in "ABCDEFG"]
            targets = [*names, *names, f"K{knot}-missing", f"k{knot}-alias", f"team:T{knot}"]
            for name in names:
                for path, text in _files(chance, name, targets, f"k{knot}-alias" if name == names[0] else None):
                    write(path, text)
            (mounted.root / "finding").mkdir(exist_ok=True)
            fields = {"recorded-at": _stamp(chance), "valid-from": DAYS[0], "valid-until": chance.choice(DAYS)}
            (mounted.root / f"finding/T{knot}.md").write_text(_text(fields, "A private claim"), encoding="utf-8")
        return store

    return fill


def _stamp(chance):
    return f"{chance.choice(DAYS[:2] + DAYS)}T{chance.choice(['00:00:00', '09:00:00', '23:59:59'])}Z"


def _text(fields, claim):
    return "---\n" + "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items()) + f"---\n# {claim}\n"


def _some_fields(chance, targets):
    def some(most):
        return chance.sample(targets, chance.randint(1, most))

    choices = (
        (0.3, "status", chance.choice(["settled", "open", "open", "superseded", "retired", "disproven", "rejected"])),
        (0.6, "valid-from", chance.choice(DAYS[:4] + DAYS)),
        (0.1, "valid-until", chance.choice(DAYS[3:])),
        (0.1, "supersedes", some(1)),
        (0.12, "superseded-by", some(3)),
        (0.5, "depends-on", [" or ".join(some(2)) for _ in range(chance.randint(1, 2))]),
        (0.3, "related", some(2)),
        (0.06, "merged-into", chance.choice(targets)),
        (0.1, "split", "true"),
        (0.6, "topics", [chance.choice(["red", "Blue"])]),
    )
    return {key: value for odds, key, value in choices if chance.random() < odds}


def _files(chance, name, targets, alias):
    fields = {**_some_fields(chance, targets), **({"aliases": [alias]} if alias else {})}
    folder = "contradiction" if chance.random() < 0.15 else "finding"
    history = []
    for at in sorted(_stamp(chance) for _ in range(chance.choice([0, 0, 1, 2]))):
        changed = dict(list(_some_fields(chance, targets).items())[chance.randint(0, 1) :])
        was = {key: fields[key] for key in changed if key in fields}
        history.append({"at": at, "act": "edit", "was": was, "set": changed})
        # Now and then the keys disagree with the history, as after a hand edit.
        fields.update(changed if chance.random() < 0.85 else {})
    if fields.get("valid-until", "9") < fields.get("valid-from", ""):
        del fields["valid-until"]
    fields |= {"history": history} if history else {}
    fields |= {"recorded-at": min(_stamp(chance), _stamp(chance))} if chance.random() < 0.92 else {}
    fields |= {"claim-hash": "00000000"} if chance.random() < 0.1 else {}
    if chance.random() < 0.1:
        fields["probes"] = [PROBE]
        for number, (at, outcome) in enumerate(
            zip(sorted(_stamp(chance) for _ in "ab"), ("mismatch", "match"), strict=True)
        ):
            receipt = {"kind": "receipt", "recorded-at": at, "about": [name], "probe": probe_hash(PROBE)}
            receipt |= {"outcome": outcome, "follows": [f"{name}-0"] if number else []}
            yield f"journal/{name}-{number}.md", _text(receipt, "Receipt")
    if chance.random() < 0.03:
        yield f"risk/{name}.md", _text({"recorded-at": _stamp(chance)}, "A twin")
    broken = f"---\nsupersedes: [{chance.choice(targets)}]\nstatus: [\n---\n# Broken\n"
    yield f"{folder}/{name}.md", broken if chance.random() < 0.04 else _text(fields, f"Claim {name}")


@pytest.fixture(scope="module")
def driver():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed (the `browser` extra)")
    with playwright.sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(driver):
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if found is None:
        pytest.skip("there is no chromium on the PATH")
    started = driver.chromium.launch(
        executable_path=found, args=["--disable-gpu", "--disable-quic", f"--disable-features={UNWANTED}"]
    )
    yield started
    started.close()


@pytest.fixture
def page(browser):
    """A page with no network. The test fails if it logs an error, breaks its policy or asks for more than a file."""
    context = browser.new_context(offline=True, viewport={"width": 1200, "height": 800})
    opened = context.new_page()
    faults = []
    opened.on("pageerror", lambda error: faults.append(str(error)))
    opened.on("console", lambda message: message.type == "error" and faults.append(message.text))
    opened.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
    opened.faults = faults
    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def built(tmp_path):
    """`built(store, **options)` builds a site, and gives its address as a folder."""

    def build(store, **options):
        return Path(store.site(tmp_path / "site", **options)["path"]).as_uri()

    return build
