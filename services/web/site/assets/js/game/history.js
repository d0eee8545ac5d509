// A game's earlier positions. The stones follow from the moves at once; the racks are fetched.
import { get } from "../api.js";
import { connectionOf, other } from "../board/grid.js";
import { laid, parse } from "../board/moves.js";

const fetched = new Map();
let waiting;

export const openerOf = (game) => (game.ply % 2 ? other(game.position.to_move) : game.position.to_move);

/** Calls `onExact` once a position with its racks has come, and may then be asked again. */
export function sceneAt(game, ply, onExact) {
  clearTimeout(waiting);
  let position = fetched.get(ply);
  if (!position) {
    const racks = game.position.racks ? { racks: { black: "", white: "" }, idle: [] } : { rack: "", pool: "" };
    const empty = { ...game.position, ...racks, black: {}, white: {}, to_move: openerOf(game) };
    position = game.moves.slice(0, ply).map(parse).reduce(laid, empty);
    // Not for each ply that a slider sweeps past.
    const fetch = () => get(`/games/${game.id}?ply=${ply}`).then((then) => (fetched.set(ply, then.position), onExact()), () => {});
    waiting = setTimeout(fetch, 40);
  }
  const waiter = other(position.to_move);
  return { position, last: game.moves[ply - 1], atari: position.racks && connectionOf(position, waiter).length ? waiter : null };
}
