// Moves as { letters, path, turned }, and their notation. No DOM.
import { connectionOf, letterAt, other } from "./grid.js";

/** `keep`, `swap`, `pass` and `exchange` have no letters and no path. */
export function parse(notation) {
  const [word, steps] = notation.split(":");
  const cells = steps?.split("-") ?? [];
  const bare = (cell) => cell.replace("*", "");
  return { letters: steps ? [...word] : [], path: cells.map(bare), turned: cells.filter((c) => c.endsWith("*")).map(bare) };
}

export const notate = ({ letters, path, turned }) =>
  `${letters.join("")}:${path.map((cell) => (turned.includes(cell) ? `${cell}*` : cell)).join("-")}`;

export const wordOf = (notation) => notation.split(":")[0];

/** The stones after a move, which may still lack letters. Racks are the server's to work out. */
export function laid(position, { letters, path, turned }) {
  const [own, theirs] = [{ ...position[position.to_move] }, { ...position[other(position.to_move)] }];
  path.forEach((cell, n) => {
    if (letterAt(position, cell) && !turned.includes(cell)) return;
    own[cell] = letters[n] ?? "";
    delete theirs[cell];
  });
  return { ...position, [position.to_move]: own, [other(position.to_move)]: theirs, to_move: other(position.to_move) };
}

/** What is left of a rack, and the letters that it could not supply. */
export function takeFrom(rack, letters) {
  const left = [...rack];
  const lacking = letters.filter((letter) => !left.includes(letter) || !left.splice(left.indexOf(letter), 1));
  return { left, lacking };
}

/** The moves without a stone that the modern rules allow now. */
export function actionsOf(position, inBag) {
  if (!position.racks) return [];
  if (isChoosingRacks(position)) return ["keep", "swap"];
  const mayPass = position.racks[other(position.to_move)] && !isPassBarred(position);
  return [mayPass && "pass", position.exchange !== false && inBag && "exchange"].filter(Boolean);
}

/** A pass cannot answer a pass, except in version 1 of the rules. */
export const isPassBarred = ({ idle, rules }) => idle?.at(-1) === "pass" && rules !== 1;

const MOST_IDLE = 6;
const isLostByIdling = ({ idle }) => idle.slice(-2).join() === "pass,pass" || idle.length >= MOST_IDLE;
const idled = (position, action) => ({ ...position, idle: [...(position.idle ?? []), action], to_move: other(position.to_move) });

/** What a pass or an exchange does for the mover: it "loses", "wins", "lets win" the opponent, or null. */
export function stakeOf(position, action, inBag) {
  const after = idled(position, action);
  if (connectionOf(position, after.to_move).length) return "loses";
  if (isLostByIdling(after)) return "wins";
  return actionsOf(after, inBag).some((reply) => isLostByIdling(idled(after, reply))) ? "lets win" : null;
}

export const isChoosingRacks = ({ racks, to_move, black, white, idle }) =>
  Boolean(racks) && to_move === "white" && !idle?.length && !Object.keys({ ...black, ...white }).length;
