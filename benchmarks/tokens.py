"""Compare the token estimate with two real tokenizers.

    npm install --prefix DIR js-tiktoken
    python benchmarks/tokens.py DATA --tiktoken DIR [--json]

English is the Markdown under DATA, code is Python's standard library, and the other languages are the system's
gettext catalogues. Briefing lines are generated around the headings of the Markdown.
"""

import argparse
import gettext
import json
import random
import re
import statistics
import subprocess
import sysconfig
from pathlib import Path

from strata.core.model.entry import CATEGORIES
from strata.core.text.tokens import estimate

LANGUAGES = ("ko", "zh_CN", "zh_TW", "ja", "ru", "uk", "el", "ar", "he", "hi", "th", "vi", "de", "fr", "es", "pl", "tr")
SAMPLE_CHARACTERS = 1500
COUNT = """
const {getEncoding} = require("js-tiktoken");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
const counts = ["o200k_base", "cl100k_base"].map(getEncoding).map(e => texts.map(t => e.encode(t, [], []).length));
console.log(JSON.stringify(counts));
"""


def lines_of(paths: list[Path]) -> list[str]:
    return [line for path in paths for line in path.read_text("utf-8", "replace").splitlines() if len(line) < 1000]


def translations(folder: Path) -> list[str]:
    """Translated messages that are mostly words, not format strings or lists of options."""
    found = []
    for path in sorted(folder.glob("LC_MESSAGES/*.mo")):
        if path.name.startswith("iso"):
            continue
        try:
            with path.open("rb") as file:
                catalogue = gettext.GNUTranslations(file)._catalog
        except (OSError, ValueError, IndexError):
            continue
        texts = (" ".join(text.split()) for key, text in catalogue.items() if key)
        found += [text for text in texts if len(text.encode()) > 40 and not re.search(r"[%<\[=]|--", text)]
    return found


def briefing_lines(claims: list[str], rng: random.Random) -> list[str]:
    def day() -> str:
        return f"{rng.randint(2019, 2027)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"

    lines = []
    for claim in claims:
        category, prefix = rng.choice(list(CATEGORIES.items()))
        words = re.findall(r"[A-Za-z]{3,}", claim)[:3]
        suffix = rng.choice([str(rng.randint(1, 99)), "".join(rng.choices("abcdefghjkmnpqrstvwxyz23456789", k=4))])
        name = "-".join([prefix, *words, suffix]).upper()
        lines.append(f"- {name} [{rng.choice(['settled', 'assumed', 'open'])} {category}] {claim}")
        lines.append(f"  since {day()}, recorded {day()}, source: {rng.choice(claims)[:40]}")
    return lines


def samples(data: Path, locales: Path, count: int, seed: int) -> dict[str, list[str]]:
    """For each kind of text, up to `count` passages of whole lines."""
    rng = random.Random(seed)
    markdown = lines_of(sorted(data.rglob("*.md")))
    headings = sorted({line.lstrip("# ") for line in markdown if line.startswith("# ") and len(line) > 25})
    kinds = {
        "English prose": [line for line in markdown if re.fullmatch(r"[A-Z][A-Za-z ,.'()-]{60,}", line)],
        "Markdown": markdown,
        "code": lines_of(sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))),
        "briefing lines": briefing_lines(headings, rng),
        **{language: translations(locales / language) for language in LANGUAGES},
    }
    found = {}
    for kind, lines in kinds.items():
        passages = re.findall(rf"(?s).{{{SAMPLE_CHARACTERS}}}[^\n]*\n", "\n".join(lines))
        if passages:
            found[kind] = rng.sample(passages, min(count, len(passages)))
    return found


def real_counts(texts: list[str], folder: Path) -> list[list[int]]:
    """Counts under o200k_base, then under cl100k_base."""
    done = subprocess.run(["node", "-e", COUNT], cwd=folder, input=json.dumps(texts), text=True, capture_output=True)
    if done.returncode:
        raise SystemExit(f"js-tiktoken did not run in {folder}:\n{done.stderr}")
    return json.loads(done.stdout)


def measure(kinds: dict[str, list[str]], folder: Path) -> dict[str, dict[str, float]]:
    texts = [text for passages in kinds.values() for text in passages]
    real = dict(zip(texts, zip(*real_counts(texts, folder), strict=True), strict=True))
    return {
        kind: {
            "passages": len(passages),
            "o200k": round(statistics.median(estimate(text) / real[text][0] for text in passages), 2),
            "cl100k": round(statistics.median(estimate(text) / real[text][1] for text in passages), 2),
            "lowest": round(min(estimate(text) / max(real[text]) for text in passages), 2),
            "too_low": sum(estimate(text) < max(real[text]) for text in passages),
        }
        for kind, passages in kinds.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder with English Markdown files")
    parser.add_argument("--tiktoken", type=Path, required=True, help="the folder in which js-tiktoken is installed")
    parser.add_argument("--locales", type=Path, default=Path("/usr/share/locale"))
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    results = measure(samples(options.data, options.locales, count=60, seed=1), options.tiktoken)
    if options.json:
        print(json.dumps(results, indent=2))
        return
    print(f"{'estimate / real':16}{'passages':>10}{'o200k':>10}{'cl100k':>10}{'lowest':>10}{'too low':>10}")
    for kind, row in results.items():
        print(f"{kind:16}" + "".join(f"{value:>10}" for value in row.values()))


if __name__ == "__main__":
    main()
