"""The site in headless Chromium, opened from files."""

from itertools import product

import pytest

from strata.features.site.addresses import page_of

ROWS = "() => Object.fromEntries([...document.querySelectorAll('.layer')].map(r => [r.dataset.id, r.dataset.standing]))"
# Sets each pair of days through the page's own controls, and reads the rows that it then draws. Every control that is
# touched draws the picture again, so only those that must change are.
SWEEP = f"""(pairs) => {{
    const set = (id, value) => Object.assign(document.getElementById(id), {{value}}).dispatchEvent(new Event('input'));
    const together = document.getElementById('together');
    let held = null;
    return pairs.map(([asOf, knownAt]) => {{
        if (!held || (held.asOf && !asOf) || (held.knownAt && !knownAt)) {{
            document.getElementById('reset').click();
            held = {{}};
        }}
        if (asOf && together.checked) together.click();
        if (knownAt && knownAt !== held.knownAt) set('known-at', knownAt);
        if (asOf && asOf !== held.asOf) set('as-of', asOf);
        held = {{asOf, knownAt}};
        return ({ROWS})();
    }});
}}"""


def recorded(rows):
    return {name: standing for name, standing in rows.items() if standing != "unknown"}


def listed(store, **options):
    return {entry.id: entry.standing for entry in store.list(**options) if not entry.id.startswith("team:")}


def found(page):
    return page.locator("#results .meta > code").all_inner_texts()


@pytest.mark.parametrize(("seed", "topic"), [(1, None), (3, "blue")])
def test_the_layers_agree_with_list_at_every_boundary_of_both_clocks(page, built, tangle, days, seed, topic):
    store = tangle(seed, knots=12)
    page.goto(f"{built(store)}/layers.html#topic={topic or ''}")
    pairs = list(product([None, *days], repeat=2))
    kinds = set()
    for (as_of, known_at), rows in zip(pairs, page.evaluate(SWEEP, pairs), strict=True):
        entries = [e for e in store.list(as_of=as_of, known_at=known_at, topic=topic) if not e.id.startswith("team:")]
        assert recorded(rows) == {entry.id: entry.standing for entry in entries}, (as_of, known_at)
        kinds.update(doubt.kind for entry in entries for doubt in entry.doubts)
    assert topic or kinds == {"premise", "fork", "contradiction", "probe", "damage"}


def test_cycles_hold_and_fall_as_list_has_it(page, built, store, write, days):
    needs = {"A": "B or OUT", "B": "A", "C": "D", "D": "C", "E": "F, OUT", "F": "E", "SELF": "SELF", "G": "H", "H": "G"}
    dated = "recorded-at: 2026-05-27T00:00:00Z"
    for name, premises in needs.items():
        reworded = 'claim-hash: "00000000"\n' * (name == "G")
        write(f"finding/{name}.md", f"---\n{dated}\n{reworded}depends-on: [{premises}]\n---\n# Claim {name}\n")
    write("finding/OUT.md", f"---\n{dated}\nvalid-until: 2026-05-30\n---\n# Support from outside\n")
    page.goto(f"{built(store)}/layers.html")
    drawn = page.evaluate(SWEEP, [(day, None) for day in days])
    assert drawn == [listed(store, as_of=day) for day in days]
    assert {name for name, standing in drawn[-1].items() if standing == "doubt"} == {"A", "B", "E", "F", "H"}


def test_a_duplicate_buried_on_another_branch_doubts_its_survivor_as_list_has_it(page, built, store, write, days):
    dated = "recorded-at: 2026-05-27T00:00:00Z"
    for name, ending in {"A": "status: disproven", "B": "status: retired\nvalid-until: 2026-05-30"}.items():
        write(f"finding/{name}.md", f"---\n{dated}\n---\n# Claim {name}\n")
        write(f"finding/{name}2.md", f"---\n{dated}\n{ending}\nmerged-into: {name}\n---\n# Claim {name}\n")
    page.goto(f"{built(store)}/layers.html")
    drawn = page.evaluate(SWEEP, [(day, None) for day in days])
    assert drawn == [listed(store, as_of=day) for day in days]
    assert drawn[-1]["A"] == drawn[-1]["B"] == "doubt"
    assert "2 in doubt" in store.brief().text


def test_a_site_built_for_a_past_moment_knows_nothing_later(page, built, tangle, days):
    store = tangle(4)
    moment = "2026-05-30T08:00:00Z"
    page.goto(f"{built(store, known_at=moment)}/layers.html")
    pairs = list(product([None, "2026-05-28", "2026-06-03"], days))
    for (as_of, known_at), rows in zip(pairs, page.evaluate(SWEEP, pairs), strict=True):
        assert recorded(rows) == listed(store, as_of=as_of, known_at=known_at if known_at < moment[:10] else moment)


def test_the_clocks_by_keyboard_and_by_address(page, built, example):
    site = built(example)
    page.goto(f"{site}/layers.html#topic=billing&known-at=2026-03-03")
    before = page.evaluate(ROWS)
    assert [before[name] for name in ("DEF-OVERDUE-14", "DEF-OVERDUE-30", "DEC-REMINDER")] == [
        "live",
        "unknown",
        "live",
    ]

    page.focus("#known-at-slider")
    page.keyboard.press("ArrowRight")
    after = page.evaluate(ROWS)
    assert [after[name] for name in ("DEF-OVERDUE-14", "DEF-OVERDUE-30", "DEC-REMINDER")] == ["dead", "live", "doubt"]
    assert "Terms changed to net 30" in page.inner_text("[data-id=DEF-OVERDUE-14]")
    assert "rests on dead DEF-OVERDUE-14" in page.inner_text("[data-id=DEC-REMINDER]")

    page.uncheck("#together")
    page.focus("#as-of-slider")
    for _ in range(4):
        page.keyboard.press("ArrowLeft")
    assert page.inner_text("#command") == "strata list --topic billing --as-of 2026-02-28 --known-at 2026-03-04"
    expected = listed(example, topic="billing", as_of="2026-02-28", known_at="2026-03-04")
    assert expected["DEF-OVERDUE-30"] == "upcoming"
    page.wait_for_url("**as-of=2026-02-28&known-at=2026-03-04")
    page.reload()
    assert recorded(page.evaluate(ROWS)) == expected

    page.click("#reset")
    page.select_option("#topic", "pdf")
    page.uncheck("#key [value=live]")
    assert page.evaluate(ROWS) == listed(example, topic="pdf", standing=["dead", "doubt", "upcoming"])


def test_from_an_entry_to_its_layers_and_back(page, built, example):
    page.goto(f"{built(example)}/entry/DEC-SUSPEND.html")
    page.click("text=See it on a past day")
    page.wait_for_selector(".layer")
    assert set(page.evaluate(ROWS)) == {
        "ASM-BAD-DEBT",
        "DEC-SUSPEND",
        "DEC-REMINDER",
        "DEF-OVERDUE-14",
        "DEF-OVERDUE-30",
    }
    page.click("[data-id=DEF-OVERDUE-14] a")
    page.wait_for_selector(".panel.dead")
    assert page.title().startswith("Dead: An invoice is overdue 14 days")


def test_search_from_the_home_page_and_its_filters(page, built, example):
    page.goto(f"{built(example)}/index.html")
    page.fill("[name=q]", "overdue invoices")
    page.keyboard.press("Enter")
    page.wait_for_selector("#results li")
    assert found(page) == ["DEF-OVERDUE-30", "DEC-REMINDER", "FIN-LATE-FEE", "DEF-OVERDUE-14"]
    page.select_option("#standing", "dead")
    assert found(page) == ["DEF-OVERDUE-14"]
    for words in ("Dead", "Terms changed to net 30", "replaced by DEF-OVERDUE-30"):
        assert words in page.inner_text("#results")
    page.fill("#q", "")
    page.select_option("#category", "decision")
    page.select_option("#status", "superseded")
    page.select_option("#topic", "pdf")
    assert found(page) == list(listed(example, standing="dead", category="decision", status="superseded", topic="pdf"))
    page.fill("#q", "zeppelin")
    assert (found(page), page.inner_text("#found")[:15]) == ([], "Nothing matches")


def test_search_takes_text_as_people_type_it(page, built, store, write):
    claims = {
        "A": "The café uses C++",
        "B": "청구서는 30일 후 연체된다",
        "C": "请求超时后重试",
        "D": "Don't call parseInvoiceDate",
    }
    for name, claim in {**claims, "E": "A plain claim\n\nSet max_retry_count in the policies."}.items():
        write(f"finding/{name}.md", f"# {claim}\n")
    page.goto(f"{built(store)}/search.html")
    queries = {
        "CAFE": "A",
        "c++": "A",
        "청구서를": "B",
        "超时": "C",
        "dont": "D",
        "invoices": "D",
        "retry": "E",
        "policy": "E",
    }
    for query, name in {**queries, "what is the policy?": "E", "(": None}.items():
        page.fill("#q", query)
        assert found(page) == ([name] if name else []), query


def test_long_lists_come_in_batches(page, built, store, write):
    for number in range(130):
        write(f"finding/F{number}.md", f"---\nvalid-from: {2026 - number // 100}-01-01\n---\n# Claim {number}\n")
    site = built(store)
    page.goto(f"{site}/search.html")
    page.click("#more")
    page.click("#more")
    assert (len(found(page)), page.is_hidden("#more")) == (130, True)
    page.goto(f"{site}/layers.html#as-of=2025-06-01")
    assert list(page.evaluate(ROWS).values()) == ["live"] * 30 + ["upcoming"] * 70
    assert page.is_visible("#whole canvas")
    page.click("#more")
    assert page.evaluate(ROWS) == listed(store, as_of="2025-06-01")


def test_a_hostile_entry_stays_text_even_without_the_policy(browser, built, hostile):
    site = built(hostile)
    context = browser.new_context(offline=True, bypass_csp=True)
    page = context.new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for name in ("index.html", "doubt.html", "all.html", "search.html", "layers.html", page_of("HOSTILE")):
        page.goto(f"{site}/{name}")
        assert "</script><script>window.hacked=1</script> <b>hostile</b>" in page.inner_text("main"), name
        assert page.locator("main :is(script, iframe, img, i, [onclick], [onload], [onerror])").count() == 0
        assert page.evaluate("window.hacked") is None
    page.goto(f"{site}/layers.html#topic=it's")
    assert page.inner_text("#command").startswith("""strata list --topic 'it'"'"'s'""")
    page.select_option("#topic", "__proto__")
    assert page.evaluate(ROWS) == {"HOSTILE": "doubt"}
    context.close()
    assert all(url.startswith((site, "data:")) for url in requests)


def test_the_policy_stops_a_script_that_got_in(page, built, hostile):
    page.goto(f"{built(hostile)}/{page_of('HOSTILE')}")
    assert page.faults == []
    with page.expect_console_message():
        page.evaluate(
            "document.body.append(Object.assign(document.createElement('script'), {text: 'window.hacked=1'}))"
        )
    assert page.evaluate("window.hacked") is None
    assert "Content Security Policy" in page.faults.pop()


def test_pages_fit_a_phone_and_follow_the_colour_scheme(page, built, example):
    example.file(
        "W" * 200, category="finding", source="x" * 200, id="LONG", topics="t" * 80, body=f"```\n{'y' * 300}\n```"
    )
    site = built(example)
    page.set_viewport_size({"width": 320, "height": 640})
    for name in ("index", "layers", "search", "graveyard", "entry/ASM-BAD-DEBT", "entry/DEC-PDF-CRON", "entry/LONG"):
        page.goto(f"{site}/{name}.html")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, name
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_a_page_says_when_a_scheduled_change_has_made_it_stale(page, built, store):
    store.file("The beta is open", category="context", source="Plan", id="BETA", valid_until="2026-07-01")
    address = f"{built(store)}/entry/BETA.html"
    for now, is_stale in (("2026-06-29T12:00:00Z", False), ("2026-07-01T12:00:00Z", True)):
        page.clock.set_fixed_time(now)
        page.goto(address)
        assert page.is_visible("#stale") == is_stale


def test_an_empty_store_and_a_mangled_address(page, built, store):
    site = built(store)
    page.goto(f"{site}/layers.html#as-of=2026-02-31&known-at=soon&entry=NOPE")
    assert page.inner_text("#strata") == "There is nothing to show."
    assert "1 Jun 2026" in page.inner_text("#question")
    page.goto(f"{site}/search.html#standing=nope&q=%")
    assert page.input_value("#standing") == ""
