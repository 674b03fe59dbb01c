"""How the time to build a site grows with the store, and how quickly its pages answer in a browser.

    python benchmarks/site.py [--sizes 2500 5000 10000] [--shapes mixed chain tower] [--browser]

The stores are generated. `mixed` has short chains, premises and 50 topics. The other two are worst cases: `chain` is
one chain of supersessions, and `tower` one chain of premises on a dead one. Each entry has dates of its own.
`--browser` needs Playwright, and chromium on the PATH.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from strata import Store

NOW = "2026-06-01T12:00:00Z"
SHAPES = ("mixed", "chain", "tower")
# Runs a control's handler and then forces the layout, which is what a person waits for.
TIMED = """([id, values]) => values.map((value) => {
    const control = Object.assign(document.getElementById(id), {value});
    const began = performance.now();
    control.dispatchEvent(new Event('input', {bubbles: true}));
    document.body.offsetHeight;
    return performance.now() - began;
})"""


def links(shape: str, number: int, chance: random.Random) -> str:
    if number == 0:
        return "status: disproven\n"
    if shape != "mixed":
        return f"{'supersedes' if shape == 'chain' else 'depends-on'}: [E-{number - 1}]\n"
    premises = ", ".join(f"E-{chance.randrange(number)}" for _ in range(chance.choice((0, 0, 1, 2))))
    return f"depends-on: [{premises}]\n" + (f"supersedes: [E-{number - 1}]\n" if chance.random() < 0.15 else "")


def make_store(root: Path, shape: str, size: int) -> tuple[Store, list[str]]:
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=chance.randint(3, 9))) for _ in range(5000)]
    (root / "finding").mkdir(parents=True)
    (root / "strata.toml").write_text("format = 1\n", encoding="utf-8")
    for number in range(size):
        day = date.fromisoformat(NOW[:10]) - timedelta(days=size - number)
        claim, body = (" ".join(chance.choices(words, k=length)) for length in (10, 40))
        (root / f"finding/E-{number}.md").write_text(
            f"---\nsource: benchmark\nvalid-from: {day}\nrecorded-at: {day}T09:00:00Z\ntopics: [topic-{number % 50}]\n"
            f"{links(shape, number, chance)}---\n# {claim}\n\n{body}\n",
            encoding="utf-8",
        )
    return Store(root, now=NOW), words


def in_browser(site: Path, words: list[str]) -> str:
    from playwright.sync_api import sync_playwright

    trials = (("search", "q", words[:9]), ("layers", "known-at", [f"2025-0{month}-01" for month in range(1, 10)]))
    figures = []
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(offline=True)
        page.goto((site / "index.html").as_uri())
        for name, control, values in trials:
            began = time.perf_counter()
            page.goto((site / f"{name}.html").as_uri())
            opened = (time.perf_counter() - began) * 1000
            times = page.evaluate(TIMED, [control, values])
            figures.append(
                f"  {name}: opens in {opened:.0f} ms; "
                f"answers in {times[0]:.0f} ms at first, then a median of {statistics.median(times[1:]):.0f} ms"
            )
        browser.close()
    return "\n".join(figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2500, 5000, 10000])
    parser.add_argument("--shapes", choices=SHAPES, nargs="+", default=SHAPES)
    parser.add_argument("--browser", action="store_true", help="also time the pages of each shape's largest site")
    options = parser.parse_args()
    for shape in options.shapes:
        for size in options.sizes:
            with tempfile.TemporaryDirectory() as folder:
                store, words = make_store(Path(folder, "store"), shape, size)
                store.list(limit=1)  # The index is not the site's cost.
                site = Path(folder, "site")
                wall, processor = time.perf_counter(), time.process_time()
                store.site(site)
                wall, processor = time.perf_counter() - wall, time.process_time() - processor
                megabytes = sum(path.stat().st_size for path in site.rglob("*")) / 1e6
                print(
                    f"{shape} {size:,}: {processor:.1f} s of CPU, {wall:.1f} s in all, {megabytes:.0f} MB", flush=True
                )
                if options.browser and size == max(options.sizes):
                    print(in_browser(site, words), flush=True)


if __name__ == "__main__":
    main()
