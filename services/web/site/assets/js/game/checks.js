// What a browser can check of a game's record by itself: chain, draws, signature and receipt. No DOM.
import { parse, takeFrom } from "../board/moves.js";
import { commitmentTo, draw, hasEd25519, hashOf, idOf, isSigned } from "./cryptography.js";

class Fault extends Error {}

function insist(condition, otherwise) {
  if (!condition) throw new Fault(otherwise);
}

async function checkChain({ stream, events, head }) {
  let previous = null;
  for (const [index, event] of events.entries()) {
    insist(await hashOf(event) === event.hash, `event ${index + 1} does not match its hash`);
    const isNext = event.stream === stream && event.version === index + 1 && event.previous === previous;
    insist(isNext, `event ${index + 1} does not follow the one before it`);
    previous = event.hash;
  }
  insist(head.version === events.length && head.hash === previous, "the events do not end where the record says");
  return `Each of the ${events.length} events matches its hash, and follows the one before it`;
}

/** Only `modern` puts stones back, so racks are followed by its rules: White moves first. */
class Racks {
  constructor(opening) {
    const stones = [...opening];
    this.black = stones.slice(0, stones.length / 2);
    this.white = stones.slice(stones.length / 2);
    this.taken = new Set();
  }

  /** Gives the stones that the move puts back into the bag. */
  play(move, ply, drawn) {
    const mover = ply % 2 ? "black" : "white";
    const returned = move === "exchange" ? this[mover].splice(0) : [];
    if (move === "swap") [this.black, this.white] = [this.white, this.black];
    const { letters, path } = parse(move);
    const placed = letters.filter((_, at) => !this.taken.has(path[at]));
    for (const cell of path) this.taken.add(cell);
    this[mover] = [...takeFrom(this[mover], placed).left, ...drawn];
    return returned;
  }
}

async function checkDraws(id, events, stones, seed) {
  const moves = [];
  let [bag, racks, count] = [[...stones], null, 0];
  for (const { type, version, body } of events) {
    if (type === "game-started") {
      insist(await commitmentTo(seed) === body.commitment, "the seed is not the one that the server committed to");
      racks = new Racks(body.drawn);
    } else if (type === "move-played") {
      bag.push(...racks.play(body.move, moves.length, body.drawn));
      moves.push(body.move);
    } else continue;
    const drawn = [...body.drawn];
    const fair = await draw(seed, id, moves, bag, drawn.length);
    insist(fair === body.drawn, `event ${version} draws ${body.drawn}, but the seed gives ${fair}`);
    bag = takeFrom(bag, drawn).left;
    count += drawn.length;
  }
  return `All ${count} stones came out of the bag as the seed gives them, and the server committed to that seed at the start`;
}

/** Gives the server's keys, oldest first. */
async function checkSignature(record) {
  insist(await isSigned("record", record, record.public_key), "its signature does not match");
  const keys = [...record.handovers.map((handover) => handover.public_key), record.public_key];
  for (const [index, handover] of record.handovers.entries()) {
    const isGood = handover.successor === keys[index + 1] && await isSigned("handover", handover, keys[index]);
    insist(isGood, "a change of key is not signed by the old key");
  }
  return keys;
}

async function checkReceipt(receipt, { stream, events }, keys) {
  const kind = "arrived" in receipt ? "refusal" : "receipt";
  const isMatched = receipt.stream === stream && events[receipt.version - 1]?.hash === receipt.hash;
  insist(isMatched, `event ${receipt.version} is not the one in your ${kind}, so the game was rewritten or cut: save the ${kind} and the record`);
  if (keys) {
    const verdicts = await Promise.all(keys.map((key) => isSigned(kind, receipt, key)));
    insist(verdicts.includes(true), `none of the record's keys signed your ${kind}`);
  }
  return `The ${kind} that this browser kept matches event ${receipt.version}: nothing up to there has been rewritten`;
}

/** `stones` are those of the game's word list. `receipt` may be null. */
export async function checkRecord(id, record, stones, receipt) {
  const [established, unchecked] = [[], []];
  try {
    insist(record.stream === `game/${id}`, "it is another game's record");
    established.push(await checkChain(record));
    const { events } = record;
    const seed = events.map(({ body }) => (body.ending ?? body).seed).find(Boolean);
    if (seed) established.push(await checkDraws(id, events, stones, seed));
    else if (events.some(({ type }) => type === "game-started")) {
      insist(!events.some(({ body }) => body.ending), "the game has ended, but its seed is not revealed");
      unchecked.push("The draws: the seed is secret until the game ends");
    }
    const keys = await hasEd25519() ? await checkSignature(record) : null;
    if (keys) established.push(`Key ${await idOf(record.public_key)} signed the record`);
    else unchecked.push("Any signature: this browser is too old for Ed25519");
    if (receipt) established.push(await checkReceipt(receipt, record, keys));
    else unchecked.push("A receipt: this browser has kept none for this game");
    return { established, unchecked, fault: null };
  } catch (error) {
    return { established, unchecked, fault: error instanceof Fault ? error.message : "it is not a whole record" };
  }
}
