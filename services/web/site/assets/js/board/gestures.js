// Turns pointers and keys on the board into taps and drags of cells.
import { cellAt, cellsOf, centreOf, placeOf } from "./grid.js";

// A drag must come this near a centre, so that it does not catch the cells that it only grazes.
const DRAG_REACH = 16;
const TAP_REACH = 30;

/** `on` has `isActive()`, `isInPath(cell)`, `tap(cell)`, `drag(cell)` and `cursor(cell)`. */
export function listen(board, size, on) {
  const cells = cellsOf(size);
  const pointOf = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM().inverse());
  const nearest = ({ x, y }, reach) => {
    const distance = (cell) => Math.hypot(centreOf(cell)[0] - x, centreOf(cell)[1] - y);
    const best = cells.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    return distance(best) <= reach ? best : null;
  };
  // On an enlarged board a finger pans, so only a finished tap counts.
  const pans = (event) => event.pointerType !== "mouse" && board.closest(".zoomed");
  let press = null;

  board.addEventListener("touchstart", (event) => {
    const isOnCell = event.touches.length === 1 && nearest(pointOf(event.touches[0]), TAP_REACH);
    if (isOnCell && on.isActive() && !pans(event)) event.preventDefault();
  }, { passive: false });

  board.onpointerdown = (event) => {
    const point = pointOf(event);
    const cell = on.isActive() && event.isPrimary && !event.button && nearest(point, TAP_REACH);
    press = cell ? { cell, point, tapsOnRelease: pans(event) || on.isInPath(cell) } : null;
    if (!press) return;
    board.setPointerCapture(event.pointerId);
    if (!press.tapsOnRelease) on.tap(cell);
  };

  board.onpointermove = (event) => {
    if (!press || pans(event)) return;
    const [from, to] = [press.point, pointOf(event)];
    const samples = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 8);
    for (let n = 1; n <= samples; n++) {
      const cell = nearest({ x: from.x + ((to.x - from.x) * n) / samples, y: from.y + ((to.y - from.y) * n) / samples }, DRAG_REACH);
      if (!cell || cell === press.cell) continue;
      Object.assign(press, { cell, tapsOnRelease: false });
      on.drag(cell);
    }
    press.point = to;
  };

  board.onpointerup = () => {
    if (press?.tapsOnRelease) on.tap(press.cell);
    press = null;
  };
  board.onpointercancel = () => (press = null);

  let cursor = cellAt(size, size >> 1, size >> 2);
  board.onfocus = () => on.cursor(cursor);
  board.onkeydown = (event) => {
    if (event.key.startsWith("Arrow") && on.isActive()) on.cursor((cursor = stepped(size, cursor, event.key)));
    else if (event.key === " " && on.isActive()) on.tap(cursor);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
}

/** Up and down zigzag, so that the cursor keeps its place across the board. */
function stepped(size, cell, key) {
  const [row, column] = placeOf(cell);
  const odd = row % 2;
  const tries = {
    ArrowLeft: [[row, column - 1]],
    ArrowRight: [[row, column + 1]],
    ArrowDown: [[row + 1, column + odd]],
    ArrowUp: [[row - 1, column - 1 + odd], [row - 1, column - odd]],
  }[key];
  return tries.map((place) => cellAt(size, ...place)).find(Boolean) ?? cell;
}
