// What a finished game did to the players' ratings.
import { get } from "../api.js";
import { byId, fill, html } from "../dom.js";
import { COLOURS } from "../board/grid.js";
import { whenChanged } from "../stream.js";

export async function showRatings(game, stamp = "") {
  const ratings = await get(`/games/${game.id}/ratings`).catch(() => null);
  if (!ratings) setTimeout(showRatings, 10_000, game, stamp);
  else if (ratings.status === "pending") whenChanged(`rated/${game.id}`, stamp, (next) => showRatings(game, next));
  if (ratings?.status !== "done") return;
  fill(byId("ratings"), COLOURS.map((colour) => {
    const { rating, change } = ratings[colour];
    const [before, after] = [rating - change, rating].map(Math.round);
    return html("li", {}, html("bdi", {}, game[colour]), ` ${before} → ${after} `,
      html("b", { class: `verdict ${after < before ? "bad" : "good"}` }, `${after < before ? "−" : "+"}${Math.abs(after - before)}`));
  }));
}
