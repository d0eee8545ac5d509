// The same terms with the colours changed. If the opponent has offered that already, it is accepted.
import { call, get, post } from "../api.js";
import { byId } from "../dom.js";
import { other } from "../board/grid.js";
import { reporting } from "../prompts.js";

const LOOKS = 60;

export function offerRematch(game, colour) {
  const [me, opponent] = [game[colour], game[other(colour)]];
  const { variant, size, rated, lexicon, clock, vacation } = game;

  async function theirOffer() {
    const { items } = await get(`/games?${new URLSearchParams({ player: me, opponent, status: "invited", variant, size })}`);
    return items.find((offer) => offer.creator === opponent && offer.created_at > game.ended_at && offer[other(colour)] === me
      && offer.rated === rated && offer.clock?.initial === clock?.initial);
  }

  byId("rematch").hidden = false;
  byId("rematch").onclick = reporting(async () => {
    const offer = await theirOffer();
    const terms = {
      variant, size, rated, lexicon, opponent, vacation: vacation || !clock, colour: other(colour), exchange: game.position.exchange,
      clock: clock ? { initial: clock.initial, increment: clock.increment, cap: clock.cap } : undefined,
    };
    const key = { "Idempotency-Key": `rematch ${performance.timeOrigin}` };
    const next = await (offer ? post(`/games/${offer.id}/accept`) : call("POST", "/games", terms, key));
    location.assign(`/games/${next.id}`);
  });

  async function look(times) {
    if (await theirOffer().catch(() => null)) byId("rematch").textContent = "Accept the rematch";
    else if (times) setTimeout(look, 2000, times - 1);
  }
  if (!opponent.startsWith("bot-")) look(LOOKS);
}
