// What every page shares. These are plain scripts, since a page opened from a file may not load modules.
"use strict";

const STANDINGS = { live: "Live", doubt: "In doubt", upcoming: "Upcoming", dead: "Dead" };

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

const counted = (number, one, many) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

// A page's choices are kept in its address, so that it can be bookmarked and sent.
function choicesInAddress() {
  return new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : location.search);
}

let addressTimer;
function keepInAddress(choices) {
  const text = new URLSearchParams(Object.entries(choices).filter(([, value]) => value)).toString();
  // Browsers refuse an address that changes many times a second, as it would under a dragged slider.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", location.pathname + (text && `#${text}`)), 200);
}

function onNewAddress(read) {
  addEventListener("hashchange", () => {
    if (location.hash === "#main") return;
    clearTimeout(addressTimer);
    read();
  });
  read();
}

// A static page cannot bury an entry whose day has come, but it can say that it is out of date.
if (byId("stale")) {
  const now = new Date();
  const later = new Date(now - Math.min(0, now.getTimezoneOffset()) * 60000);
  byId("stale").hidden = later.toISOString().slice(0, 10) < byId("stale").dataset.from;
}
