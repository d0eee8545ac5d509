// Keeps a page current: fetches it again, and replaces each [data-region] that has changed.
import { localise } from "./times.js";

const QUICKEST = 2500;
const served = new Map([...document.querySelectorAll("[data-region]")].map((r) => [r.id, r.innerHTML]));
let latest = 0;
// The server's mark for what this page shows. If that still holds, it answers with no content.
let stamp = "none";
let touched = Date.now();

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

/** A region that the visitor is typing in is left alone, unless it holds the form just `sent`. */
export async function refresh(sent) {
  const turn = ++latest;
  const response = await fetch(location.href, { cache: "no-store", headers: { "X-Page-Stamp": sent ? "none" : stamp } }).catch(() => null);
  if (response?.redirected) return location.reload();
  const text = response?.ok && (await response.text().catch(() => null));
  if (!text || (turn !== latest && !sent)) return;
  stamp = response.headers.get("X-Page-Stamp") ?? "none";
  for (const fresh of new DOMParser().parseFromString(text, "text/html").querySelectorAll("[data-region]")) {
    const region = document.getElementById(fresh.id);
    if (!region || served.get(fresh.id) === fresh.innerHTML) continue;
    if (region.contains(sent) || !isBeingUsed(region)) replace(region, fresh);
    else stamp = "none";
  }
}

/** The slower the server answers and the longer the visitor is idle, the less often it is asked. */
export async function stayLive() {
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  for (let took = 0; ; ) {
    const pause = Math.max(QUICKEST, Math.min(60_000, 15 * took), Math.min(10_000, (Date.now() - touched) / 30));
    await new Promise((resume) => setTimeout(resume, pause));
    const began = performance.now();
    if (!document.hidden) await refresh();
    took = performance.now() - began;
  }
}

document.addEventListener("pointerdown", () => (touched = Date.now()));
document.addEventListener("input", ({ target }) => target.form?.toggleAttribute("data-edited", true));
document.addEventListener("reset", ({ target }) => target.removeAttribute("data-edited"));
