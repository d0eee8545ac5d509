// One step of the tutorial. The server's engine judges the move, and this checks the step's goal.
import { post } from "../api.js";
import { byId, pageData } from "../dom.js";
import { parse } from "../board/moves.js";
import { Table } from "../board/table.js";
import { draftOf } from "../board/draft.js";

const { lesson, lexicon } = pageData();
const { position } = lesson;
const GOALS = {
  word: ({ move }) => parse(move).path.length > 1,
  turn: ({ move }) => parse(move).turned.length > 0,
  win: ({ winner }) => winner === "black",
  survive: ({ winner }) => winner !== "white",
};

const table = new Table(position.size, lexicon, async (move) => {
  const after = await post("/positions", { position, move, lexicon: lexicon.id });
  const isDone = GOALS[lesson.goal](after);
  table.show({ position: after.position, last: after.move, chain: after.winner, viewer: "black", isOver: true });
  table.say(isDone ? ["Well played", lesson.praise, "good"] : ["Not quite", lesson.reminder, "alarm"]);
  offer(isDone ? "onward" : "again");
  byId(isDone ? "onward" : "again").focus();
});

function offer(button) {
  for (const id of ["show", "again", "onward"]) byId(id).hidden = id !== button;
}

function begin() {
  table.show({ position, atari: lesson.goal === "survive" ? "white" : null, viewer: "black", canMove: true });
  table.say([lesson.title, lesson.task]);
  offer("show");
}

byId("again").onclick = begin;
byId("show").onclick = () => table.composer.change(draftOf(lesson.example));
begin();
