// Draws the pieces on a board that services/web/site/drawing.py made, in the same shapes.
import { fill, svg } from "../dom.js";
import { COLOURS, cellsOf, centreOf, connectionOf, neighbours } from "./grid.js";
import { laid, parse } from "./moves.js";

const HEXAGON = "M0-23l20 11.5v23l-20 11.5l-20-11.5v-23z";
const at = (cell) => `translate(${centreOf(cell)})`;

/** A line between each two that touch, and a triangle between each three. */
function links(size, cells, style) {
  const later = (cell) => neighbours(size, cell).filter((next) => next > cell && cells.includes(next));
  const shapes = cells.flatMap((cell) => later(cell).flatMap((next) =>
    [[cell, next], ...later(next).filter((third) => later(cell).includes(third)).map((third) => [cell, next, third])]));
  return svg("path", { class: style, d: shapes.map((corners) => `M${corners.map(centreOf).join("L")}z`).join("") });
}

function steps(path, style) {
  return path.slice(1).map((cell, n) => {
    const [[x, y], [toX, toY]] = [centreOf(path[n]), centreOf(cell)];
    const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    return svg("path", { class: `step ${style}`, d: "M16.5-4.5l8 4.5l-8 4.5z", transform: `${at(path[n])}rotate(${angle})` });
  });
}

export class BoardView {
  #cursor = svg("path", { class: "cursor", d: HEXAGON });
  #last;

  constructor(element, size) {
    this.element = element;
    const targets = cellsOf(size).map((cell) => svg("path", { class: "cell", "data-cell": cell, d: HEXAGON, transform: at(cell) }));
    element.append(this.#cursor, ...targets);
    element.setAttribute("role", "application");
    element.setAttribute("aria-label", "The board. Arrows move, and Space adds a cell to the path.");
    element.setAttribute("tabindex", "0");
  }

  moveCursor(cell) {
    this.#cursor.setAttribute("transform", at(cell));
  }

  /** `draft` is a move that is not played yet. `fits` and `hinted` are cells to point out. */
  draw({ position, last, chain, atari, draft, fits = [], hinted = [] }) {
    const isDraft = draft?.path.length > 0;
    const shown = isDraft ? laid(position, draft) : position;
    const marked = isDraft ? draft : parse(last ?? "");
    const style = isDraft ? "draft" : "last";
    const isFresh = !isDraft && last !== this.#last;
    this.#last = last;

    const stone = (colour, [cell, letter]) => {
      const isMarked = marked.path.includes(cell);
      const marks = [isMarked && style, isMarked && isFresh && "fresh", marked.turned.includes(cell) && "turned", !letter && "blank"];
      return svg("g", { class: ["stone", colour, ...marks.filter(Boolean)].join(" "), transform: at(cell), "data-stone": cell },
        svg("circle", { r: 16.5 }), svg("text", { y: 6.5 }, letter));
    };
    const lettered = (colour) => Object.keys(shown[colour]).filter((cell) => shown[colour][cell]);
    fill(this.element.querySelector(".pieces"),
      chain && !isDraft && links(shown.size, connectionOf(shown, chain), "chain"),
      atari && links(shown.size, connectionOf(shown, atari), "threat"),
      COLOURS.map((colour) => links(shown.size, lettered(colour), `links ${colour}`)),
      COLOURS.map((colour) => Object.entries(shown[colour]).map((entry) => stone(colour, entry))),
      steps(marked.path, style),
      fits.map((cell) => svg("circle", { class: "fits", r: 3.5, cy: shown.black[cell] || shown.white[cell] ? 12.5 : 0, transform: at(cell) })),
      hinted.map((cell) => svg("circle", { class: "hinted", r: 19, transform: at(cell) })));
    return shown;
  }
}
