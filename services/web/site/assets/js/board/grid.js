// The triangle of cells, and what a position's stones make of it. No DOM.
const STEPS = [[0, 1], [1, 1], [1, 0], [0, -1], [-1, -1], [-1, 0]];
export const COLOURS = ["black", "white"];
export const SIDES = ["left", "right", "bottom"];

export const other = (colour) => (colour === "black" ? "white" : "black");
export const placeOf = (cell) => [cell.slice(1) - 1, cell.charCodeAt(0) - 97];
export const cellAt = (size, row, column) =>
  column >= 0 && column <= row && row < size ? String.fromCharCode(97 + column) + (row + 1) : null;

export const cellsOf = (size) =>
  Array.from({ length: size }, (_, row) => Array.from({ length: row + 1 }, (_, n) => cellAt(size, row, n))).flat();

export function centreOf(cell) {
  const [row, column] = placeOf(cell);
  return [40 * column - 20 * row, 34.64 * row];
}

export function neighbours(size, cell) {
  const [row, column] = placeOf(cell);
  return STEPS.map(([down, right]) => cellAt(size, row + down, column + right)).filter(Boolean);
}

export function bendsIn(path) {
  const places = path.map(placeOf);
  const steps = places.slice(1).map(([row, column], n) => `${row - places[n][0]},${column - places[n][1]}`);
  return steps.filter((step, n) => n && step !== steps[n - 1]).length;
}

export const letterAt = (position, cell) => position.black[cell] ?? position.white[cell];
export const rackOf = (position) => position.racks?.[position.to_move] ?? position.rack;

/** Each of a colour's groups with the sides that it touches, those with the most sides first. */
export function groupsOf(position, colour) {
  const { size } = position;
  const left = new Set(Object.keys(position[colour]));
  const groups = [];
  for (const seed of left) {
    const cells = [seed];
    left.delete(seed);
    for (const cell of cells) cells.push(...neighbours(size, cell).filter((next) => left.delete(next)));
    const touches = cells.map(placeOf).map(([row, column]) => [column === 0, column === row, row === size - 1]);
    groups.push({ cells, sides: SIDES.filter((_, side) => touches.some((touch) => touch[side])) });
  }
  return groups.sort((a, b) => b.sides.length - a.sides.length || b.cells.length - a.cells.length);
}

export const connectionOf = (position, colour) =>
  groupsOf(position, colour).find((group) => group.sides.length === 3)?.cells ?? [];
