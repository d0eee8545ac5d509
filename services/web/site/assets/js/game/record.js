// The events behind a move, whether the record verifies, and the receipt that this browser holds.
import { get } from "../api.js";
import { byId, fill, html, sentence } from "../dom.js";
import { recall } from "../storage.js";

let loaded = { version: null };

function verdict({ verified, established, unchecked, fault }) {
  const list = (lines) => html("ul", {}, lines.map((line) => html("li", {}, sentence(line))));
  return html("details", {},
    html("summary", { class: `verdict ${verified ? "good" : "bad"}` }, verified ? "✓ The record verifies" : `✗ The record does not verify: ${fault}`),
    list(established), unchecked.length > 0 && [html("b", {}, "Not checked"), list(unchecked)]);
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

export async function showRecord(game, ply) {
  if (loaded.version !== game.version) {
    loaded = { version: game.version, parts: Promise.all(["record", "verification"].map((part) => get(`/games/${game.id}/${part}`))) };
    loaded.parts.then(([, verification]) => fill(byId("verification"), verdict(verification)), () => (loaded = { version: null }));
  }
  const [record] = await loaded.parts;
  offerReceipt(game);
  fill(byId("events"), html("b", {}, ply ? `The events of move ${ply}` : "The events before the first move"),
    eventsOf(record, ply).map((event) => html("details", {},
      html("summary", { class: "quiet" }, `${event.version}. ${event.type}, ${new Date(event.time).toLocaleTimeString()}`),
      html("pre", {}, JSON.stringify(event, null, 1)))));
}
