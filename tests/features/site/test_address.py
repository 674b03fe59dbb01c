"""Whatever is on the screen survives a link, a reload and Back, in Chromium and in Firefox."""

import shutil
import socket
import subprocess

import pytest

VIEW = """{
    rows: [...document.querySelectorAll('.layer, #results li')].map(row => row.innerText),
    controls: [...document.querySelectorAll('input, select')].map(c => c.type === 'checkbox' ? c.checked : c.value),
}"""


class Chromium:
    def __init__(self, page):
        self.goto, self.reload, self.back, self.click = page.goto, page.reload, page.go_back, page.click
        self.evaluate = lambda expression: page.evaluate(f"() => ({expression})")
        self.follow = lambda selector: (page.click(selector), page.wait_for_url("**/entry/*"))


class Firefox:
    def __init__(self, client):
        self.goto, self.reload, self.back = client.navigate, client.refresh, client.go_back
        self.evaluate = lambda expression: client.execute_script(f"return ({expression})", sandbox=None)
        self.click = self.follow = lambda selector: client.find_element("css selector", selector).click()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    marionette = pytest.importorskip("marionette_driver.marionette", reason="the `browser` extra is not installed")
    found = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
    if found is None:
        pytest.skip("there is no firefox on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    profile = tmp_path_factory.mktemp("firefox")
    # The pages are files, so the browser may stay off the network.
    preferences = {"marionette.port": port, "network.dns.disabled": "true", "fission.autostart": "false"}
    (profile / "user.js").write_text("".join(f'user_pref("{key}", {value});\n' for key, value in preferences.items()))
    command = [found, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(
        command, env={"HOME": str(profile)}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            client = marionette.Marionette("127.0.0.1", port)
            client.start_session(timeout=180)
            yield Firefox(client)
            client.delete_session()
        finally:
            process.terminate()


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    return (
        request.getfixturevalue("firefox") if request.param == "firefox" else Chromium(request.getfixturevalue("page"))
    )


def type_in(tab, name, value):
    control = f"Object.assign(document.getElementById('{name}'), {{value: '{value}'}})"
    tab.evaluate(f"{control}.dispatchEvent(new Event('input', {{bubbles: true}}))")


def assert_it_survives(tab, link):
    """The link is followed at once, so that a change which still waits for the address would be lost."""
    seen = tab.evaluate(VIEW)
    tab.follow(link)
    tab.back()
    assert tab.evaluate(VIEW) == seen
    tab.evaluate("document.querySelector('.skip').click()")
    assert tab.evaluate("document.activeElement.id") == "main"
    address = tab.evaluate("location.href")
    tab.reload()
    assert tab.evaluate(VIEW) == seen
    tab.goto("about:blank")
    tab.goto(address)
    assert tab.evaluate(VIEW) == seen
    return len(seen["rows"])


def test_the_layers_and_the_search(tab, built, store, write):
    for number in range(130):
        ending = "status: disproven\n" if number < 10 else ""
        write(
            f"finding/F{number}.md",
            f"---\n{ending}recorded-at: 2026-0{1 + number // 120 * 3}-01T00:00:00Z\n---\n# Crate {number} is sealed\n",
        )
    site = built(store)
    tab.goto(f"{site}/layers.html")
    type_in(tab, "known-at", "2026-03-02")
    tab.click("#key [value=dead]")
    tab.click("#key [value=unknown]")
    tab.click("#more")
    assert assert_it_survives(tab, ".layer:last-child a") == 110

    tab.goto(f"{site}/search.html")
    type_in(tab, "q", "sealed")
    type_in(tab, "standing", "live")
    tab.click("#more")
    assert assert_it_survives(tab, "#results li:last-child a") == 100
