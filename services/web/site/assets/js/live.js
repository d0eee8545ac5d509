// Keeps a page current. When the stream says that what it shows has changed, the page fetches
// itself again, and replaces each [data-region] that differs.
import { follow, on, takeOver, unfollow } from "./stream.js";
import { localise } from "./times.js";

const NEWS_PAUSE = 1000;
// A crowd may be served results that are this old.
const LAG = 3000;
const page = document.body.dataset;
const served = new Map([...document.querySelectorAll("[data-region]")].map((r) => [r.id, r.innerHTML]));
// By subject, the stamp that the page was drawn from.
let shown = {};
// Fresh regions that wait until the visitor has finished with the old ones.
let held = [];
// The last change that was told, until the page has been fetched for it.
let told = null;
let latest = 0;
let refreshedAt = 0;
let failures = 0;
let isStale = false;
let due, release;

const isBeingUsed = (region) =>
  document.querySelector("dialog") ||
  region.querySelector("[data-edited], form:not(.inline) :focus:not(button), [aria-busy]");

function replace(region, fresh) {
  const stops = () => [...region.querySelectorAll("a, button, summary, [tabindex]")];
  const sheets = () => [...region.querySelectorAll(".sheet, .bracket")];
  const focused = stops().indexOf(document.activeElement);
  const scrolled = sheets().map((sheet) => sheet.scrollLeft);
  served.set(region.id, fresh.innerHTML);
  region.replaceChildren(...fresh.childNodes);
  localise(region);
  stops()[focused]?.focus({ preventScroll: true });
  sheets().forEach((sheet, n) => (sheet.scrollLeft = scrolled[n] ?? 0));
}

function replaceAll(regions, sent) {
  clearTimeout(release);
  held = [];
  for (const fresh of regions) {
    const region = document.getElementById(fresh.id);
    if (!region || served.get(fresh.id) === fresh.innerHTML) continue;
    if (region.contains(sent) || !isBeingUsed(region)) replace(region, fresh);
    else held.push(fresh);
  }
  if (held.length) release = setTimeout(replaceAll, 500, held);
  document.dispatchEvent(new Event("refreshed"));
}

function followAll(follows) {
  const before = shown;
  shown = JSON.parse(follows ?? "{}");
  for (const name of Object.keys(before)) if (!(name in shown)) unfollow(name);
  for (const [name, stamp] of Object.entries(shown)) follow(name, stamp);
}

/** A region that the visitor is typing in is left alone, unless it holds the form just `sent`. */
export async function refresh(sent) {
  const turn = ++latest;
  clearTimeout(due);
  [due, isStale, refreshedAt] = [null, false, Date.now()];
  const response = await fetch(location.href, { cache: "no-store" }).catch(() => null);
  if (response?.redirected) return location.reload();
  const text = response?.ok && (await response.text().catch(() => null));
  if (turn !== latest && !sent) return;
  if (!text) {
    const mayPass = !response || response.ok || response.status >= 429;
    if (mayPass) refreshIn((1 + Math.random()) * Math.min(15_000, 1500 * 2 ** failures++));
    return;
  }
  failures = 0;
  const fresh = new DOMParser().parseFromString(text, "text/html");
  const { follows, player } = fresh.body.dataset;
  // A form may have made the visitor a guest.
  const isSomeoneNew = player && player !== page.player;
  if (isSomeoneNew) page.player = player;
  replaceAll(fresh.querySelectorAll("[data-region]"), sent);
  followAll(follows);
  if (isSomeoneNew) takeOver();
  // Had it overtaken a later one, the page would now be behind.
  if (turn !== latest) refreshIn(0);
  if (told && shown[told.subject] !== told.stamp) refreshIn(LAG + 1000 * told.within * (0.5 + Math.random()));
  told = null;
}

/** A tab in the background waits until it is looked at. */
function refreshIn(delay) {
  due ??= setTimeout(() => {
    due = null;
    if (document.hidden) isStale = true;
    else refresh();
  }, delay);
}

// `within` grows with the crowd, which would otherwise ask all at once.
on("changed", (change) => {
  if (!(change.subject in shown) || shown[change.subject] === change.stamp) return;
  if (change.subject.startsWith("tournament/")) told = change;
  // Whoever is waiting in an arena goes last, and by then is usually at their board.
  refreshIn(1000 * change.within * (Math.random() + Boolean(document.querySelector("[data-waiting]"))));
});
// A delay is cut to 32 bits, so one far below zero can come out as weeks.
export const refreshForNews = () => refreshIn(Math.max(0, refreshedAt + NEWS_PAUSE - Date.now()));
followAll(page.follows);

document.addEventListener("visibilitychange", () => isStale && !document.hidden && refresh());
document.addEventListener("input", ({ target }) => target.form?.toggleAttribute("data-edited", true));
document.addEventListener("reset", ({ target }) => target.removeAttribute("data-edited"));
