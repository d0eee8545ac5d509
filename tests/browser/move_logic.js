// Answers test_move_logic.py with the site's own modules: [name, [arguments, ...]] in, results out.
import { chancesIn, ranked } from "../../services/web/site/assets/js/board/chances.js";
import { BLANK, reading, withStone } from "../../services/web/site/assets/js/board/draft.js";
import { COLOURS, connectionOf } from "../../services/web/site/assets/js/board/grid.js";
import { actionsOf, laid, notate, parse, stakeOf } from "../../services/web/site/assets/js/board/moves.js";
import { idleQuestion } from "../../services/web/site/assets/js/board/narration.js";
import { unseenIn } from "../../services/web/site/assets/js/board/supply.js";
import { verdictOn } from "../../services/web/site/assets/js/board/verdict.js";

function offered(position, draft) {
  const move = reading(position, { ...BLANK, ...draft });
  return move.isWhole && !move.fault ? notate(move) : null;
}

const QUESTIONS = {
  offered,
  fromRack: (position, cells, stones) =>
    offered(position, [...stones].reduce((draft, stone) => withStone(position, draft, stone), { ...BLANK, cells })),
  spelt: (position, draft) => reading(position, { ...BLANK, ...draft }).letters.map((letter) => letter ?? "_").join(""),
  verdict: (position, atari, text) => verdictOn({ position, atari }, reading(position, { ...BLANK, text }), () => ({ valid: true }))[0],
  chancesIn,
  ranked,
  placed: (position, text) =>
    reading(position, { ...BLANK, text }).places.paths.slice(0, 3).map((_, place) => offered(position, { text, place })),
  after(position, move, stones) {
    const next = laid(position, parse(move));
    return {
      actions: actionsOf(position, unseenIn(position, stones).length),
      stones: COLOURS.map((colour) => next[colour]),
      connections: COLOURS.map((colour) => connectionOf(next, colour).toSorted()),
    };
  },
  idling: (position, inBag) => Object.fromEntries(actionsOf(position, inBag).map((action) => {
    const stake = stakeOf(position, action, inBag);
    return [action, [stake, idleQuestion(position, action, stake).startsWith("Warning")]];
  })),
};

const [name, cases] = await new Response(Deno.stdin.readable).json();
console.log(JSON.stringify(cases.map((given) => QUESTIONS[name](...given))));
