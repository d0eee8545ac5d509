// Follows a game until it ends, whatever happens to the connection.
import { get } from "../api.js";

const RETRY = 1500;
const CHECK = 15_000;

/** `onGame` may get a version twice or late. `onLink` is told whether the server can be reached. */
export function follow(id, onGame, onLink) {
  let source, retry;
  let isOver = false;

  function take(game) {
    isOver ||= game.ended_at !== null;
    if (isOver) source?.close();
    onLink(true);
    onGame(game);
  }

  function connect() {
    source?.close();
    clearTimeout(retry);
    // A browser allows only six connections to a host, so tabs in the background do without.
    if (isOver || document.hidden) return;
    source = new EventSource(`/api/v1/games/${id}/stream`);
    source.onmessage = (event) => take(JSON.parse(event.data));
    source.onerror = () => {
      source.close();
      onLink(false);
      retry = setTimeout(connect, RETRY * (1 + Math.random()));
    };
  }

  // A connection can die without a word. This also serves the tabs in the background.
  const check = () => isOver || get(`/games/${id}`).then(take, () => onLink(false));
  setInterval(check, CHECK);
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", () => isOver || onLink(false));
  connect();
}
