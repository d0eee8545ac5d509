// The events behind a move, this browser's check of the record, and the receipt that it holds.
import { get } from "../api.js";
import { byId, fill, html, pageData, sentence } from "../dom.js";
import { reporting } from "../prompts.js";
import { recall } from "../storage.js";
import { checkRecord } from "./checks.js";

const ONLY_IN_A_TERMINAL = [
  "That each move is legal, with the word list and its stones, and draws as many stones as it should",
  "The clocks and the result",
  "That the key is one that you saved earlier",
  "All of this with a program that did not come from this server, as this page did",
];

let loaded = { version: null };

function listed(heading, lines) {
  return lines.length > 0 && [html("b", {}, heading), html("ul", {}, lines.map((line) => html("li", {}, sentence(line))))];
}

async function ownVerdict(game, record, receipt) {
  const { established, unchecked, fault } = await checkRecord(game.id, record, pageData().lexicon.stones, receipt);
  const summary = fault ? `✗ The record does not verify: ${fault}` : "✓ The record verifies in this browser";
  return html("details", { open: fault ? "" : null },
    html("summary", { class: `verdict ${fault ? "bad" : "good"}` }, summary),
    listed("Checked here", established),
    listed("Not checked", unchecked),
    listed("Only “wyps verify” adds", ONLY_IN_A_TERMINAL));
}

/** Browsers give WebCrypto only to pages on HTTPS or on localhost. */
async function serversVerdict(game) {
  const { verified, established, unchecked, fault } = await get(`/games/${game.id}/verification`);
  const summary = verified ? "The server says that the record verifies" : `✗ The server says that the record does not verify: ${fault}`;
  return [
    html("p", { class: "quiet" }, "This browser can check nothing itself, since the site is not on HTTPS. Save the signed record and any receipt, and run “wyps verify” on them."),
    html("details", {},
      html("summary", { class: verified ? "verdict" : "verdict bad" }, summary),
      listed("By the server's word", established),
      listed("Not checked", unchecked)),
  ];
}

/** Those from a move up to the next one. Ply 0 has the game's creation and start. */
function eventsOf(record, ply) {
  let moves = 0;
  return record.events.filter((event) => (moves += event.type === "move-played") === ply);
}

function offerReceipt(game) {
  const receipt = recall(`receipt/${game.id}`);
  byId("receipts").hidden = !receipt;
  byId("receipts").onclick = () => {
    const file = new Blob([JSON.stringify(receipt)], { type: "application/json" });
    html("a", { href: URL.createObjectURL(file), download: `wyps-${game.id}-receipt.json` }).click();
  };
}

async function load(game) {
  // First: a receipt for a move made meanwhile would be ahead of the record.
  const receipt = recall(`receipt/${game.id}`);
  const record = await get(`/games/${game.id}/record`);
  const verdict = await (crypto.subtle ? ownVerdict(game, record, receipt) : serversVerdict(game));
  if (loaded.version !== game.version) return record;
  // A move must not fold away what is being read.
  const wasOpen = byId("verification").querySelector("details[open]");
  fill(byId("verification"), verdict);
  if (wasOpen) byId("verification").querySelector("details").open = true;
  return record;
}

export async function showRecord(game, ply) {
  offerReceipt(game);
  if (loaded.version !== game.version) {
    const attempt = (loaded = { version: game.version, record: load(game) });
    attempt.record.catch(() => {
      if (loaded !== attempt) return;
      loaded = { version: null };
      // An earlier verdict would be taken for that of the game as it is now.
      const again = html("button", {}, "Try again");
      again.onclick = reporting(() => showRecord(game, ply));
      fill(byId("verification"), html("p", { class: "quiet" }, "The record could not be fetched, so nothing was checked. ", again));
    });
  }
  const record = await loaded.record;
  fill(byId("events"), html("b", {}, ply ? `The events of move ${ply}` : "The events before the first move"),
    eventsOf(record, ply).map((event) => html("details", {},
      html("summary", { class: "quiet" }, `${event.version}. ${event.type}, ${new Date(event.time).toLocaleTimeString()}`),
      html("pre", {}, JSON.stringify(event, null, 1)))));
}
