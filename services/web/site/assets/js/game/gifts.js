// Says so when a clock has gained time without a move.
import { capital } from "../dom.js";
import { COLOURS } from "../board/grid.js";
import { toast } from "../prompts.js";

const written = (seconds) => (seconds < 120 || seconds % 60 ? `${seconds} s` : `${seconds / 60} min`);

export function tellOfGifts(before, after) {
  if (!after.clock || after.ply !== before.ply || after.status !== "playing") return;
  const gifts = COLOURS.map((colour) => [colour, Math.round(after.clock[colour] - before.clock[colour])])
    .filter(([, seconds]) => seconds > 0)
    .map(([colour, seconds]) => `${written(seconds)} for ${capital(colour)}`);
  if (gifts.length) toast(`Time was added: ${gifts.join(" and ")}.`);
}
