// A game: playing it, watching it and stepping through it.
import { get, post } from "../api.js";
import { byId, pageData } from "../dom.js";
import { other } from "../board/grid.js";
import { parse, wordOf } from "../board/moves.js";
import { ending, lastMove, turn } from "../board/narration.js";
import { Stepper } from "../board/stepper.js";
import { Table } from "../board/table.js";
import { runClocks } from "../game/clocks.js";
import { follow } from "../game/feed.js";
import { tellOfGifts } from "../game/gifts.js";
import { openerOf, sceneAt } from "../game/history.js";
import { refresh } from "../live.js";
import { awaitRound, myGames, onNews } from "../news.js";
import { confirmed, reporting } from "../prompts.js";
import { keep } from "../storage.js";

const { colour, now, lexicon, site, game: served } = pageData();
const address = `/games/${served.id}`;
const title = document.title;
const asked = Number.parseInt(new URLSearchParams(location.search).get("ply"));

let game = served;
// The ply being looked at, or null to follow the game; and a better move to draw there.
let looking = asked >= 0 && asked < game.ply ? asked : null;
let advice = null;
let isLinked = true;
let review = null;

const table = new Table(game.size, lexicon, play);
const stepper = new Stepper(goTo);

async function play(move) {
  try {
    const answer = await post(`${address}/moves`, { move, ply: game.ply });
    // The latest receipt covers the whole chain before it.
    keep(`receipt/${game.id}`, answer.receipt);
    take(answer);
  } catch (refusal) {
    if (refusal.error?.refusal) keep(`receipt/${game.id}`, refusal.error.refusal);
    if (refusal.status === 409) get(address).then(take, () => {});
    throw refusal;
  }
}

function goTo(ply, better = null) {
  [looking, advice] = [ply < game.ply ? ply : null, better];
  history.replaceState(null, "", looking === null ? address : `${address}?ply=${ply}`);
  render();
}

function take(next) {
  if (next.version <= game.version) return;
  // The seats, and who may do what, are the server's to draw.
  if (game.status === "invited" || next.over_the_board) return location.reload();
  tellOfGifts(game, next);
  // What comes next in the tournament is the server's to draw, too.
  const isDrawn = byId("ahead") && ["connection", "resignation", "time"].includes(next.reason);
  if (next.ended_at && !game.ended_at && colour && game.tournament && !isDrawn) refresh();
  game = next;
  render();
  afterChange();
}

function statusOf(scene) {
  const names = { black: game.black, white: game.white };
  if (looking !== null) {
    const mover = scene.position.to_move;
    if (advice) return [`Better: ${wordOf(advice)}`, `${parse(advice).path.length ? "It is drawn on the board. " : ""}${names[mover]} played ${wordOf(game.moves[looking])}.`, "good"];
    const threat = scene.atari ? ` Atari: ${names[mover]} had to break the marked chain.` : "";
    return [looking ? `Move ${looking} of ${game.ply}` : "The start", lastMove(scene.last, names[other(mover)]) + threat];
  }
  if (scene.isOver && game.status !== "invited") return ending({ ...game, viewer: colour }, names);
  if (!isLinked) return ["Reconnecting…", "The connection has dropped. A move that you are making is kept.", "over"];
  if (game.status === "playing") return turn(scene, names);
  const invited = game.black === game.creator ? game.white : game.black;
  return colour && game[colour] === game.creator
    ? [`Waiting for ${invited ?? "an opponent"}`, "The game starts here when the challenge is accepted."]
    : [`${game.creator} challenges ${colour ? "you" : (invited ?? "anyone")}`];
}

function render() {
  const isPlaying = game.status === "playing";
  const isMyTurn = isPlaying && game.position.to_move === colour;
  const ply = looking ?? game.ply;
  const scene = looking !== null ? { ...sceneAt(game, ply, render), advice, viewer: colour } : {
    position: game.position, last: game.moves.at(-1), atari: game.atari, chain: game.reason === "connection" && game.winner,
    viewer: colour, canMove: isMyTurn, waits: isPlaying && colour && !isMyTurn, isOver: !isPlaying, draftKey: `draft/${game.id}`,
  };
  table.show(scene);
  table.say(statusOf(scene));
  stepper.show(game.moves, ply, openerOf(game));
  review?.mark(ply);
  document.title = isMyTurn ? `Your move · ${title}` : title;
  byId("supply").hidden = byId("stepper").hidden = !game.started_at;
  byId("resign").hidden = !(isPlaying && colour);
  byId("to-tournament")?.toggleAttribute("hidden", !game.ended_at);
  byId("to-now").hidden = !(isPlaying && looking !== null);
  byId("analyse").hidden = !game.started_at || (isPlaying && game.rated);
  byId("analyse").href = `/analysis?game=${game.id}&ply=${ply}${scene.advice ? `&try=${encodeURIComponent(advice)}` : ""}`;
  byId("table").classList.toggle("replay", Boolean(game.ended_at));
  byId("ply-link").value = `${site}${address}?ply=${ply}`;
  byId("picture-link").value = `${site}${address}/board.svg?ply=${ply}`;
  if (byId("record").open) reporting(async () => (await import("../game/record.js")).showRecord(game, ply))();
}

async function afterChange() {
  if (colour && game.ended_at && game.tournament) awaitRound(game.tournament);
  if (!game.ended_at || !game.started_at || review) return;
  keep(`draft/${game.id}`, null);
  byId("keep")?.removeAttribute("hidden");
  // A whole field that asked at once would mostly be told to ask again.
  if (game.rated) setTimeout((await import("../game/ratings.js")).showRatings, game.tournament && !served.ended_at ? 1000 : 0, game);
  if (colour && !game.tournament) (await import("../game/rematch.js")).offerRematch(game, colour);
  if (game.ply) review = new (await import("../game/review.js")).Review(game, goTo, !served.ended_at);
  review?.mark(looking ?? game.ply);
}

function offerNextGame() {
  byId("next").hidden = !(colour && game.started_at && myGames().some(({ id, turn }) => turn && id !== game.id));
}

byId("resign").onclick = reporting(async () => {
  if (await confirmed("Resign this game?", "Resign")) take(await post(`${address}/resign`));
});
byId("to-now").onclick = () => goTo(game.ply);
byId("record").ontoggle = render;
if (byId("chat")) document.addEventListener("refreshed", reporting(async () => (await import("../game/chat.js")).tellOfMessage()));
for (const id of ["ply-link", "picture-link"]) byId(id).onfocus = ({ target }) => target.select();

render();
afterChange();
if (game.clock) runClocks(now, () => game);
offerNextGame();
onNews(offerNextGame);
if (!game.ended_at) {
  follow(game, take, (linked) => {
    if (linked === isLinked) return;
    isLinked = linked;
    render();
  });
}
