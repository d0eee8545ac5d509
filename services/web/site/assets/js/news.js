// What concerns the player, on every page: the bell, their turns, and games that begin.
import { byId, fill, html } from "./dom.js";
import { chime, CHIME_LENGTH, showSound, wantsSound } from "./sound.js";
import { holdsStream, isFollowed, on } from "./stream.js";

const page = document.body.dataset;
const listeners = [];
const running = (news) => news?.games.filter((game) => game.playing) ?? [];
const awaitedIds = () => page.awaits?.split(" ") ?? [];
const few = (count) => (count < 10 ? count : "9+");

let news = JSON.parse(page.news ?? "null");
// The games that have begun while the player was here, and are not open yet.
let begun = [];
let known = running(news).map(({ id }) => id);
let leaving;

export const myGames = () => news?.games ?? [];

/** Calls `listener` whenever the news changes. */
export function onNews(listener) {
  listeners.push(listener);
}

/** From now on the player is taken to their next game in this tournament. */
export function awaitRound(tournament) {
  page.awaits = [...new Set([tournament, ...awaitedIds()])].join(" ");
  goToBoard();
}

function showAlerts() {
  if (!news || !byId("bell")) return;
  const turns = news.games.filter((game) => game.turn).length;
  byId("bell").ariaLabel = `Inbox, ${few(news.unread)} unread`;
  Object.assign(byId("bell").querySelector("b"), { hidden: !news.unread, textContent: few(news.unread) });
  if (byId("turns")) Object.assign(byId("turns"), { hidden: !turns, textContent: `Your move · ${few(turns)}` });
}

function showBegun() {
  const dismiss = () => ((begun = []), showBegun());
  const what = begun.length > 1 ? `${begun.length} games of yours have` : `Your ${begun[0]?.tournament ? "tournament " : ""}game has`;
  const key = begun.map(({ id }) => id).join();
  if (byId("begun").dataset.games === key) return;
  byId("begun").dataset.games = key;
  fill(byId("begun"), begun.length > 0 && [
    html("b", {}, `${what} begun.`),
    html("a", { class: "button primary", href: begun.length > 1 ? "/" : `/games/${begun[0].id}` }, begun.length > 1 ? "See them" : "Go to the board"),
    html("button", { onclick: dismiss }, "Later"),
  ]);
}

function goToBoard() {
  const awaited = begun.filter((game) => awaitedIds().includes(game.tournament));
  // What was typed as a move in the last game is no work to lose.
  if (awaited.length !== 1 || leaving || document.querySelector("dialog, [data-edited]:not(#composer)")) return;
  const [{ id }] = awaited;
  // If several tabs are waiting, one goes and the others stay.
  const delay = (wantsSound() ? CHIME_LENGTH : 0) + (holdsStream() ? 0 : 1500 + 1500 * Math.random());
  leaving = setTimeout(() => {
    // It stays `leaving`, since a click on a link can still overtake this.
    if (!isFollowed(`game/${id}`)) return location.assign(`/games/${id}`);
    leaving = null;
    begun = begun.filter((game) => game.id !== id);
    showBegun();
  }, delay);
}

function noteStarts() {
  const games = running(news);
  const started = games.filter(({ id }) => !known.includes(id));
  known = games.map(({ id }) => id);
  begun = [...begun, ...started].filter(({ id }) => known.includes(id) && !isFollowed(`game/${id}`));
  showBegun();
  if (started.length && holdsStream()) chime();
  return started;
}

on("news", (latest) => {
  // Another tab may have signed out, or in as someone else.
  if (!latest || latest.name !== page.player && latest.id !== news?.id) return;
  const hasChanged = JSON.stringify(latest) !== JSON.stringify(news);
  news = latest;
  showAlerts();
  if (noteStarts().length) goToBoard();
  if (hasChanged) for (const listener of listeners) listener();
});

// A game may also begin between one page and the next.
addEventListener("pagehide", () => {
  // Whoever follows a link just as they are to be taken to the board is taken from the next page.
  const seen = known.filter((id) => !leaving || !begun.some((game) => game.id === id));
  leaving = null;
  try {
    sessionStorage.setItem("wyps/left", JSON.stringify({ player: news?.id, known: seen, awaits: page.awaits, at: Date.now() }));
  } catch {}
});
document.addEventListener("DOMContentLoaded", () => {
  try {
    const left = JSON.parse(sessionStorage.getItem("wyps/left"));
    if (!news || left.player !== news.id || Date.now() - left.at > 60_000) return;
    begun = running(news).filter(({ id }) => !left.known.includes(id) && !isFollowed(`game/${id}`));
    showBegun();
    if (left.awaits === page.awaits) goToBoard();
  } catch {}
});

document.addEventListener("refreshed", () => (showAlerts(), showSound()));
showSound();
