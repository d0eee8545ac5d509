// The address of an analysis board, which services/study/analysis.py reads. No DOM.
// These need no escaping in a query, and a long line has hundreds of them.
const PLAIN = /%(3A|2C|7B|7D)/g;

/** `line` has what the server answered for each ply. Its first `game.ply` moves are that game's. */
export function addressOf({ line, game, lexicon, at, tried }) {
  const start = game ? { game: game.id, ply: game.ply } : { position: JSON.stringify(line[0].position), lexicon };
  const moves = line.slice((game?.ply ?? 0) + 1).map(({ move, drawn }) => (drawn ? `${move}.${drawn}` : move));
  const query = { ...start, moves: moves.join() || null, at: at < line.length - 1 ? at : null, try: tried };
  return `/analysis?${new URLSearchParams(Object.entries(query).filter(([, value]) => value != null))}`.replace(PLAIN, decodeURIComponent);
}
