// What a finished game did to the players' ratings.
import { get } from "../api.js";
import { byId, fill, html } from "../dom.js";
import { COLOURS } from "../board/grid.js";

export async function showRatings(game, pause = 250) {
  const ratings = await get(`/games/${game.id}/ratings`).catch(() => ({ status: "pending" }));
  if (ratings.status === "pending" && pause < 60_000) setTimeout(showRatings, pause, game, 2 * pause);
  if (ratings.status !== "done") return;
  fill(byId("ratings"), COLOURS.map((colour) => {
    const { rating, change } = ratings[colour];
    const [before, after] = [rating - change, rating].map(Math.round);
    return html("li", {}, html("bdi", {}, game[colour]), ` ${before} → ${after} `,
      html("b", { class: `verdict ${after < before ? "bad" : "good"}` }, `${after < before ? "−" : "+"}${Math.abs(after - before)}`));
  }));
}
