// What to say of a move that is being made. No DOM.
import { sentence } from "../dom.js";
import { connectionOf } from "./grid.js";
import { laid } from "./moves.js";

/** Gives [tone, text]. `lookUp` gives the lexicon's answer for a word, if it has come. */
export function verdictOn({ position, atari }, move, lookUp) {
  const { letters, path, fault, isWhole, used } = move;
  const word = letters.map((letter) => letter ?? "_").join("");
  if (!word) return ["", "Tap or drag a path, or type a word."];
  if (!/^[\p{L}\p{N}_]+$/u.test(word)) return ["bad", "✗ Use only the letters on the stones."];
  if (fault) return ["bad", `✗ ${fault}`];
  if (letters.includes(undefined)) return ["", `${[...word].join(" ")}: fill it from the rack.`];
  if (!used.length) return ["", `${word}: go on to an empty cell.`];
  const isSingle = letters.length === 1;
  const judged = !isSingle && lookUp(word);
  if (judged && !judged.valid) return ["bad", `✗ ${sentence(judged.detail)}`];
  if (isWhole && atari && connectionOf(laid(position, move), atari).length) {
    return ["bad warning", `⚠ ${isSingle ? "A single stone" : word} leaves the chain whole, and so loses.`];
  }
  if (isSingle) return ["", isWhole ? `A single stone, on ${path[0]}.` : `${word}: tap a cell, or spell on.`];
  return judged ? ["good", `✓ ${word} is valid.`] : ["", `${word} …`];
}
