// The one event stream: the player's news, and whatever the open pages follow.
// Over HTTP/1.1 a browser makes only six connections to a host. So the tab that was last in front
// holds the stream for all of them, and passes on what it hears.
const EVENTS = ["message", "news", "changed", "outages", "ping"];
const MOST_FOLLOWED = 50;
// The server says something every ten seconds.
const LONGEST_SILENCE = 25_000;
// Several wishes often come together, and one new connection serves them all.
const GATHERING = 200;

// Embedded pages share a stream of their own, which knows no player.
const ROOT = location.pathname.startsWith("/embed/") ? "/embed" : "";

const tab = Math.random();
const listeners = new EventTarget();
// By name, the stamp that this tab has seen; and by tab, what each of the others follows.
const own = new Map();
const others = new Map();
let channel, source, retry, succession;
let holder = { tab: 0, since: 0 };
let carried = [];
let failures = 0;
let heard = Date.now();

const wishes = () => [...own].map(([name, stamp]) => `${name}:${stamp}`);
const allWishes = () => [...new Set([...wishes(), ...[...others.values()].flat()])].slice(0, MOST_FOLLOWED);
const tell = (kind, more) => channel?.postMessage({ kind, tab, wishes: wishes(), ...more });

export const holdsStream = () => holder.tab === tab;
export const isFollowed = (name) => allWishes().some((wish) => wish.startsWith(`${name}:`));

/** `message` brings a game, and `link` whether the server can be reached. */
export const on = (name, listener) => listeners.addEventListener(name, ({ detail }) => listener(detail));

export function follow(name, stamp) {
  const isNew = !own.has(name);
  own.set(name, stamp);
  if (isNew) holdsStream() ? connectIn(GATHERING) : tell("wishes");
}

export const unfollow = (name) => own.delete(name);

/** Calls `listener` once, when the subject's stamp is no longer this one. */
export function whenChanged(name, stamp, listener) {
  const onChange = ({ detail }) => {
    if (detail.subject !== name || detail.stamp === stamp) return;
    listeners.removeEventListener("changed", onChange);
    unfollow(name);
    listener(detail.stamp);
  };
  listeners.addEventListener("changed", onChange);
  follow(name, stamp);
}

function hear(name, data) {
  heard = Date.now();
  listeners.dispatchEvent(new CustomEvent(name, { detail: data }));
}

function passOn(name, data) {
  tell("event", { name, data });
  hear(name, data);
}

function hangUp() {
  source?.close();
  clearTimeout(retry);
}

function connectIn(delay) {
  clearTimeout(retry);
  retry = setTimeout(connect, delay);
}

function connect() {
  hangUp();
  carried = allWishes();
  if (!carried.length && (ROOT || !document.cookie.includes("wyps_csrf="))) return;
  source = new EventSource(`${ROOT}/live?${new URLSearchParams(carried.map((wish) => ["follow", wish]))}`);
  for (const name of EVENTS) source.addEventListener(name, ({ data }) => passOn(name, JSON.parse(data)));
  source.onopen = () => {
    failures = 0;
    passOn("link", true);
  };
  source.onerror = () => {
    hangUp();
    passOn("link", false);
    // At random, so that a crowd does not come back together; and those at a board come first.
    const longest = carried.some((wish) => wish.startsWith("game/")) ? 2000 : 12_000;
    connectIn((0.5 + Math.random()) * Math.min(longest, 1500 * 2 ** failures++));
  };
}

/** Opens the stream afresh in this tab, as is needed when the visitor has signed in. */
export function takeOver() {
  holder = { tab, since: Math.max(Date.now(), holder.since + 1) };
  heard = Date.now();
  others.clear();
  tell("claim", { ...holder, isHidden: document.hidden });
  connect();
}

function onMessage({ data: message }) {
  if (message.kind === "gone") others.delete(message.tab);
  else others.set(message.tab, message.wishes);

  if (message.kind === "event") hear(message.name, message.data);
  else if (message.kind === "claim") onClaim(message);
  else if (message.kind === "gone" && message.tab === holder.tab) succession = setTimeout(takeOver, 200 + 800 * Math.random());
  else if (holdsStream() && allWishes().some((wish) => message.wishes.includes(wish) && !carried.includes(wish))) connectIn(GATHERING);
}

function onClaim(claim) {
  const isLater = claim.since > holder.since || (claim.since === holder.since && claim.tab >= holder.tab);
  if (!isLater) return holdsStream() && tell("claim", holder);
  holder = { tab: claim.tab, since: claim.since };
  clearTimeout(succession);
  // A tab that was opened in the background may be put to sleep without a word.
  if (claim.isHidden && !document.hidden) return takeOver();
  hangUp();
  tell("wishes");
}

function arrive() {
  channel?.close();
  channel = new BroadcastChannel(`wyps${ROOT}`);
  channel.onmessage = onMessage;
  takeOver();
}

function leave() {
  hangUp();
  clearTimeout(succession);
  tell("gone");
  channel?.close();
  [channel, holder] = [null, { ...holder, tab: 0 }];
}

// By then every script of the page is listening.
document.addEventListener("DOMContentLoaded", arrive);
addEventListener("pageshow", ({ persisted }) => persisted && arrive());
addEventListener("pagehide", leave);
document.addEventListener("freeze", leave);
document.addEventListener("resume", arrive);
document.addEventListener("visibilitychange", () => channel && !document.hidden && !holdsStream() && takeOver());
addEventListener("online", () => holdsStream() && connectIn(1000 * Math.random()));
addEventListener("offline", () => hear("link", false));
// A connection can die without a word, and so can the tab that holds it.
setInterval(() => channel && Date.now() - heard > LONGEST_SILENCE && takeOver(), 5000);
