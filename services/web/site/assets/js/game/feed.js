// Follows a game, whatever happens to the connection.
import * as stream from "../stream.js";

/** `onGame` may get a version twice or late. `onLink` is told whether the server can be reached. */
export function follow({ id, version }, onGame, onLink) {
  stream.follow(`game/${id}`, version);
  stream.on("link", onLink);
  stream.on("message", (game) => {
    if (game.id !== id) return;
    onLink(true);
    onGame(game);
  });
}
