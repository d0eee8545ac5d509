// Setting up a position by hand.
import { byId } from "../dom.js";
import { reporting } from "../prompts.js";

/** `use` gets the position when it is done, and throws if the rules do not know it. */
export function edit(table, from, use) {
  const fields = byId("editor").elements;
  const position = structuredClone(from);
  const racks = position.racks ?? position;
  const rackNames = position.racks ? ["black", "white"] : ["rack", "pool"];

  function show() {
    position.to_move = fields.to_move.value;
    for (const name of rackNames) racks[name] = fields[name].value.replace(/\s/g, "").toUpperCase();
    byId("json").value = JSON.stringify(position);
    table.show({ position });
  }

  table.onCell = (cell) => {
    const [colour, letter] = [fields.colour.value, fields.letter.value];
    const isSame = position[colour][cell] === letter;
    delete position.black[cell];
    delete position.white[cell];
    if (!isSame) position[colour][cell] = letter;
    show();
  };
  byId("clear").onclick = () => (Object.assign(position, { black: {}, white: {} }), show());
  byId("editor").oninput = show;
  byId("editor").onsubmit = reporting((event) => (event.preventDefault(), use(position)));

  fields.to_move.value = position.to_move;
  for (const name of rackNames) fields[name].value = racks[name];
  table.say(["Setting up", "Tap cells to put stones down, then choose “Use this position”.", "over"]);
  show();
}
