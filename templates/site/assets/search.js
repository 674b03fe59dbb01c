// Search and filters over `strataEntries`. Every word must match; a match in the claim counts most.
"use strict";

(() => {
  const BATCH = 50;
  const FILTERS = ["standing", "category", "status", "topic"];
  const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
  const SMALL_WORDS = new Set("a an and are do does for how in is of on or the to we what when which why".split(" "));
  const entries = window.strataEntries;
  let found = [];

  const valuesOf = (entry, filter) => (filter === "topic" ? (entry.topics ?? []) : [entry[filter]]);

  // Words between single spaces, without case or accents. `c++` and `c#` keep their marks.
  function folded(text) {
    const plain = text.normalize("NFKD").replace(/[\u0300-\u036f'’]/g, "").normalize("NFC").toLowerCase();
    return ` ${plain.replace(/[^\p{L}\p{N}\p{M}+#]+|(?<![\p{L}+])[+#]+/gu, " ").replace(/ +/g, " ").trim()} `;
  }

  function searchable(text) {
    const humps = text.match(/\p{L}*\p{Ll}\p{Lu}\p{L}*/gu) ?? [];
    return folded(`${text} ${humps.join(" ").replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")}`);
  }

  // A word matches from its start and without its ending, so `invoices` finds `invoice` and `invoicing`.
  function needle(word) {
    if (/^\p{sc=Hangul}{3,}$/u.test(word)) return word.replace(/(에서|으로|[은는이가을를의에와과도로])$/, "");
    if (UNSPACED.test(word)) return word;
    if (/^\d+$/.test(word)) return ` ${word} `;
    const stem = word.replace(/(ies|ied|ing|ed|es|s|e|y)$/, "");
    return ` ${stem.length > 3 || (stem.length === 3 && word.endsWith("s")) ? stem : word}`;
  }

  function score(entry, needles, whole) {
    entry.head ??= searchable(`${entry.id} ${entry.claim ?? ""}`);
    entry.rest ??= searchable(`${(entry.topics ?? []).join(" ")} ${entry.words ?? ""}`);
    let points = entry.id.toLowerCase() === whole.trim() || entry.head.startsWith(whole) ? 5 : 0;
    for (const each of needles) {
      if (entry.head.includes(each)) points += 3;
      else if (entry.rest.includes(each)) points += 1;
      else return 0;
    }
    // Of equal matches, what holds comes before what is dead.
    return points + { live: 0.3, doubt: 0.2, upcoming: 0.1, dead: 0 }[entry.standing];
  }

  function matches(query, among) {
    const whole = folded(query);
    const words = whole.split(" ").filter(Boolean);
    if (!words.length) return among.filter((entry) => `${entry.id} ${entry.claim}`.includes(query.trim()));
    const telling = words.filter((word) => !SMALL_WORDS.has(word));
    const needles = (telling.length ? telling : words).map(needle);
    const scored = among.map((entry) => [score(entry, needles, whole), entry]).filter(([points]) => points);
    return scored.sort((a, b) => b[0] - a[0]).map(([, entry]) => entry);
  }

  function row(entry) {
    const facts = ["", `${entry.state} ${entry.category}`, ...(entry.period ? [entry.period] : [])].join(" · ");
    const notes = [...(entry.notes ?? []), ...(entry.ends ? [`replaced by ${entry.ends.join(", ")}`] : [])];
    const text = element(
      "div",
      "",
      claimLink(entry.claim ?? entry.id, entry.page),
      element("span", "meta", element("code", "", entry.id), facts),
      ...notes.map((note) => element("span", "note", note.replaceAll(" -> ", " → "))),
    );
    const badge = element("span", `badge ${entry.standing}`, STANDINGS[entry.standing]);
    return element("li", `row ${entry.standing}`, badge, text);
  }

  function showMore() {
    const shown = byId("results").children.length;
    const rows = found.slice(shown, shown + BATCH).map(row);
    byId("results").append(...rows);
    byId("more").hidden = shown + BATCH >= found.length;
    return rows;
  }

  function update() {
    const choices = Object.fromEntries(["q", ...FILTERS].map((name) => [name, byId(name).value]));
    const admits = (entry) => FILTERS.every((name) => !choices[name] || valuesOf(entry, name).includes(choices[name]));
    found = matches(choices.q, entries.filter(admits));
    byId("found").textContent = found.length
      ? counted(found.length, "entry", "entries")
      : "Nothing matches. Try fewer words or filters.";
    byId("results").replaceChildren();
    showMore();
    keepInAddress(choices);
  }

  for (const name of FILTERS) {
    const held = [...new Set(entries.flatMap((entry) => valuesOf(entry, name)))].sort();
    const options = name === "standing" ? Object.entries(STANDINGS) : held.map((value) => [value, value]);
    for (const [value, words] of options) byId(name).append(new Option(words, value));
  }
  byId("filters").addEventListener("input", update);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => showMore()[0]?.querySelector("a").focus());
  onNewAddress(() => {
    const choices = choicesInAddress();
    byId("q").value = choices.get("q") ?? "";
    for (const name of FILTERS) {
      byId(name).value = choices.get(name) ?? "";
      if (byId(name).selectedIndex < 0) byId(name).value = "";
    }
    update();
  });
})();
