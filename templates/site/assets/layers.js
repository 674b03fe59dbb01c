// The picture: a topic's entries as layers along time, the newest on top, with a control for each clock.
"use strict";

(() => {
  const BATCH = 100;
  const DAY = 86400000;
  const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
  const boxes = [...byId("key").querySelectorAll("input")];
  const { day: today, knownAt: horizon, builtOn } = window.strataEpochs;
  const nodes = Standing.load(window.strataEpochs.nodes);
  const own = [...nodes.keys()].filter((place) => nodes[place].page);
  const lastKnown = (horizon ?? builtOn).slice(0, 10);

  const numberOf = (day) => Math.round(Date.parse(`${day}T00:00:00Z`) / DAY);
  const dayOf = (number) => new Date(number * DAY).toISOString().slice(0, 10);
  const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text ?? "") && !isNaN(numberOf(text)) && dayOf(numberOf(text)) === text;
  const inWords = (day) => `${Number(day.slice(8))} ${MONTHS[day.slice(5, 7) - 1]} ${day.slice(0, 4)}`;
  const latest = (place) => nodes[place].epochs[nodes[place].epochs.length - 1] ?? {};

  // A null clock is at its default, as on the command line: all that is known, and the day of `knownAt`.
  const choice = { topic: "", entry: "", asOf: null, knownAt: null };
  const asOfDay = () => choice.asOf ?? choice.knownAt ?? today;
  const isPresent = () => choice.asOf === null && choice.knownAt === null;
  let members = [];
  let axis;
  let room = BATCH;

  const topics = new Map();
  const kin = new Map();
  const premises = new Map();
  const dependents = new Map();
  nodes.forEach((node, place) => {
    const ever = (pick) => new Set(node.epochs.flatMap((epoch) => pick(epoch) ?? []));
    for (const topic of node.page ? ever((epoch) => epoch.topics) : []) Standing.add(topics, topic, place);
    for (const other of ever((epoch) => [...(epoch.next ?? []), ...(epoch.into ?? []), ...(epoch.proposal ?? [])])) {
      Standing.add(kin, place, other);
      Standing.add(kin, other, place);
    }
    for (const other of ever((epoch) => epoch.needs?.flat())) {
      Standing.add(premises, place, other);
      Standing.add(dependents, other, place);
    }
  });
  const along = (links, starts) => Standing.reach(starts, (place) => links.get(place) ?? []);

  function chosenPlaces() {
    if (!choice.entry) return choice.topic ? (topics.get(choice.topic) ?? []) : own;
    const start = own.filter((place) => nodes[place].id === choice.entry);
    const near = along(kin, [...along(premises, start), ...along(dependents, start)]);
    return own.filter((place) => near.has(place));
  }

  // The newest on top, and each chain kept together at the height of its newest entry.
  function stacked(places) {
    const age = (place) => `${latest(place).start ?? ""} ${nodes[place].epochs[0]?.from}`;
    const sorted = places.map((place) => [age(place), place]).sort(([a], [b]) => (a < b) - (a > b));
    const chainOf = new Map();
    const chains = new Map();
    for (const [, place] of sorted) {
      if (!chainOf.has(place)) for (const member of along(kin, [place])) chainOf.set(member, place);
      Standing.add(chains, chainOf.get(place), place);
    }
    // A proposal replaces nothing yet, so it must not lie on top of what holds.
    const isProposal = (place) => Number(Boolean(latest(place).proposal));
    const rows = [...chains.values()].flat();
    return [...rows.filter((place) => !isProposal(place)), ...rows.filter(isProposal)];
  }

  // The scale stops a little after the last change. Its right edge stands for the present, however far off that is.
  function axisFor(places) {
    const bearing = along(kin, along(premises, places));
    const days = new Set();
    for (const place of bearing) {
      for (const epoch of nodes[place].epochs) {
        for (const day of [epoch.from, epoch.start, epoch.end, epoch.buried]) if (day) days.add(day);
      }
    }
    const present = numberOf(today);
    const every = [...days].sort().map(numberOf);
    const first = Math.min(every[0] ?? present, present);
    // An end in the year 9999 must not squeeze all that happened into one pixel.
    const last = every.filter((day) => day <= present + Math.max(730, present - first)).pop() ?? present;
    const length = Math.max(last - first, 14);
    const low = Math.max(first - Math.ceil(length * 0.03), numberOf("0001-01-01"));
    const roomy = first + length + Math.ceil(length * 0.14);
    const high = Math.min(roomy, numberOf("9999-12-31"));
    const percent = (day) => Math.max(0, Math.min(100, ((numberOf(day) - low) / (high - low)) * 100));
    return { low, high, percent, isCut: present > high };
  }

  function ticks() {
    const most = Math.max(2, Math.floor(byId("axis").clientWidth / 85));
    const length = axis.high - axis.low;
    const found = [];
    const days = [2, 7, 14].find((step) => length / step <= most);
    if (days) {
      for (let day = axis.low + 1; day < axis.high; day += days) found.push([dayOf(day), inWords(dayOf(day)).slice(0, -5)]);
      return found;
    }
    const step = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200].find((each) => length / 30.4 / each <= most) ?? 24000;
    const [year, month] = dayOf(axis.low).split("-").map(Number);
    for (let months = Math.ceil((year * 12 + month) / step) * step; months < 120000; months += step) {
      const day = `${String(Math.floor(months / 12)).padStart(4, "0")}-${String((months % 12) + 1).padStart(2, "0")}-01`;
      if (numberOf(day) >= axis.high) break;
      found.push([day, step >= 12 ? day.slice(0, 4) : inWords(day).slice(2, found.length && months % 12 ? 5 : undefined)]);
    }
    return found;
  }

  function drawAxis() {
    const width = byId("axis").clientWidth;
    const fits = ([day]) => (1 - axis.percent(day) / 100) * width > (axis.isCut ? 100 : 60);
    const marks = ticks().filter(fits).map(([day, words]) => {
      const mark = element("span", "", words);
      mark.style.left = `${axis.percent(day)}%`;
      return mark;
    });
    byId("axis").replaceChildren(...marks, ...(axis.isCut ? [element("span", "present", "⋯ present")] : []));
  }

  // Neighbours share the wave between them, so that the layers lie on each other as sediment does.
  function outline(row, left, right) {
    const wave = (line, x) => (2.4 * Math.sin(x / 9 + line * 0.7) + 1.2 * Math.sin(x / 3.7 + line * 1.9)).toFixed(1);
    const xs = [left];
    for (let x = Math.ceil(left / 2) * 2; x < right; x += 2) xs.push(x);
    xs.push(right);
    const top = xs.map((x) => `${x}% calc(5px + ${wave(row, x)}px)`);
    const bottom = xs.reverse().map((x) => `${x}% calc(100% - 6px + ${wave(row + 1, x)}px)`);
    return `polygon(${[...top, ...bottom].join(",")})`;
  }

  function why({ state, standing, doubt }, all) {
    if (standing === "dead") return [state.fate, state.reason].filter(Boolean).join(": ");
    if (!doubt && state.proposal) return "only proposed: it replaces nothing yet";
    if (!doubt) return state.open ? `open ${state.open}` : "";
    const cause = nodes[doubt.cause]?.id;
    if (doubt.kind === "code") return nodes[doubt.cause].code;
    if (doubt.kind === "probe") return "its probe failed";
    if (doubt.kind === "damage") return "a file that bears on it is damaged";
    if (doubt.kind === "marked") return "marked as over, but never buried";
    if (doubt.kind === "dead-claim") return `says the same as dead ${cause}`;
    if (doubt.kind === "overwritten") return "its file was written over after it was buried";
    if (doubt.kind === "fork") return `one side of a fork with ${cause}`;
    if (doubt.kind === "duplicate") return `its duplicate ${cause} was buried`;
    if (doubt.kind === "contradiction") return `one side of the open contradiction ${cause}`;
    const trouble = { dead: "dead", unknown: "missing" }[all[doubt.root].standing] ?? "in doubt";
    return `rests on ${trouble} ${nodes[doubt.root].id}${doubt.root === doubt.cause ? "" : `, through ${cause}`}`;
  }

  function extent(state) {
    const stops = state.buried ?? state.end;
    const left = Math.min(state.start ? axis.percent(state.start) : 0, 99);
    return { stops, left, right: Math.max(stops ? axis.percent(stops) : state.gone ? left : 100, left + 1) };
  }

  // A picture with more layers than it has rows shows them all in small as well.
  function drawWhole(shown, all) {
    byId("whole").hidden = shown.length <= BATCH;
    if (byId("whole").hidden) return;
    byId("whole").firstChild.textContent = `All ${counted(shown.length, "layer", "layers")} at a glance`;
    const canvas = byId("whole").querySelector("canvas");
    const [pen, style] = [canvas.getContext("2d"), getComputedStyle(canvas)];
    const [across, down] = [canvas.width / 100, canvas.height / shown.length];
    pen.clearRect(0, 0, canvas.width, canvas.height);
    // Doubt is painted last, so that it is not lost where many layers share a line of pixels.
    for (const standing of ["upcoming", "live", "dead", "doubt"]) {
      pen.fillStyle = style.getPropertyValue(`--${standing}-bed`);
      shown.forEach((place, row) => {
        if (all[place].standing !== standing) return;
        const { left, right } = extent(all[place].state);
        pen.fillRect(left * across, Math.floor(row * down), (right - left) * across, Math.ceil(down));
      });
    }
  }

  function layer(place, row, all) {
    const { standing } = all[place];
    const isKnown = standing !== "unknown";
    const state = isKnown ? all[place].state : nodes[place].epochs.find((epoch) => epoch.known);
    const note = isKnown ? why(all[place], all) : inWords(state.from);
    const label = badge(standing, { live: state.open && (state.proposal ? "proposed" : "open"), dead: state.fate }[standing]);
    const claim = claimLink(state.claim ?? nodes[place].id, nodes[place].page);
    const meta = element("span", "meta", label, " ", element("code", "", nodes[place].id), note && ` · ${note}`);
    const text = element("div", "words", claim, meta);
    const track = element("div", "track");
    if (isKnown) {
      const { stops, left, right } = extent(state);
      const bed = element("div", `bed tone-${row % 3}`);
      bed.style.clipPath = outline(row, left, right);
      const verb = { disproven: "never true, believed ", rejected: "never adopted, considered " }[state.fate] ?? "";
      const span = [state.start && `${stops ? "" : "from "}${inWords(state.start)}`, stops && `to ${inWords(stops)}`];
      const period = element("span", "period", verb + (span.filter(Boolean).join(" ") || "no dates"));
      // Beside a layer that has ended, within one that runs on, and before one that starts late.
      const side = right < 55 ? "after" : right - left >= 30 ? "within" : "before";
      period.classList.add(side);
      period.style[side === "before" ? "right" : "left"] = `${{ after: right, within: left, before: 100 - left }[side]}%`;
      track.append(bed, period);
    }
    const made = element("li", `layer ${standing}`, text, track);
    Object.assign(made.dataset, { id: nodes[place].id, standing });
    return made;
  }

  const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);

  function drawClocks() {
    const known = choice.knownAt ?? lastKnown;
    for (const [name, day] of [["as-of", asOfDay()], ["known-at", known]]) {
      // A date that is being typed passes through others on its way, and must not be written over.
      if (document.activeElement !== byId(name)) byId(name).value = day;
      Object.assign(byId(`${name}-slider`), { min: axis.low, max: axis.high, value: numberOf(day) });
      byId(`${name}-slider`).setAttribute("aria-valuetext", inWords(day));
      byId("picture").style.setProperty(`--${name}`, `${axis.percent(day)}%`);
    }
    byId("together").checked = choice.asOf === null;
    byId("reset").disabled = isPresent();
    const basis = choice.knownAt ? `as it was known on ${inWords(choice.knownAt)}` : "by all that is known";
    byId("question").textContent = `What held on ${inWords(asOfDay())}, ${basis}.`;
    const moment = choice.knownAt ?? horizon;
    const day = !(isPresent() && today === builtOn) && `--as-of ${asOfDay()}`;
    const flags = [choice.topic && `--topic ${quoted(choice.topic)}`, day, moment && `--known-at ${moment}`];
    const verb = choice.entry ? `why ${quoted(choice.entry)}` : "list";
    byId("command").textContent = ["strata", verb, ...flags].filter(Boolean).join(" ");
  }

  function draw() {
    const all = Standing.at(nodes, asOfDay(), choice.knownAt, isPresent());
    const isInTopic = ({ state }) => !choice.topic || !state.known || state.topics?.includes(choice.topic);
    const listed = members.filter((place) => isInTopic(all[place]));
    const wanted = new Set();
    for (const box of boxes) {
      const number = listed.filter((place) => all[place].standing === box.value).length;
      box.parentNode.querySelector(".count").textContent = number.toLocaleString("en");
      if (box.checked) wanted.add(box.value);
    }
    let shown = listed.filter((place) => wanted.has(all[place].standing));
    drawWhole(shown, all);
    // Rows for what is still to come keep a small picture still. In a large one they would hide all that held.
    const isToCome = (place) => !all[place].state.known || all[place].state.start > asOfDay();
    if (shown.length > BATCH && shown.filter(isToCome).length > 10) {
      shown = [...shown.filter((place) => !isToCome(place)), ...shown.filter(isToCome).reverse()];
    }
    const isTooEarly = listed.length && !listed.some((place) => all[place].state.known);
    byId("early").hidden = !isTooEarly;
    const rows = shown.slice(0, room).map((place, row) => layer(place, row, all));
    byId("strata").replaceChildren(...(rows.length ? rows : [element("li", "nothing", "There is nothing to show.")]));
    byId("more").hidden = shown.length <= room;
    byId("more").textContent = `Dig deeper: ${counted(shown.length - room, "more layer", "more layers")}`;
    drawClocks();
    keepInAddress({
      topic: choice.topic,
      entry: choice.entry,
      "as-of": choice.asOf,
      "known-at": choice.knownAt,
      hide: boxes.flatMap((box) => (box.checked ? [] : box.value)).join("."),
      rows: room > BATCH && room,
    });
  }

  function choose(topic, entry, rows = BATCH) {
    Object.assign(choice, { topic: entry ? "" : topic, entry });
    const sizes = new Map([[choice.topic, 0], ...[...topics].map(([name, places]) => [name, places.length])]);
    const names = [...sizes.keys()].filter(Boolean).sort();
    byId("topic").replaceChildren(new Option(`All entries (${own.length.toLocaleString("en")})`, ""));
    for (const name of names) byId("topic").append(new Option(`${name} (${sizes.get(name).toLocaleString("en")})`, name));
    byId("topic").value = choice.topic;
    if (entry) byId("topic").prepend(Object.assign(new Option(`Around ${entry}`, "", true, true), { disabled: true }));
    members = stacked(chosenPlaces());
    axis = axisFor(members);
    room = rows;
    drawAxis();
    draw();
  }

  // A site built with --known-at holds nothing later.
  const knowable = (day) => (horizon && day >= lastKnown ? null : day);

  function setClock(name, day) {
    // With one day for both, either control moves both clocks.
    const isTogether = choice.asOf === null && knowable(day) === day;
    if (name === "as-of" && !isTogether) choice.asOf = day;
    else choice.knownAt = name === "as-of" && day === today ? null : knowable(day);
    draw();
  }

  for (const name of ["as-of", "known-at"]) {
    const [field, slider] = [byId(name), byId(`${name}-slider`)];
    field.addEventListener("input", () => isDay(field.value) && setClock(name, field.value));
    field.addEventListener("blur", () => setTimeout(drawClocks));
    slider.addEventListener("input", () => {
      const isAtEnd = slider.valueAsNumber === axis.high;
      const day = dayOf(slider.valueAsNumber);
      if (name === "known-at") setClock(name, isAtEnd || day >= lastKnown ? null : day);
      else setClock(name, isAtEnd && axis.isCut ? today : day);
    });
  }
  byId("together").addEventListener("change", (event) => {
    choice.asOf = event.target.checked ? null : asOfDay();
    draw();
  });
  byId("reset").addEventListener("click", () => {
    choice.asOf = null;
    byId("known-at-slider").focus();
    setClock("known-at", null);
  });
  byId("topic").addEventListener("change", (event) => choose(event.target.value, ""));
  byId("key").addEventListener("change", draw);
  byId("more").addEventListener("click", () => {
    room += BATCH;
    draw();
    byId("strata").children[room - BATCH].querySelector("a").focus();
  });
  addEventListener("resize", drawAxis);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  onNewAddress(() => {
    const given = choicesInAddress();
    const [asOf, knownAt] = ["as-of", "known-at"].map((name) => (isDay(given.get(name)) ? given.get(name) : null));
    Object.assign(choice, { asOf, knownAt: knowable(knownAt) });
    for (const box of boxes) box.checked = !(given.get("hide") ?? "").split(".").includes(box.value);
    choose((given.get("topic") ?? "").toLowerCase(), given.get("entry") ?? "", numberIn(given, "rows", BATCH));
  });
})();
