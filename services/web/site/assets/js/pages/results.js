// A director enters results by keyboard, in whatever order the slips come in.
import { post } from "../api.js";
import { byId, html } from "../dom.js";
import { refresh } from "../live.js";
import { confirmed, reporting, toast } from "../prompts.js";

const form = byId("entry");
const field = form.elements.entry;
// Sent, and not yet shown in the table: `b` alone must already mean the table after these.
const underWay = new Set();
// One after another, so that a correction cannot overtake what it corrects.
let sending = Promise.resolve();

// The round of the last entry. Players' own reports can end it while the director is typing.
let roundInHand = document.querySelector(".entering")?.dataset.round;
// An entry that was stopped, and is taken if Enter is pressed once more.
let queried;

const rows = () => [...document.querySelectorAll("tr[data-game]")];
const isOpen = (row) => "open" in row.dataset && !underWay.has(row.dataset.game);

function understood() {
  const [whole, table, colour, forfeit] = field.value.toLowerCase().replaceAll(" ", "").match(/^(\d*)([bw]?)(f?)$/) ?? [];
  if (whole === "") return { says: "" };
  if (!whole) return { says: "Type the table's number, then b or w." };
  const there = rows().filter((row) => !table || row.dataset.table === String(Number(table)));
  const row = there.find(isOpen) ?? (table && there.at(-1));
  if (!row) return { says: table ? `This round has no table ${table}.` : "Every game has its result." };
  const sheet = row.closest("table").dataset;
  const place = `Round ${sheet.round}${row.dataset.table ? `, table ${row.dataset.table}` : ""}`;
  if (!colour) return { row, says: `${place}: b for ${row.dataset.black}, w for ${row.dataset.white}.` };
  const [winner, loser] = colour === "b" ? ["black", "white"] : ["white", "black"];
  const result = `${place}: ${row.dataset[winner]} beats ${row.dataset[loser]}${forfeit && " by forfeit"}.`;
  const endsRound = "pairsAtOnce" in sheet && rows().filter(isOpen).length === 1;
  const remark = !isOpen(row) ? " This replaces its result." : endsRound ? " This ends the round, so check the others first." : "";
  const hasMovedOn = roundInHand && roundInHand !== sheet.round;
  const caution = hasMovedOn ? `Round ${roundInHand} is over: to correct it, choose it below.` : !isOpen(row) && row.dataset.warning;
  const query = caution ? ` ${caution}${queried === result ? " Press Enter again to save this." : ""}` : "";
  return { row, result, caution, round: sheet.round, says: result + remark + query, report: { winner, forfeit: Boolean(forfeit) } };
}

function show() {
  const { row, says } = understood();
  byId("understood").textContent = says;
  for (const other of rows()) other.classList.toggle("aimed", other === row);
}

async function send(game, report, result) {
  const complaint = () => byId(`not-saved-${game}`);
  try {
    await post(`${form.dataset.path}/games/${game}/report`, report);
    complaint()?.remove();
    toast(`Saved. ${result}`);
  } catch (refusal) {
    complaint()?.remove();
    byId("not-saved").append(html("p", { id: `not-saved-${game}`, class: "refusal", role: "alert" }, `Enter this again. ${result} ${refusal.message}`));
  }
  await refresh(byId("tab"));
  underWay.delete(game);
}

field.oninput = () => ((queried = null), show());
document.addEventListener("refreshed", show);
form.onsubmit = (event) => {
  event.preventDefault();
  const { row, report, result, caution, round } = understood();
  if (!report) return;
  if (caution && queried !== result) return (queried = result), show();
  [roundInHand, queried] = [round, null];
  underWay.add(row.dataset.game);
  sending = sending.then(() => send(row.dataset.game, report, result));
  form.reset();
  show();
};

/** Gives what to tell the director. */
async function enterWalkIn(typed) {
  const roster = new Blob([`player\n"${typed.replaceAll('"', '""')}"\n`]);
  const [{ name, account }] = (await post(`${form.dataset.path}/roster/preview`, roster)).rows;
  if (account === "entered") return `${name} was entered before, so nothing has changed. To take back a player who has left, see Direct.`;
  if (account === "existing" && !(await confirmed(`There is an account called ${name}. Is it theirs? If not, add something to the name.`, "Enter that account"))) return "";
  await post(`${form.dataset.path}/roster`, roster);
  byId("walk-in").reset();
  await refresh();
  return `${name} is entered${account === "new" ? ", with a new account. Its claim link can be made under Direct" : ""}.`;
}

byId("walk-in")?.addEventListener("submit", reporting(async (event) => {
  event.preventDefault();
  toast(await enterWalkIn(event.target.elements.name.value));
}));
