// The Rematch button, which says so when the opponent has asked first.
import { get, post } from "../api.js";
import { byId } from "../dom.js";
import { other } from "../board/grid.js";
import { myGames, onNews } from "../news.js";
import { reporting } from "../prompts.js";

export function offerRematch(game, colour) {
  const path = `/games/${game.id}/rematch`;
  byId("rematch").hidden = false;
  byId("rematch").onclick = reporting(async () => location.assign(`/games/${(await post(path)).id}`));

  // An offer shows in the player's news as one more game.
  let known = null;
  async function look() {
    const games = myGames().map(({ id, playing }) => id + playing).join();
    if (games === known) return;
    known = games;
    const next = await get(path).catch(() => null);
    // By seat and not by name, which changes when a guest keeps the account.
    const isTheirs = next?.status === "invited" && next.creator === next[colour];
    if (next) byId("rematch").textContent = isTheirs ? "Accept the rematch" : "Go to the rematch";
    else byId("rematch").textContent = "Rematch";
  }
  if (game[other(colour)].startsWith("bot-")) return;
  onNews(look);
  look();
}
