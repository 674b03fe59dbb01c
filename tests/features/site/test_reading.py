"""The site as a reader meets it: what is the answer, why it changed, and what to do about a doubt."""

import pytest


def found(page, query):
    page.fill("#q", query)
    return page.locator("#results .meta > code").all_inner_texts()


@pytest.fixture
def terms(store, clock):
    clock("2026-01-10T09:00:00Z")
    store.file("An invoice is overdue after 14 days", "definition", "Terms", id="NET-14", status="settled")
    store.file("The bank settles in batches", "finding", "Bank", id="FIN-BATCH")
    store.file("Reminders start on day 15", "decision", "Planning", id="DEC-REMIND", depends_on="NET-14")
    store.file(
        "Accounts are suspended after two reminders", "decision", "Planning", id="DEC-STOP", depends_on="DEC-REMIND"
    )
    clock("2026-03-04T09:00:00Z")
    store.supersede(
        "NET-14",
        "An invoice is overdue after 30 days",
        "Terms",
        id="NET-30",
        reason="See FIN-BATCH",
        valid_from="2026-03-01",
    )
    clock("2026-06-01T12:00:00Z")
    return store


def test_a_proposal_is_not_drawn_as_the_answer(page, built, terms):
    terms.supersede("NET-30", "An invoice is overdue after 45 days", "A draft", id="NET-45", status="open")
    terms.file("Dunning moves to a new service", "decision", "A draft", id="DEC-DRAFT", status="open")
    site = built(terms)
    page.goto(f"{site}/entry/NET-30.html")
    assert page.locator("#chain .claim").all_inner_texts() == [terms.show(each).claim for each in ("NET-30", "NET-14")]
    assert page.locator("#proposals .badge").all_inner_texts() == ["Proposed"]
    page.click("#proposals a")
    assert (page.inner_text(".heading .badge"), page.inner_text("#proposal .claim")) == (
        "Proposed",
        terms.show("NET-30").claim,
    )
    page.goto(f"{site}/layers.html#entry=NET-30")
    rows = page.locator(".layer code").all_inner_texts()
    assert rows.index("NET-30") < rows.index("NET-45")
    assert page.inner_text("[data-id=NET-45] .badge") == "Proposed"
    page.goto(f"{site}/index.html")
    assert "Still open 2" in page.inner_text("main")
    page.goto(f"{site}/search.html#q=dunning")
    assert page.inner_text("#results .badge") == "Open"


def test_with_one_day_for_both_typing_a_day_shows_what_was_believed_on_it(page, built, terms):
    page.goto(f"{built(terms)}/layers.html")
    page.fill("#as-of", "2026-03-02")
    assert (page.is_checked("#together"), page.input_value("#known-at")) == (True, "2026-03-02")
    assert page.get_attribute("[data-id=NET-14]", "data-standing") == "live"
    page.uncheck("#together")
    page.fill("#known-at", "2026-03-10")
    assert (page.input_value("#as-of"), page.get_attribute("[data-id=NET-14]", "data-standing")) == (
        "2026-03-02",
        "dead",
    )


def test_counts_are_of_everything_and_agree(page, built, terms, write):
    for number in range(11):
        write(
            f"finding/D{number}.md",
            f"---\ndepends-on: [{f'D{number - 1}' if number else 'FIN-BATCH'}]\n---\n# Step {number}\n",
        )
    terms.file("Batches are how the bank settles", "finding", "Chat", id="COPY")
    terms.merge("COPY", into="FIN-BATCH")
    terms.file("Lunch is at noon", "finding", "Chat", id="NOISE")
    terms.drop("NOISE", "Noise")
    site = built(terms)
    page.goto(f"{site}/entry/FIN-BATCH.html")
    assert (page.locator("#dependents li .box").count(), page.inner_text("#dependents .either")) == (4, "7 more")
    page.goto(f"{site}/index.html")
    assert page.inner_text(".tiles .dead b") == "1"
    assert "2 more entries were merged or dropped" in page.inner_text("main")
    page.click(".tiles a.dead")
    assert (page.inner_text("h1 .count"), page.locator(".graves > li").count()) == ("1", 1)


def test_search_ranks_partial_matches_and_finds_records_by_number(page, built, terms, write):
    write("decision/DEC-QUEUE.md", "---\norigin: 0016-use-a-queue.md\n---\n# Jobs go through a queue\n")
    write("decision/DEC-WORKERS.md", "---\norigin: 0017-workers.md\n---\n# There are 16 workers\n\nSee ADR-0016.\n")
    write("finding/EIP-1559.md", "# The fee market has a base fee\n")
    write("finding/EIP-15.md", "# Accounts have a nonce\n")
    page.goto(f"{built(terms)}/search.html")
    assert found(page, "when is an invoice overdue today") == ["NET-30", "NET-14"]
    assert "some of those words" in page.inner_text("#found")
    assert found(page, "ADR-0016") == ["DEC-QUEUE", "DEC-WORKERS"]
    assert found(page, "eip1559") == ["EIP-1559"]


def test_a_live_page_says_why_it_changed_and_a_doubt_stands_with_its_remedy(page, built, terms):
    site = built(terms)
    page.goto(f"{site}/entry/NET-30.html")
    page.click("#changed .epitaph a")
    assert page.url.endswith("/entry/FIN-BATCH.html")
    for name in ("entry/DEC-REMIND", "entry/DEC-STOP", "doubt", "index"):
        page.goto(f"{site}/{name}.html")
        assert page.locator("text=strata confirm DEC-REMIND --depends-on NET-30").first.is_visible(), name


def test_on_a_phone_links_look_like_links_and_the_clocks_leave_room(page, built, terms):
    site = built(terms)
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto(f"{site}/layers.html")
    assert page.locator(".clocks").bounding_box()["height"] < 568 * 0.3
    page.locator(".layer").last.scroll_into_view_if_needed()
    page.mouse.wheel(0, 2000)
    page.wait_for_function("document.querySelector('.clocks').getBoundingClientRect().bottom < 0")
    styles = page.eval_on_selector_all(
        "a.claim", "all => all.map(getComputedStyle).map(s => [s.textDecorationLine, s.textDecorationColor])"
    )
    assert styles
    assert all("underline" in line and colour != "rgba(0, 0, 0, 0)" for line, colour in styles)


def test_from_a_change_in_the_code_to_the_line_that_it_made_false(page, built, store, repo, git):
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "MIIEowIBAAKCAQEAxq7k\n" * 3 + "-----END RSA PRIVATE KEY-----"
    (repo / "terms.py").write_text("NET_DAYS = 30\n")
    (repo / "AGENTS.md").write_text(f"# Rules\n\n```\n{key}\n```\n\n## Terms\n\n- `NET_DAYS` is 30 in `terms.py`.\n")
    git("add", ".")
    git("commit", "-m", "Start")
    store.follow("AGENTS.md")
    (repo / "terms.py").write_text("NET_DAYS = 45\n")
    git("commit", "-am", "Give <b>more</b> time")
    page.goto(f"{built(store)}/layers.html")
    assert "terms.py has 45" in page.inner_text(".layer.doubt")
    page.click("nav >> text=Code")
    assert page.inner_text(".changed-file h2") == "terms.py"
    assert page.inner_text(".changed-file h3") == f"{git('rev-parse', '--short=7', 'HEAD')} Give <b>more</b> time"
    page.click(".changed-file a.claim")
    page.click("#source")
    assert page.inner_text("li:target code") == "- `NET_DAYS` is 30 in `terms.py`."
    assert "MIIEow" not in page.content()
