// A finished game's review: the graph of chances, and the moments that decided it.
import { asSomeone, get, post } from "../api.js";
import { byId, capital, fill, html, svg } from "../dom.js";
import { chancesIn, costOf, ranked } from "../board/chances.js";
import { wordOf } from "../board/moves.js";
import { reporting } from "../prompts.js";
import { whenChanged } from "../stream.js";

const [WIDTH, HEIGHT] = [330, 100];
const KINDS = { "turning-point": "a turning point", "missed-win": "a missed win" };

export class Review {
  #review = null;
  #ply = 0;

  /** `goTo(ply, better)` shows a ply, with a better move drawn on the board if there is one. */
  constructor(game, goTo, hasJustEnded) {
    Object.assign(this, { game, goTo, path: `/games/${game.id}/review` });
    byId("ask-review").onclick = reporting(async () => this.#take(await asSomeone(() => post(this.path))));
    if (hasJustEnded) this.#take({ status: "none" });
    else this.#look();
  }

  mark(ply) {
    this.#ply = ply;
    if (!this.#review) return;
    const chance = this.#review.chances[ply];
    byId("review").querySelector(".now").setAttribute("d", `M${this.#x(ply)} 0V${HEIGHT}`);
    byId("chance").textContent = `Chances ${ply ? `after move ${ply}` : "at the start"}: ${chancesIn(chance)}.`;
  }

  #look() {
    get(this.path).then((review) => this.#take(review), () => setTimeout(() => this.#look(), 10_000));
  }

  #take(review) {
    byId("ask-review").hidden = review.status !== "none";
    byId("review").hidden = review.status === "none";
    if (review.status === "pending") {
      fill(byId("review"), html("p", { role: "status" }, "The engine is going through the game. You can leave and come back."));
      whenChanged(`review/${this.game.id}`, "pending", () => this.#look());
    } else if (review.status === "done") this.#draw(review);
  }

  #x(ply) {
    return (ply * WIDTH) / Math.max(1, this.game.ply);
  }

  #draw(review) {
    this.#review = review;
    const y = (ply) => HEIGHT * (1 - review.chances[ply]);
    const line = review.chances.map((_, ply) => `${this.#x(ply)} ${y(ply)}`).join("L");
    const onclick = ({ clientX, currentTarget }) => {
      const { left, width } = currentTarget.getBoundingClientRect();
      this.goTo(Math.round(((clientX - left) / width) * this.game.ply));
    };
    const show = (ply, better) => {
      this.goTo(ply, better);
      document.querySelector(".viewport").scrollIntoView({ block: "nearest" });
    };
    const item = (moment) => {
      const [{ ply, colour, move, kind, better }, cost] = [moment, costOf(moment)];
      const instead = `${wordOf(better)}${wordOf(better) === wordOf(move) ? ", played otherwise" : ""}.`;
      return html("li", {}, html("button", { onclick: () => show(ply, better) },
        html("b", {}, `${ply + 1}. ${wordOf(move)}: ${cost ? KINDS[kind] : "a win put off"}`),
        html("small", {}, cost ? `It cost ${capital(colour)} ${cost}%. Better: ${instead}` : `${capital(colour)} was still winning. Quicker: ${instead}`)));
    };
    const list = (moments) => html("ul", { class: "moments" }, moments.map(item));
    const { mistakes, delays } = ranked(review.moments);
    fill(byId("review"), html("h2", {}, "Review"),
      svg("svg", { class: "chart chances", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Black's chance of winning, move by move", onclick },
        svg("path", { class: "area", d: `M${line}V${HEIGHT}H0z` }),
        svg("path", { class: "rule", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
        svg("path", { class: "now" }),
        mistakes.map(({ ply }) => svg("circle", { cx: this.#x(ply + 1), cy: Math.min(HEIGHT - 5, Math.max(5, y(ply + 1))), r: 4.5 }))),
      html("p", { class: "quiet", id: "chance" }),
      mistakes.length ? list(mistakes) : html("p", {}, "No single move decided this game."),
      delays.length > 0 && html("details", {}, html("summary", { class: "quiet" }, `Wins that were only put off: ${delays.length}`), list(delays)));
    this.mark(this.#ply);
  }
}
