// The Rematch button, which says so when the opponent has asked first.
import { get, post } from "../api.js";
import { byId } from "../dom.js";
import { other } from "../board/grid.js";
import { reporting } from "../prompts.js";

const LOOKS = 60;

export function offerRematch(game, colour) {
  const path = `/games/${game.id}/rematch`;
  byId("rematch").hidden = false;
  byId("rematch").onclick = reporting(async () => location.assign(`/games/${(await post(path)).id}`));

  async function look(times) {
    const next = await get(path).catch(() => null);
    // By seat and not by name, which changes when a guest keeps the account.
    const isTheirs = next?.status === "invited" && next.creator === next[colour];
    if (next) byId("rematch").textContent = isTheirs ? "Accept the rematch" : "Go to the rematch";
    else if (times) setTimeout(look, 2000, times - 1);
  }
  if (!game[other(colour)].startsWith("bot-")) look(LOOKS);
}
