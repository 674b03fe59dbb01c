"""A buried entry whose file is written afresh is in doubt until the burial is put back."""

import pytest

from strata import StrataError

CLAIM = "The cache is Redis"


@pytest.mark.parametrize("front", ["", "---\nstatus: settled\nrecorded-at: 2026-03-01\n---\n"])
@pytest.mark.parametrize("is_committed", [False, True])
def test_it_is_in_doubt_takes_no_confirmation_and_is_buried_again_by_commit(store, write, git, front, is_committed):
    store.file(CLAIM, "finding", "Docs", id="X")
    store.bury("X", "Never was")
    write("finding/X.md", f"{front}# {CLAIM}\n")
    if is_committed:
        git("commit", "-qam", "Notes")
    assert "written over after it was buried as disproven: Never was" in store.brief("cache").text
    assert ("dead-claim", "error") in [(problem.code, problem.severity) for problem in store.check()]
    with pytest.raises(StrataError, match="written over"):
        store.confirm("X")
    store.commit()
    assert (store.show("X").status, store.show("X").reason, git("status", "-s")) == ("disproven", "Never was", "")


def test_a_file_written_by_hand_is_live_until_its_very_bytes_come_back_over_a_burial(store, write, git):
    write("finding/X.md", f"# {CLAIM}")
    git("add", "-A")
    git("commit", "-qm", "A note")
    assert store.show("X").standing == "live"
    store.bury("X", "Wrong")
    write("finding/X.md", f"# {CLAIM}")
    assert store.show("X").standing == "doubt"
    git("checkout", "store")
    store.revive("X", "Right after all")
    write("finding/X.md", f"# {CLAIM}")
    assert store.show("X").standing == "live"


@pytest.mark.parametrize("garbage", ["{", "[1]", '{"finding/X.md": 3}', '{"finding/X.md": ["", ""]}'])
def test_its_cache_changes_no_answer(store, write, garbage):
    store.file(CLAIM, "finding", "Docs", id="X")
    store.bury("X", "Never was")
    write("finding/X.md", f"# {CLAIM}")
    write(".strata/overwritten.json", garbage)
    assert store.show("X").standing == "doubt"
