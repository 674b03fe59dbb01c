// What every page shares. These are plain scripts, since a page opened from a file may not load modules.
"use strict";

const STANDINGS = { live: "Live", doubt: "In doubt", upcoming: "Upcoming", dead: "Dead" };
// The words for an entry that would be misread under its standing's, as in strata/features/site/cards.py.
const QUALIFIED = { open: "Open", proposed: "Proposed", merged: "Merged", dropped: "Dropped" };

const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing from a store is ever parsed as HTML.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function claimLink(claim, page) {
  const pieces = claim.split(/`([^`]+)`/).map((piece, n) => (n % 2 ? element("code", "", piece) : piece));
  return Object.assign(element("a", "claim", ...pieces), { href: page, dir: "auto" });
}

function badge(standing, tone) {
  const words = QUALIFIED[tone] ?? STANDINGS[standing] ?? "Not recorded yet";
  return element("span", `badge ${standing} ${QUALIFIED[tone] ? tone : ""}`, words);
}

const counted = (number, one, many) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

// A page's choices are kept in its address, so that it can be bookmarked and sent.
function choicesInAddress() {
  return new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : location.search);
}

// A whole number from the address, such as how many rows are shown.
const numberIn = (choices, name, least) => Math.max(least, Number.parseInt(choices.get(name)) || 0);

// Browsers refuse an address that changes many times a second, as it would under a dragged slider. So a change that
// follows another closely waits, until the pause is over or the reader does something that may leave the page.
const address = { waiting: null, pause: null };

function writeAddress() {
  if (address.waiting !== null) history.replaceState(null, "", location.pathname + address.waiting);
  address.waiting = null;
}

function keepInAddress(choices) {
  const text = new URLSearchParams(Object.entries(choices).filter(([, value]) => value)).toString();
  address.waiting = text && `#${text}`;
  if (address.pause) return;
  writeAddress();
  address.pause = setTimeout(() => {
    address.pause = null;
    writeAddress();
  }, 350);
}

for (const name of ["click", "change", "focusout", "beforeunload"]) addEventListener(name, writeAddress);

function onNewAddress(read) {
  addEventListener("hashchange", () => {
    address.waiting = null;
    read();
  });
  read();
}

// Following the link would put `#main` in the place of the page's choices.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  byId("main").focus();
});

// A static page cannot bury an entry whose day has come, but it can say that it is out of date.
if (byId("stale")) {
  const now = new Date();
  const later = new Date(now - Math.min(0, now.getTimezoneOffset()) * 60000);
  byId("stale").hidden = later.toISOString().slice(0, 10) < byId("stale").dataset.from;
}
