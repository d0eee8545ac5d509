// The stones that are not on the board: racks, pool and bag. And which sides each group touches.
import { byId, capital, fill, html, svg } from "../dom.js";
import { COLOURS, SIDES, groupsOf, other, rackOf } from "./grid.js";
import { takeFrom } from "./moves.js";

export const tiles = (letters, colour = "") =>
  html("span", { class: "tiles" }, [...letters].map((letter) => html("span", { class: `tile ${colour}` }, letter)));

export function unseenIn(position, stones) {
  const { black, white, racks = {}, rack = "", pool = "" } = position;
  return takeFrom(stones, [...[black, white, racks].flatMap(Object.values).join(""), ...rack, ...pool]).left;
}

/** With `take`, the mover's stones are buttons. Those in `used` are faded. */
export function showRacks(position, viewer, used, take) {
  const mover = position.to_move;
  const spent = [...used];
  const button = (letter) => {
    const isUsed = spent.includes(letter) && spent.splice(spent.indexOf(letter), 1);
    return html("button", { class: `tile ${mover}${isUsed ? " used" : ""}`, disabled: isUsed ? "" : null, onclick: () => take(letter) }, letter);
  };
  const rack = (colour, letters) =>
    take && colour === mover ? html("span", { class: "tiles" }, [...letters].map(button)) : tiles(letters, colour);
  const row = (label, content, style) =>
    html("div", { class: style, role: "group", "aria-label": label }, html("small", {}, label), content);
  const first = viewer ?? "black";
  fill(byId("supply"), position.racks
    ? [first, other(first)].map((colour) =>
        row(`${capital(colour)}'s rack`, rack(colour, position.racks[colour]), colour === first ? "own" : ""))
    : [row("Rack", rack(mover, rackOf(position)), "own"), row("Pool", tiles(position.pool))]);
}

export function showUnseen(position, stones) {
  const unseen = unseenIn(position, stones);
  byId("unseen-count").textContent = `Unseen stones: ${unseen.length}`;
  fill(byId("unseen"), [...new Set(stones)].map((letter) => {
    const count = unseen.filter((stone) => stone === letter).length;
    return html("span", { class: count ? "" : "gone" }, html("b", {}, letter), ` ×${count}`);
  }));
}

const EDGES = { left: "M13.5 4 3 22", right: "M18.5 4 29 22", bottom: "M5.5 26.5h21" };

export function showGroups(position, pointOut) {
  for (const colour of COLOURS) {
    const groups = groupsOf(position, colour).filter(({ sides }) => sides.length);
    fill(byId(`seat-${colour}`).querySelector(".groups"), groups.map(({ cells, sides }) =>
      svg("svg", { viewBox: "0 0 32 30", role: "img", onpointerenter: () => pointOut(cells), onpointerleave: () => pointOut(null) },
        svg("title", {}, `${capital(colour)}'s group of ${cells.length} at ${cells[0]} touches: ${sides.join(", ")}`),
        SIDES.map((side) => svg("path", { d: EDGES[side], class: sides.includes(side) ? "touched" : null })),
        svg("text", { x: 16, y: 22 }, cells.length))));
  }
}
