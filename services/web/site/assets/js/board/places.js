// Where a typed word fits. No DOM.
import { bendsIn, cellsOf, centreOf, letterAt, neighbours, rackOf } from "./grid.js";
import { takeFrom } from "./moves.js";

// A long word fits on an empty board in a million ways, so each next cell gets only so many.
const PLACES_EACH = 12;
const STEPS_EACH = 1500;

function search(position, letters, start) {
  const found = [];
  let steps = 0;
  const walk = (path, rack, cell) => {
    if (found.length >= PLACES_EACH || steps++ > STEPS_EACH || path.includes(cell)) return;
    const [letter, there] = [letters[path.length], letterAt(position, cell)];
    if (there ? there !== letter : !rack.includes(letter)) return;
    const longer = [...path, cell];
    if (longer.length === letters.length) {
      if (longer.some((step) => !letterAt(position, step))) found.push(longer);
      return;
    }
    const left = there ? rack : takeFrom(rack, [letter]).left;
    const around = neighbours(position.size, cell);
    // Stones first, so that the places that use the board are among those kept.
    around.sort((a, b) => !letterAt(position, a) - !letterAt(position, b));
    for (const next of around) walk(longer, left, next);
  };
  const begun = start.slice(0, -1);
  const { left } = takeFrom(rackOf(position), letters.filter((_, n) => begun[n] && !letterAt(position, begun[n])));
  walk(begun, left, start.at(-1));
  return { found, isCut: found.length >= PLACES_EACH || steps > STEPS_EACH };
}

/** Paths that begin with `begun`: first those through the most stones, then straight and central. */
export function placesFor(position, letters, begun) {
  const { size } = position;
  const next = begun.length ? neighbours(size, begun.at(-1)) : cellsOf(size);
  const results = next.map((cell) => search(position, letters, [...begun, cell]));
  const fromCentre = (cell) => Math.hypot(centreOf(cell)[0], centreOf(cell)[1] - 23.1 * (size - 1));
  const cost = (path) =>
    1000 * bendsIn(path) + path.reduce((sum, cell) => sum + (letterAt(position, cell) ? -1e5 : fromCentre(cell)), 0);
  const ranked = results.flatMap(({ found }) => found).map((path) => [cost(path), path]).sort(([a], [b]) => a - b);
  return {
    paths: ranked.map(([, path]) => path),
    next: next.filter((_, n) => results[n].found.length),
    isCut: results.some(({ isCut }) => isCut),
  };
}
