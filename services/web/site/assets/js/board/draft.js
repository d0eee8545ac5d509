// A half-made move: the cells tapped, the text typed, the place picked and the stone to turn. No DOM.
import { bendsIn, cellsOf, letterAt, neighbours, other, rackOf } from "./grid.js";
import { parse, takeFrom } from "./moves.js";
import { placesFor } from "./places.js";

// With `inFull`, the text is known to hold the board's letters too.
export const BLANK = { cells: [], text: "", inFull: false, place: null, turn: null };

/** The language in which text is put into capitals: among Turkish stones, i is İ. */
export const languageOf = (stones) => (stones.includes("İ") ? "tr" : "en");
export const capitals = (text, language = "en") => [...text.replaceAll("ß", "ẞ").toLocaleUpperCase(language).normalize("NFC")];

/** The text may spell the whole word, or only the letters that the board lacks. */
function alongPath(position, path, typed, inFull) {
  const stones = path.map((cell) => letterAt(position, cell));
  const spellsAll = typed.every((letter, n) => (stones[n] ?? letter) === letter);
  // Where it could be either, as A is for A_, the reading that can be played is the one meant.
  const fillsGaps = typed.length === stones.filter((stone) => !stone).length && !takeFrom(rackOf(position), typed).lacking.length;
  if (spellsAll && (inFull || !fillsGaps)) return [...stones.map((stone, n) => stone ?? typed[n]), ...typed.slice(path.length)];
  const rest = [...typed];
  return [...stones.map((stone) => stone ?? rest.shift()), ...rest];
}

function faultIn(position, path) {
  const cells = cellsOf(position.size);
  for (const [n, cell] of path.entries()) {
    if (!cells.includes(cell)) return [n, `There is no ${cell} on this board.`];
    if (path.indexOf(cell) < n) return [n, `The path uses ${cell} twice.`];
    if (n && !neighbours(position.size, cell).includes(path[n - 1])) return [n, `${path[n - 1]} and ${cell} do not touch.`];
  }
  return [path.length, null];
}

/** All that follows from a draft. It can be played if it `isWhole` and has no `fault`. */
export function reading(position, draft) {
  const [word = "", ...steps] = draft.text.split(/[\s:,-]+/).filter(Boolean);
  const written = steps.filter((step) => /\d/.test(step)).map((step) => step.toLowerCase());
  const given = written.length ? written.map((step) => step.replace("*", "")) : draft.cells;
  let [sound, fault] = faultIn(position, given);
  const begun = given.slice(0, sound);
  const typed = capitals(word, draft.language);
  const letters = alongPath(position, begun, typed, draft.inFull || written.length > 0);
  if (written.length && letters.join("") !== typed.join("")) fault ??= "That word does not fit that path.";

  const places = letters.length > begun.length ? placesFor(position, letters, begun) : null;
  const path = places?.paths[draft.place] ?? begun;
  const used = letters.filter((letter, n) => letter && !(path[n] && letterAt(position, path[n])));
  const { left, lacking } = takeFrom(rackOf(position), used);
  const isWhole = path.length > 0 && path.length === letters.length && letters.every(Boolean);
  if (places && !places.paths.length) fault ??= `${letters.join("")} fits nowhere${begun.length ? " from here" : ""} with this rack.`;
  if (path.length === letters.length && lacking.length) fault ??= `The rack has no ${lacking[0]} to spare.`;

  const theirs = path.filter((cell) => position[other(position.to_move)][cell]);
  const choices = theirs.length > 1 && !(position.racks && !bendsIn(path)) ? theirs : [];
  const wanted = written.find((step) => step.endsWith("*"))?.slice(0, -1) ?? draft.turn;
  const turned = choices.length ? [choices.includes(wanted) ? wanted : choices[0]] : theirs;
  return { letters, path, turned, choices, places, used, left, fault, isWhole: isWhole && used.length > 0 };
}

export function tapped(position, draft, cell) {
  const { choices, turned } = reading(position, draft);
  if (choices.includes(cell) && !turned.includes(cell)) return { ...draft, turn: cell };
  const { cells } = draft;
  const at = cells.indexOf(cell);
  const goesOn = cells.length && neighbours(position.size, cells.at(-1)).includes(cell);
  const path = at >= 0 ? cells.slice(0, at === cells.length - 1 ? at : at + 1) : goesOn ? [...cells, cell] : [cell];
  return { ...draft, cells: path, place: null };
}

/** Dragging back along the path shortens it. */
export function dragged(position, draft, cell) {
  const { cells } = draft;
  if (cell === cells.at(-2)) return { ...draft, cells: cells.slice(0, -1), place: null };
  const goesOn = cells.length && !cells.includes(cell) && neighbours(position.size, cells.at(-1)).includes(cell);
  return goesOn ? { ...draft, cells: [...cells, cell], place: null } : draft;
}

/** A stone from the rack goes to the first gap, and is never mistaken for one on the board. */
export function withStone(position, draft, letter) {
  const { letters } = reading(position, { ...draft, place: null });
  const gap = letters.indexOf(undefined);
  return { ...draft, text: letters.slice(0, gap < 0 ? undefined : gap).join("") + letter, inFull: true, place: null };
}

export const withText = (draft, text, language) => ({ ...draft, text, language, inFull: false, place: null });

/** A move in notation, ready to be played. */
export function draftOf(move) {
  const { letters, path, turned } = parse(move);
  return { ...BLANK, cells: path, text: letters.join(""), inFull: true, turn: turned[0] };
}
