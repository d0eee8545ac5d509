// The list of moves, with the buttons, slider and keys that step through it.
import { byId, fill, html } from "../dom.js";
import { other } from "./grid.js";
import { wordOf } from "./moves.js";

const KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };

export class Stepper {
  #moves = null;
  #slider = byId("stepper").querySelector("input");

  constructor(onStep) {
    this.onStep = onStep;
    this.#slider.oninput = () => onStep(this.#slider.valueAsNumber);
    for (const button of byId("stepper").querySelectorAll("button")) button.onclick = () => this.#go(button.dataset.to);
    document.addEventListener("keydown", (event) => {
      const isTyping = event.target.closest("input, textarea, select") && event.target.value;
      if (!KEYS[event.key] || isTyping || byId("stepper").inert || event.altKey || event.metaKey || document.querySelector("dialog")) return;
      event.preventDefault();
      this.#go(KEYS[event.key]);
    });
  }

  /** `opener` is the colour that made the first of these moves. */
  show(moves, ply, opener) {
    const list = byId("moves");
    if (this.#moves?.join() !== moves.join()) {
      fill(list, moves.map((move, n) => html("li", {}, html("button", { title: move, onclick: () => this.onStep(n + 1) },
        html("small", {}, n + 1), html("span", { class: `disc ${n % 2 ? other(opener) : opener}` }), wordOf(move)))));
    }
    this.#moves = moves;
    Object.assign(this.#slider, { max: moves.length, value: ply });
    list.querySelectorAll("button").forEach((button, n) => (button.ariaCurrent = n + 1 === ply ? "step" : null));
    list.scrollTop = (list.children[ply - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  lock(isLocked) {
    byId("stepper").inert = byId("moves").inert = isLocked;
  }

  #go(where) {
    const [ply, last] = [this.#slider.valueAsNumber, this.#moves.length];
    this.onStep({ first: 0, back: Math.max(0, ply - 1), forward: Math.min(last, ply + 1), last }[where]);
  }
}
