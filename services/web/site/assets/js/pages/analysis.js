// The analysis board: one line of moves that can be branched anywhere, and the engine's advice.
import { asSomeone, post } from "../api.js";
import { byId, capital, fill, html, pageData } from "../dom.js";
import { chancesIn, percentages } from "../board/chances.js";
import { draftOf } from "../board/draft.js";
import { Editor } from "../board/editor.js";
import { addressOf } from "../board/line.js";
import { parse, wordOf } from "../board/moves.js";
import { ending, turn } from "../board/narration.js";
import { Stepper } from "../board/stepper.js";
import { Table } from "../board/table.js";
import { copy, reporting, toast } from "../prompts.js";
import { keep, recall } from "../storage.js";

const SET_UP = "draft/set-up";
const { lexicon, ...served } = pageData();
const asked = new URLSearchParams(location.search);
const judge = (position, move) => post("/positions", { position, move, lexicon: lexicon.id });

// Each entry of the line is an answer of the server: a position, and the move that led to it.
let { line, game } = served;
let at = Number.parseInt(asked.get("at"));

const stepper = new Stepper(goTo);
const table = new Table(line[0].position.size, lexicon, async (move) => {
  const before = line.slice(0, at + 1);
  line = [...before, await judge(line[at].position, move)];
  game &&= { ...game, ply: Math.min(game.ply, before.length - 1) };
  goTo(before.length);
});
const editor = new Editor(table, (position) => keep(SET_UP, { address: location.href, position }));

const remember = (tried) => history.replaceState(null, "", addressOf({ line, game, lexicon: lexicon.id, at, tried }));

function goTo(ply) {
  at = ply;
  remember();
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
  if (!parse(move).path.length) return table.composer.onPlay(move);
  table.composer.change(draftOf(move));
  remember(move);
}

/** On a phone the advice is a screen below the board. */
async function show(move) {
  await tryOut(move);
  document.querySelector(".viewport").scrollIntoView({ block: "nearest" });
}

function advice({ chance, moves }, mover) {
  const bar = html("span");
  bar.style.width = `${percentages(chance).black}%`;
  return [
    html("p", {}, chancesIn(chance)), html("div", { class: "balance" }, bar),
    html("ul", { class: "moments" }, moves.map(({ move, chance }) => html("li", {}, html("button", { onclick: reporting(() => show(move)) },
      html("b", {}, wordOf(move)), ` gives ${capital(mover)} ${percentages(chance)[mover]}%`, move !== wordOf(move) && html("small", {}, move))))),
  ];
}

async function ask() {
  const entry = line[at];
  fill(byId("advice"), html("p", { class: "quiet" }, "Thinking…"));
  let content;
  try {
    // The promise, so that asking twice puts one question.
    entry.advice ??= asSomeone(() => post("/analysis", { position: entry.position, lexicon: lexicon.id }));
    content = advice(await entry.advice, entry.position.to_move);
  } catch (refusal) {
    entry.advice = null;
    content = html("p", { class: "refusal" }, refusal.message);
  }
  if (entry === line[at] && !editor.position) fill(byId("advice"), content);
}

function beginSetUp(position, isChanged) {
  editor.open(position, isChanged);
  stepper.lock(true);
  [byId("setup").open, byId("setting-up").hidden, byId("ask").disabled] = [true, false, false];
  fill(byId("advice"));
}

function endSetUp() {
  editor.close();
  keep(SET_UP, null);
  stepper.lock(false);
  [byId("setup").open, byId("setting-up").hidden] = [false, true];
  goTo(at);
}

const sayIfDealt = ({ drawn }) => drawn && toast(`The racks were short, so ${[...drawn].join(" ")} came out of the bag.`);

/** Makes what is on the board the position that is analysed. It throws if the rules do not know it. */
async function useSetUp() {
  if (editor.isChanged) {
    [line, game, at] = [[await judge(editor.position)], null, 0];
    sayIfDealt(line[0]);
  }
  if (editor.position) endSetUp();
}

byId("ask").onclick = reporting(async () => {
  await useSetUp();
  if (!line[at].winner) await ask();
});
byId("copy-link").onclick = reporting(async () => {
  await useSetUp();
  await copy(location.href);
});
byId("always").onchange = ({ target }) => target.checked && !editor.position && !line[at].winner && ask();
byId("editor").onsubmit = reporting((event) => (event.preventDefault(), useSetUp()));
byId("discard").onclick = endSetUp;
byId("setup").ontoggle = ({ target }) => {
  if (target.open && !editor.position) beginSetUp(line[at].position);
  else if (!target.open && editor.position && !editor.isChanged) endSetUp();
};

const halfBuilt = recall(SET_UP);
byId("table").classList.add("replay");
goTo(at >= 0 && at < line.length ? at : line.length - 1);
if (asked.has("position")) sayIfDealt(line[0]);
const better = asked.get("try");
if (better && parse(better).path.length) tryOut(better);
else if (better) toast(`The better move here is to ${better}.`);
if (halfBuilt?.address === location.href) beginSetUp(halfBuilt.position, true);
