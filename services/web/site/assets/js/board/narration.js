// What is going on, in words: each function gives [heading, text, tone] for Table.say. No DOM.
import { capital } from "../dom.js";
import { other } from "./grid.js";
import { isChoosingRacks, isPassBarred, parse, wordOf } from "./moves.js";

const COLOUR_NAMES = { black: "Black", white: "White" };
const DEEDS = { keep: "kept the racks", swap: "swapped the racks", pass: "passed", exchange: "exchanged the rack" };

export function lastMove(move, by) {
  if (!move) return "";
  const { path, turned } = parse(move);
  const turning = turned.length ? `, turning ${turned.join(", ")}` : "";
  return `${by} ${DEEDS[move] ?? `played ${wordOf(move)} ${path[1] ? "from" : "on"} ${path[0]}${turning}`}.`;
}

export function turn({ position, last, atari, viewer }, names = COLOUR_NAMES) {
  const [mover, waiter] = [position.to_move, other(position.to_move)];
  const isMine = viewer === mover;
  if (atari && isMine) {
    return ["Atari! Break the chain", `${names[atari]} has joined all three sides. Cut the marked chain with this move, by turning one of its stones, or you lose.`, "alarm"];
  }
  if (atari) {
    const subject = viewer === atari ? "You have" : `${names[atari]} has`;
    return ["Atari: not won yet", `${subject} joined all three sides. ${names[mover]} has one move to cut the marked chain by turning a stone. If it holds, it wins.`, "alarm"];
  }
  if (isChoosingRacks(position)) {
    return [isMine ? "Keep or swap?" : `${names.white} chooses a rack`, "White may swap the two racks. Then Black plays the first word."];
  }
  const idle = position.idle ?? [];
  const passing = isPassBarred(position) ? " A pass cannot answer a pass."
    : idle.at(-1) === "pass" ? " A second pass would lose the game for whoever made the first." : "";
  const danger = passing + (idle.length >= 4 ? ` That is ${idle.length} turns without a stone: at six, whoever began them loses.` : "");
  const aim = position.variant === "full-board" ? "Hold all three sides when the board is full." : "Join all three sides with one group.";
  const text = last ? lastMove(last, viewer === waiter ? "You" : names[waiter]) + danger : viewer ? `You are ${capital(viewer)}. ${aim}` : aim;
  return [isMine ? "Your move" : `${names[mover]} to move`, text];
}

const IDLE_QUESTIONS = { pass: "Pass this turn?", exchange: "Put your whole rack back and draw a new one? That is your turn." };

/** What to ask before a pass or an exchange, given its `stakeOf`. */
export function idleQuestion(position, action, stake) {
  const how = action === "pass" && position.rules === 1
    ? "by passing too. This game has the older rules, in which the first of two passes loses."
    : "with one more turn without a stone. That would be the sixth in a row, and you began them.";
  const warning = {
    loses: "Warning: you would lose the game, since the chain would stay whole. ",
    "lets win": `Warning: this can lose you the game. Your opponent could then win at once, ${how} `,
    wins: "This wins you the game. ",
  }[stake];
  return (warning ?? "") + IDLE_QUESTIONS[action];
}

export function ending({ position, winner, reason, viewer, declined }, names = COLOUR_NAMES) {
  if (!winner) {
    const cause = { declined: `The challenge was declined. ${declined?.text ?? ""}`.trim(), cancelled: "It was cancelled.",
      annulled: "The game was annulled.", expired: "Nobody answered the challenge in time.",
      ruling: "It was ruled that nobody scores.", deadline: "The season's deadline came first." }[reason];
    return ["No result", cause ?? `It ended without a winner: ${reason}.`, "over"];
  }
  const [won, lost] = [names[winner], names[other(winner)]];
  const isFull = Object.keys({ ...position.black, ...position.white }).length === (position.size * (position.size + 1)) / 2;
  const connection = isFull ? `The board is full, and ${won} holds all three sides.`
    : position.racks ? `${won} joined all three sides, and ${lost} did not break the chain in the one move allowed.`
    : `${won} joined all three sides.`;
  const cause = {
    connection,
    resignation: `${lost} resigned.`,
    time: `${lost} ran out of time.`,
    forfeit: `${lost} forfeited the game.`,
    passing: `${lost} began ${position.idle?.slice(-2).join() === "pass,pass" ? "two passes" : "six passes and exchanges"} in a row, which loses.`,
    ruling: "A ruling decided it. The reason is in the tournament's log.",
    deadline: `At the season's deadline ${won} had more time left.`,
  }[reason];
  return [viewer === winner ? "You won" : viewer ? "You lost" : `${won} won`, cause ?? `${capital(reason)}.`, viewer === winner ? "good" : "over"];
}
