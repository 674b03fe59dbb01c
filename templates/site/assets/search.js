// Search and filters over `strataEntries`. A rare word counts more than a common one, and most in the claim.
"use strict";

(() => {
  const BATCH = 50;
  const FILTERS = ["standing", "category", "status", "topic"];
  const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
  const SMALL_WORDS = new Set("a an and are do does for how in is of on or the to we what when which why".split(" "));
  // An entry is listed if it has this share of what the best match has of the query.
  const ENOUGH = 0.6;
  const entries = window.strataEntries;
  let found = [];
  let room = BATCH;

  const valuesOf = (entry, filter) => (filter === "topic" ? (entry.topics ?? []) : [entry[filter]]);

  // Words between single spaces, without case or accents. `c++` and `c#` keep their marks. A number is a word of its own,
  // without leading zeros, so that `eip1559` finds `EIP-1559`, and `ADR-0016` finds `ADR 16`.
  function folded(text) {
    const plain = text.normalize("NFKD").replace(/[\u0300-\u036f'’]/g, "").normalize("NFC").toLowerCase();
    const spaced = plain.replace(/(?<!\d)0*(\d+)/g, " $1 ");
    return ` ${spaced.replace(/[^\p{L}\p{N}\p{M}+#]+|(?<![\p{L}+])[+#]+/gu, " ").replace(/ +/g, " ").trim()} `;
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

  // 3 if the word is in the entry's name or claim, 1 if it is elsewhere in it.
  function prominence(entry, word) {
    entry.head ??= searchable(`${entry.id} ${entry.name ?? ""} ${entry.claim ?? ""}`);
    entry.rest ??= searchable(`${(entry.topics ?? []).join(" ")} ${entry.words ?? ""}`);
    return entry.head.includes(word) ? 3 : Number(entry.rest.includes(word));
  }

  // Gives the entries, best first, and whether any has every word.
  function matches(query, among) {
    const whole = folded(query);
    const words = whole.split(" ").filter(Boolean);
    if (!words.length) return [among.filter((entry) => `${entry.id} ${entry.claim}`.includes(query.trim())), true];
    const telling = words.filter((word) => !SMALL_WORDS.has(word));
    const needles = [...new Set((telling.length ? telling : words).map(needle))];
    const weights = needles.map((word) => {
      const holders = entries.filter((entry) => prominence(entry, word)).length;
      return Math.log(1 + entries.length / (holders || 1));
    });
    const weighed = (values) => values.reduce((sum, value, n) => sum + value * weights[n], 0);
    const all = weighed(needles.map(() => 1));
    const scored = among.map((entry) => {
      const places = needles.map((word) => prominence(entry, word));
      const isNamed = entry.head.startsWith(whole) || folded(entry.name ?? "") === whole;
      // Of equal matches, what holds comes before what is dead.
      const standing = { live: 0.03, doubt: 0.02, upcoming: 0.01, dead: 0 }[entry.standing] - (entry.tone ? 0.005 : 0);
      const share = weighed(places.map(Boolean)) / all;
      return { entry, share, points: 2 * share + weighed(places) / all + 5 * isNamed + standing };
    });
    const best = scored.reduce((most, { share }) => Math.max(most, share), 0);
    const kept = scored.filter(({ share }) => share && share >= best * ENOUGH).sort((a, b) => b.points - a.points);
    return [kept.map(({ entry }) => entry), best === 1];
  }

  function row(entry) {
    const facts = ["", `${entry.state} ${entry.category}`, ...[entry.period, entry.context && `under ${entry.context}`].filter(Boolean)].join(" · ");
    const notes = [...(entry.notes ?? []), ...(entry.ends ? [`replaced by ${entry.ends.join(", ")}`] : [])];
    const text = element(
      "div",
      "",
      claimLink(entry.claim ?? entry.id, entry.page),
      element("span", "meta", element("code", "", entry.id), facts),
      ...notes.map((note) => element("span", "note", note.replaceAll(" -> ", " → "))),
    );
    return element("li", `row ${entry.standing}`, badge(entry.standing, entry.tone), text);
  }

  const chosen = () => Object.fromEntries(["q", ...FILTERS].map((name) => [name, byId(name).value]));

  // Adds the rows that are not yet shown.
  function fill() {
    const rows = found.slice(byId("results").children.length, room).map(row);
    byId("results").append(...rows);
    byId("more").hidden = room >= found.length;
    keepInAddress({ ...chosen(), rows: room > BATCH && room });
    return rows;
  }

  function update(rows) {
    const choices = chosen();
    const admits = (entry) => FILTERS.every((name) => !choices[name] || valuesOf(entry, name).includes(choices[name]));
    const [listed, isWhole] = matches(choices.q, entries.filter(admits));
    [found, room] = [listed, rows];
    byId("found").textContent = found.length
      ? counted(found.length, "entry", "entries") + (isWhole ? "" : " with some of those words")
      : "Nothing matches. Try other words or fewer filters.";
    byId("results").replaceChildren();
    fill();
  }

  for (const name of FILTERS) {
    const held = [...new Set(entries.flatMap((entry) => valuesOf(entry, name)))].sort();
    const options = name === "standing" ? Object.entries(STANDINGS) : held.map((value) => [value, value]);
    for (const [value, words] of options) byId(name).append(new Option(words, value));
  }
  byId("filters").addEventListener("input", () => update(BATCH));
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => {
    room += BATCH;
    fill()[0]?.querySelector("a").focus();
  });
  onNewAddress(() => {
    const choices = choicesInAddress();
    byId("q").value = choices.get("q") ?? "";
    for (const name of FILTERS) {
      byId(name).value = choices.get(name) ?? "";
      if (byId(name).selectedIndex < 0) byId(name).value = "";
    }
    update(numberIn(choices, "rows", BATCH));
  });
})();
