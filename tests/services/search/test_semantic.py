import json
import shutil
import sqlite3
import struct
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from strata.services.search.loading import open_semantic
from strata.services.search.ranking import find, neighbours

MEANINGS = [["car", "automobile"], ["broken", "faulty"], ["soup", "broth"], ["hot"], ["kettle"], ["geese"]]


@pytest.fixture(autouse=True)
def no_model_of_the_user(monkeypatch):
    monkeypatch.delenv("STRATA_SEMANTIC_MODEL", raising=False)


def field(number, value):
    """One field of a protobuf message."""

    def varint(n):
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)

    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def write_model(folder, meanings=MEANINGS):
    """A real ONNX model of one operation, which gives words of one meaning the same vector."""
    pytest.importorskip("onnxruntime")
    words = [("[UNK]", None)] + [(word, axis) for axis, group in enumerate(meanings) for word in group]
    values = [float(axis == column) for _, axis in words for column in range(len(meanings))]
    table = field(1, len(words)) + field(1, len(meanings)) + field(2, 1) + field(8, "table")
    table += field(9, struct.pack(f"<{len(values)}f", *values))
    node = field(1, "table") + field(1, "input_ids") + field(2, "hidden") + field(4, "Gather")
    graph = field(1, node) + field(2, "tiny") + field(5, table)
    graph += field(11, field(1, "input_ids") + field(2, field(1, field(1, 7))))
    graph += field(12, field(1, "hidden") + field(2, field(1, field(1, 1))))
    folder.mkdir(parents=True)
    (folder / "model.onnx").write_bytes(field(1, 8) + field(7, graph) + field(8, field(2, 13)))
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "unk_token": "[UNK]", "vocab": {word: n for n, (word, _) in enumerate(words)}},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return str(folder)


@pytest.fixture
def cache(tmp_path):
    (tmp_path / "repo/.git").mkdir(parents=True)
    (tmp_path / "repo/store/.strata").mkdir(parents=True)
    return tmp_path / "repo/store/.strata"


@pytest.fixture
def load(tmp_path, cache):
    model = write_model(tmp_path / "model")

    def load():
        semantic, notice = open_semantic({"enabled": True, "model": model}, cache)
        assert notice is None
        return semantic

    return load


@pytest.fixture
def index_of(index_of):
    """Vectors are found by the content of the `files` table, which the small index lacks."""

    def with_files(*claims):
        index = index_of(*claims)
        index.db.execute("CREATE TABLE files(n INTEGER PRIMARY KEY, data TEXT)")
        numbers = [n for (n,) in index.db.execute("SELECT n FROM entries")]
        index.db.executemany(
            "INSERT INTO files VALUES (?, ?)", ((n, repr(e)) for n, e in index.by_rowid(numbers).items())
        )
        return index

    return with_files


def rows(cache):
    with closing(sqlite3.connect(cache / "vectors.db")) as db:
        return db.execute("SELECT count(*) FROM vectors").fetchone()[0]


def test_meaning_finds_what_keywords_cannot(index_of, load):
    index, semantic = index_of("The soup is hot", "The car is broken"), load()
    assert find(index, "faulty automobile", 5) == []
    assert [(hit.key, hit.strong) for hit in find(index, "faulty automobile", 5, semantic)] == [("e1", True)]
    assert neighbours(index, "faulty automobile", 5, semantic) == ["e1"]
    assert find(index, "geese", 5, semantic) == []
    assert find(index_of(), "geese", 5, semantic) == []


def test_similarity_and_pairs(load):
    semantic = load()
    assert semantic.similarity("broken car", "faulty automobile") == 1
    assert semantic.similarity("broken car", "hot soup") == 0
    items = [("d", "soup"), ("c", "hot broth"), ("b", "car"), ("a", "automobile")]
    assert semantic.similar_pairs(items, 0.6) == [("a", "b", 1), ("c", "d", pytest.approx(0.707, abs=0.001))]
    assert semantic.similar_pairs([], 0.6) == []


def test_pairs_are_found_across_blocks(load):
    items = [("a", "car"), *((f"m{n}", f"unknown {n}") for n in range(600)), ("y", "automobile"), ("z", "car")]
    assert load().similar_pairs(items, 0.9) == [("a", "y", 1), ("a", "z", 1), ("y", "z", 1)]


def test_claims_are_embedded_once_and_queries_are_not_kept(index_of, load, cache):
    index = index_of("The soup is hot", "The car is broken")
    first = find(index, "automobile", 5, load())
    before = (cache / "vectors.db").read_bytes()
    assert find(index, "automobile", 5, load()) == first
    find(index, "broth", 5, load())
    assert (cache / "vectors.db").read_bytes() == before
    count = rows(cache)
    find(index_of("The soup is hot", "The kettle is broken"), "broth", 5, load())
    assert rows(cache) == count + 1


def test_another_model_does_not_use_the_old_vectors(index_of, load, cache, tmp_path):
    index = index_of("soup", "car")
    assert [hit.key for hit in find(index, "automobile", 5, load())] == ["e1"]
    other = write_model(tmp_path / "other", [["soup", "automobile"], ["car"], *([word] for word in "wxyz")])
    semantic, _ = open_semantic({"enabled": True, "model": other}, cache)
    assert [hit.key for hit in find(index, "automobile", 5, semantic)] == ["e0"]


@pytest.mark.parametrize("damage", ["garbage", "foreign", "short"])
def test_a_damaged_cache_changes_no_answer(index_of, load, cache, damage):
    index = index_of("The soup is hot", "The car is broken")
    expected, count = find(index, "automobile", 5, load()), rows(cache)
    if damage == "garbage":
        (cache / "vectors.db").write_bytes(b"not a database" * 100)
    else:
        with closing(sqlite3.connect(cache / "vectors.db")) as db, db:
            db.execute("CREATE VIEW v AS SELECT 1" if damage == "foreign" else "UPDATE vectors SET vector = x'00'")
    assert find(index, "automobile", 5, load()) == expected
    assert rows(cache) == count


def test_the_cache_is_not_written_through_a_link(index_of, load, cache, tmp_path):
    (tmp_path / "mine").write_text("precious")
    (cache / "vectors.db").symlink_to(tmp_path / "mine")
    assert find(index_of("car"), "automobile", 5, load())[0].strong
    assert (tmp_path / "mine").read_text() == "precious"


def test_a_model_that_came_with_the_store_needs_the_users_word(cache, monkeypatch):
    settings = {"enabled": True, "model": write_model(cache.parents[1] / "model")}
    semantic, notice = open_semantic(settings, cache)
    assert semantic is None
    assert "in the store's repository" in notice
    monkeypatch.setenv("STRATA_SEMANTIC_MODEL", settings["model"])
    assert open_semantic(settings, cache)[0].similarity("car", "automobile") == 1


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"model": "stranger/model"}, "not published by"),
        ({"model": "https://example.invalid/model"}, "neither a name"),
        ({"model": "//example.invalid/share"}, "neither a name"),
        ({"model": "./model\n\x1b[2J"}, "neither a name"),
        ({"model": 3}, "is not text"),
        ({"enabled": "no"}, "not true or false"),
    ],
)
def test_a_setting_that_cannot_be_used_gives_one_line_and_fetches_nothing(cache, monkeypatch, settings, why):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    semantic, notice = open_semantic({"enabled": True} | settings, cache)
    assert semantic is None
    assert why in notice
    assert notice.isprintable()


def test_a_missing_or_broken_model_falls_back(cache, tmp_path):
    model = write_model(tmp_path / "model")
    assert "there is no model in" in open_semantic({"enabled": True, "model": model + "s"}, cache)[1]
    (tmp_path / "model/model.onnx").write_bytes(b"cut off")
    assert "did not load" in open_semantic({"enabled": True, "model": model}, cache)[1]


def test_without_the_extra_it_says_what_to_install(cache, monkeypatch):
    monkeypatch.delitem(sys.modules, "strata.services.search.encoder", raising=False)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    semantic, notice = open_semantic({"enabled": True}, cache)
    assert semantic is None
    assert "strata-md[semantic]" in notice


def test_switched_off_it_loads_nothing_heavy():
    code = (
        "import sys; from strata.services.search.loading import open_semantic\n"
        "print(open_semantic({}, None), {'numpy', 'onnxruntime', 'tokenizers', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "(None, None) set()"


@pytest.fixture
def semantic_store(store, tmp_path):
    with (store.root / "strata.toml").open("a") as config:
        config.write(f"\n[semantic]\nenabled = true\nmodel = {json.dumps(write_model(tmp_path / 'model'))}\n")
    return store


def test_a_body_is_found_by_its_meaning(semantic_store, write):
    write("finding/A.md", "# Incident one\n\n" + "word " * 130 + "The car is broken.\n")
    write("finding/B.md", "# Incident two\n\nThe soup is hot.\n")
    assert [each.id for each in semantic_store.search("faulty automobile")] == ["A"]


def test_the_stored_matrix_gives_the_answers_of_a_fresh_one_after_any_edit(semantic_store, write):
    def answers():
        return [[each.id for each in semantic_store.search(word, limit=None)] for word in ("automobile", "broth")]

    for number in range(70):
        write(f"finding/F{number}.md", f"# Crate {number}\n\n{'soup' if number % 2 else 'geese'}\n")
    assert answers()[0] == []
    (matrix,) = semantic_store.root.glob(".strata/matrix-*")
    write("finding/F1.md", "# Crate 1\n\ncar\n")
    (semantic_store.root / "finding/F3.md").unlink()
    patched = answers()
    assert (patched[0], len(patched[1])) == (["F1"], 33)
    for damage in (b"", b"cut off"):
        matrix.write_bytes(damage)
        assert answers() == patched


def test_a_changed_model_is_prepared_again_and_a_damaged_copy_is_replaced(cache, tmp_path):
    def likeness():
        return open_semantic({"enabled": True, "model": str(tmp_path / "model")}, cache)[0].similarity("car", "soup")

    write_model(tmp_path / "model")
    assert likeness() == 0
    shutil.rmtree(tmp_path / "model")
    write_model(tmp_path / "model", [["car", "soup"], ["kettle"], ["geese"]])
    assert likeness() == 1
    (copy,) = Path.home().glob(".cache/strata/models/*/model.onnx")
    copy.write_bytes(b"cut off")
    assert likeness() == 1
    assert copy.read_bytes() != b"cut off"
