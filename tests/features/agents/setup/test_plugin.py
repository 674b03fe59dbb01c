from skills_ref import validate

from plugin.update import FOLDER, files


def test_the_plugin_is_what_set_up_would_write():
    wanted = files()
    assert {name: (FOLDER / name).read_text("utf-8") for name in wanted} == wanted, "run plugin/update.py"


def test_its_skill_is_valid():
    assert validate(FOLDER / "skills/strata") == []
