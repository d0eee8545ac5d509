// The analysis board: one line of moves that can be branched anywhere, and the engine's advice.
import { asSomeone, post } from "../api.js";
import { byId, capital, fill, html, pageData } from "../dom.js";
import { BLANK } from "../board/draft.js";
import { edit } from "../board/editor.js";
import { parse, wordOf } from "../board/moves.js";
import { ending, turn } from "../board/narration.js";
import { Stepper } from "../board/stepper.js";
import { Table } from "../board/table.js";
import { reporting } from "../prompts.js";

const { position: start, last, lexicon } = pageData();
const percent = (chance) => `${Math.round(100 * chance)}%`;
const judge = (position, move) => post("/positions", { position, move, lexicon: lexicon.id });

// Each entry is an answer of the server: a position, and the move that led to it.
let line = [{ position: start, move: last }];
let at = 0;

const stepper = new Stepper(goTo);
const table = new Table(start.size, lexicon, async (move) => {
  const before = line.slice(0, at + 1);
  line = [...before, await judge(line[at].position, move)];
  goTo(before.length);
});

function goTo(ply) {
  at = ply;
  byId("setup").open = false;
  const { position, move, winner, reason, atari } = line[at];
  const scene = { position, last: move, atari, chain: reason === "connection" && winner, isOver: winner, canMove: !winner };
  table.show({ ...scene, viewer: position.to_move });
  table.say(winner ? ending(line[at]) : turn(scene));
  stepper.show(line.slice(1).map((entry) => entry.move), at, line[0].position.to_move);
  byId("ask").disabled = Boolean(winner);
  fill(byId("advice"));
  if (!winner && (line[at].advice || byId("always").checked)) ask();
}

function tryOut(move) {
  const { letters, path, turned } = parse(move);
  if (!path.length) return table.composer.onPlay(move);
  table.composer.change({ ...BLANK, cells: path, text: letters.join(""), turn: turned[0] });
}

function advice({ chance, moves }, mover) {
  const bar = html("span");
  bar.style.width = percent(chance);
  return [
    html("p", {}, `Black ${percent(chance)}, White ${percent(1 - chance)}`), html("div", { class: "balance" }, bar),
    html("ul", { class: "moments" }, moves.map(({ move, chance }) => html("li", {}, html("button", { onclick: reporting(async () => tryOut(move)) },
      html("b", {}, wordOf(move)), ` gives ${capital(mover)} ${percent(mover === "black" ? chance : 1 - chance)}`, html("small", {}, move))))),
  ];
}

async function ask() {
  const entry = line[at];
  fill(byId("advice"), html("p", { class: "quiet" }, "Thinking…"));
  let content;
  try {
    entry.advice ??= await asSomeone(() => post("/analysis", { position: entry.position, lexicon: lexicon.id }));
    content = advice(entry.advice, entry.position.to_move);
  } catch (refusal) {
    content = html("p", { class: "refusal" }, refusal.message);
  }
  if (entry === line[at]) fill(byId("advice"), content);
}

async function use(position) {
  line = [await judge(position)];
  const query = { position: JSON.stringify(position), lexicon: lexicon.id };
  history.replaceState(null, "", `/analysis?${new URLSearchParams(query)}`);
  goTo(0);
}

byId("ask").onclick = ask;
byId("always").onchange = () => goTo(at);
byId("setup").ontoggle = ({ target }) => {
  if (target.open) return edit(table, line[at].position, use);
  table.onCell = null;
  goTo(at);
};
goTo(0);
// A position that was given may be won already, or in atari.
reporting(async () => {
  Object.assign(line[0], await judge(start), { move: last });
  if (at === 0 && !byId("setup").open) goTo(0);
})();
