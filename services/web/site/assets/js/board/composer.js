// The form in which a move is made: the word so far, what it will do, undo, and play.
import { get } from "../api.js";
import { byId, capital, fill, html } from "../dom.js";
import { keep, recall } from "../storage.js";
import { BLANK, languageOf, reading, withText } from "./draft.js";
import { letterAt, other } from "./grid.js";
import { notate } from "./moves.js";
import { tiles } from "./supply.js";
import { verdictOn } from "./verdict.js";

export class Composer {
  draft = BLANK;
  #earlier = [];
  #judged = new Map();
  #refusal = null;
  #scene = null;

  /** `onChange` gets each new reading of the draft. `onPlay` gets a move, and throws if refused. */
  constructor(lexicon, onChange, onPlay) {
    Object.assign(this, { lexicon, onChange, onPlay });
    byId("word").lang = languageOf(lexicon.stones);
    byId("word").oninput = ({ target }) => this.type(target.value);
    byId("clear-move").onclick = () => this.change(BLANK);
    byId("undo").onclick = () => this.undo();
    byId("composer").onsubmit = (event) => (event.preventDefault(), this.submit());
    byId("places").querySelectorAll("button").forEach((button, n) => (button.onclick = () => this.nextPlace(n ? 1 : -1)));
  }

  /** Begins on a scene, or with null stops. A draft kept under the scene's `draftKey` comes back. */
  open(scene) {
    const moment = scene && JSON.stringify(scene.position);
    if (moment !== this.moment) {
      const kept = scene?.draftKey && recall(scene.draftKey);
      [this.draft, this.#earlier, this.#refusal] = [kept?.moment === moment ? kept.draft : BLANK, [], null];
    }
    [this.#scene, this.moment] = [scene, moment];
    this.#show();
  }

  change(draft) {
    if (!this.#scene || draft === this.draft) return;
    this.#earlier.push(this.draft);
    this.#become(draft);
  }

  type(text) {
    this.change(withText(this.draft, text, languageOf(this.lexicon.stones)));
  }

  undo() {
    const { text, cells } = this.draft;
    // After a reload there is no history, but there are still steps to take back.
    const shorter = text ? { ...this.draft, text: text.slice(0, -1), place: null } : { ...BLANK, cells: cells.slice(0, -1) };
    if (this.#scene) this.#become(this.#earlier.pop() ?? shorter);
  }

  nextPlace(step) {
    const count = this.move?.places?.paths.length;
    const from = this.draft.place ?? (step > 0 ? -1 : 0);
    if (count) this.change({ ...this.draft, place: (from + step + count) % count });
  }

  async submit() {
    if (byId("play").disabled) return;
    if (!this.move.isWhole) return this.nextPlace(1);
    await this.send(notate(this.move));
  }

  async send(notation) {
    if (this.isSending) return;
    const { draftKey } = this.#scene;
    [this.isSending, this.#refusal] = [true, null];
    this.#show();
    try {
      await this.onPlay(notation);
      if (draftKey) keep(draftKey, null);
    } catch (refusal) {
      this.#refusal = refusal.message;
    }
    this.isSending = false;
    this.#show();
  }

  #become(draft) {
    [this.draft, this.#refusal] = [draft, null];
    if (this.#scene.draftKey) keep(this.#scene.draftKey, draft === BLANK ? null : { moment: this.moment, draft });
    this.#show();
  }

  /** The lexicon's answer if it has come, and meanwhile nothing. */
  #judgement(word) {
    if (!this.#judged.has(word)) {
      this.#judged.set(word, null);
      get(`/lexicons/${this.lexicon.id}/words/${encodeURIComponent(word)}`).then(
        (answer) => (this.#judged.set(word, answer), this.#show()),
        () => this.#judged.delete(word));
    }
    return this.#judged.get(word);
  }

  #show() {
    const position = this.#scene?.position;
    const move = (this.move = position && reading(position, this.draft));
    const [tone, text] = move ? verdictOn(this.#scene, move, (word) => this.#judgement(word)) : ["", ""];
    const needsPlace = move?.places?.paths.length > 0 && !move.isWhole;
    if (byId("word").value !== this.draft.text) byId("word").value = this.draft.text;
    byId("word").readOnly = !move;
    byId("clear-move").disabled = !(this.draft.text || this.draft.cells.length);
    byId("undo").disabled = byId("clear-move").disabled && !this.#earlier.length;
    byId("play").disabled = this.isSending || tone === "bad" || !(move?.isWhole || needsPlace);
    byId("play").textContent = needsPlace ? "Place" : "Play";
    byId("verdict").className = `verdict ${this.#refusal ? "bad" : tone}`;
    byId("verdict").textContent = this.#refusal ? `✗ ${this.#refusal}` : text;
    this.#showPlaces(move?.places);
    this.#showEffects(position, move);
    this.onChange(move);
  }

  #showPlaces(places) {
    byId("places").hidden = !places?.paths.length;
    if (byId("places").hidden) return;
    const count = `${places.paths.length}${places.isCut ? "+" : ""}`;
    byId("places").firstChild.textContent = this.draft.place === null
      ? `Places: ${count}. Tap a dot, or browse.`
      : `Place ${this.draft.place + 1} of ${count}: ${this.move.path[0]} to ${this.move.path.at(-1)}`;
  }

  #showEffects(position, move) {
    byId("turning").hidden = !move?.turned.length;
    byId("leaving").hidden = !move?.used.length || !move.path.length;
    if (!move) return;
    const named = (cell) => `${letterAt(position, cell)} on ${cell}`;
    const hadFocus = byId("turning").contains(document.activeElement);
    const choice = (cell) => html("button", {
      type: "button", "aria-pressed": move.turned.includes(cell), onclick: () => this.change({ ...this.draft, turn: cell }),
    }, named(cell));
    fill(byId("turning"), html("span", {}, move.choices.length ? "Turn which?" : move.turned[1] ? "Straight, so all turn" : "Turns"),
      move.choices.length ? move.choices.map(choice) : html("b", {}, move.turned.map(named).join(", ")));
    if (hadFocus) byId("turning").querySelector("[aria-pressed=true]")?.focus();
    const next = other(position.to_move);
    fill(byId("leaving"), position.racks
      ? [html("span", {}, "You keep"), move.left.length ? tiles(move.left, position.to_move) : "nothing"]
      : [html("span", {}, `${capital(next)} will get`), tiles([...move.left, ...position.pool].slice(0, 4), next)]);
  }
}
