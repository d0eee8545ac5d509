// Solving a problem. The server accepts any move that wins, and plays the best defence.
import { get, post } from "../api.js";
import { byId, capital, fill, html, pageData, sentence } from "../dom.js";
import { connectionOf, other } from "../board/grid.js";
import { lastMove } from "../board/narration.js";
import { Table } from "../board/table.js";
import { reporting } from "../prompts.js";
import { bringOver, isSolvedHere, markSolved, solve } from "../solved.js";

const { problem, series, solved, lexicon } = pageData();
const address = `/problems/${problem.id}`;
const solver = problem.position.to_move;

let made, hints, scene;

const table = new Table(problem.position.size, lexicon, async (move) => {
  const answer = await post(`${address}/attempts`, { moves: [...made, move] });
  // A wrong move stays on the board as a draft, so that it can be changed a little.
  if (!answer.correct) throw new Error(sentence(answer.detail));
  made.push(move);
  if (answer.solved) return finish(answer, move);
  pose(answer.position, answer.reply);
  table.say(["Right. Now finish it", `${lastMove(answer.reply, capital(other(solver)))} That is the best defence.`, "good"]);
  byId("again").hidden = false;
});

function pose(position, last) {
  const atari = position.racks && connectionOf(position, other(solver)).length ? other(solver) : null;
  [hints, scene] = [null, { position, last, atari, viewer: solver, canMove: true, draftKey: "draft/problem" }];
  fill(byId("hints"));
  byId("hint").hidden = false;
  table.show(scene);
}

function finish({ position, reply }, move) {
  scene = null;
  solve(problem.id);
  markSolved();
  table.show({ position, last: reply ?? move, chain: solver, viewer: solver, isOver: true });
  table.say(["Solved", position.racks ? "No reply can break that chain." : "All three sides are joined.", "good"]);
  fill(byId("hints"));
  [byId("hint").hidden, byId("again").hidden] = [true, false];
  byId("onward").classList.add("primary");
  byId("onward").focus();
}

function begin() {
  made = [];
  pose(problem.position);
  byId("again").hidden = true;
  table.say(problem.goal === "win-in-1"
    ? [`${capital(solver)} wins in one`, `Find a move that joins all three sides${problem.position.racks ? " beyond repair" : ""}.`]
    : [`${capital(solver)} wins in two`, "Find a move after which you win next turn, against every defence."]);
}

byId("hint").onclick = reporting(async () => {
  if (!hints) {
    const posed = scene;
    const answer = await get(`${address}/hints${made.length ? `?after=${encodeURIComponent(made[0])}` : ""}`);
    // Meanwhile a second press may have been answered, or a move made.
    if (hints || scene !== posed) return;
    hints = answer.hints;
  }
  const { text, cells } = hints.shift();
  byId("hints").append(html("li", {}, text));
  byId("hint").hidden = !hints.length;
  table.show({ ...scene, hinted: cells });
});
byId("again").onclick = begin;

const here = series.indexOf(problem.id);
const next = [...series.slice(here + 1), ...series.slice(0, Math.max(0, here))].find((id) => !solved.includes(id) && !isSolvedHere(id));
byId("onward").href = next ? `/problems/${next}` : `/problems?grade=${Math.min(5, problem.grade + 1)}`;
begin();
markSolved();
bringOver();
