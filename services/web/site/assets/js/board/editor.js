// Setting up a position by hand. A half-built one lasts until it is used or discarded.
import { byId } from "../dom.js";
import { capitals, languageOf } from "./draft.js";

export class Editor {
  /** The position being built, or null. */
  position = null;
  isChanged = false;
  #fields = byId("editor").elements;

  /** `onChange` gets the position each time that the visitor changes it. */
  constructor(table, onChange) {
    Object.assign(this, { table, onChange });
    for (const field of byId("editor").querySelectorAll("input")) field.lang = languageOf(table.lexicon.stones);
    byId("clear").onclick = () => this.#change({ black: {}, white: {} });
    byId("editor").oninput = ({ target }) => ["colour", "letter"].includes(target.name) || this.#change(this.#typed());
  }

  open(position, isChanged = false) {
    Object.assign(this, { position, isChanged });
    const { rack, pool, racks, to_move } = position;
    for (const [name, value] of Object.entries({ to_move, ...(racks ?? { rack, pool }) })) this.#fields[name].value = value;
    this.table.onCell = (cell) => this.#put(cell);
    this.table.say(["Setting up", "Tap cells to put stones down.", "over"]);
    this.#show();
  }

  close() {
    [this.position, this.isChanged, this.table.onCell] = [null, false, null];
  }

  #typed() {
    const read = ({ value, lang }) => capitals(value.replace(/\s/g, ""), lang).join("");
    const stones = (...names) => Object.fromEntries(names.map((name) => [name, read(this.#fields[name])]));
    return { to_move: this.#fields.to_move.value, ...(this.position.racks ? { racks: stones("black", "white") } : stones("rack", "pool")) };
  }

  #put(cell) {
    const [colour, letter] = [this.#fields.colour.value, this.#fields.letter.value];
    const stones = { black: { ...this.position.black }, white: { ...this.position.white } };
    delete stones.black[cell];
    delete stones.white[cell];
    if (this.position[colour][cell] !== letter) stones[colour][cell] = letter;
    this.#change(stones);
  }

  #change(fields) {
    [this.position, this.isChanged] = [{ ...this.position, ...fields }, true];
    this.onChange(this.position);
    this.#show();
  }

  #show() {
    byId("json").value = JSON.stringify(this.position);
    this.table.show({ position: this.position });
  }
}
