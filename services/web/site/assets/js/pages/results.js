// A director enters results by keyboard, in whatever order the slips come in.
import { post } from "../api.js";
import { byId, html } from "../dom.js";
import { refresh } from "../live.js";
import { reporting, toast } from "../prompts.js";

const form = byId("entry");
const field = form.elements.entry;
// Sent, and not yet shown in the table: `b` alone must already mean the table after these.
const underWay = new Set();
// One after another, so that a correction cannot overtake what it corrects.
let sending = Promise.resolve();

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
  return { row, result, says: result + remark, report: { winner, forfeit: Boolean(forfeit) } };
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

field.oninput = show;
form.onsubmit = (event) => {
  event.preventDefault();
  const { row, report, result } = understood();
  if (!report) return;
  underWay.add(row.dataset.game);
  sending = sending.then(() => send(row.dataset.game, report, result));
  form.reset();
  show();
};

byId("walk-in")?.addEventListener("submit", reporting(async (event) => {
  event.preventDefault();
  const name = event.target.elements.name.value;
  await post(`${form.dataset.path}/roster`, new Blob([`name\n"${name.replaceAll('"', '""')}"\n`]));
  event.target.reset();
  toast(`${name} is entered.`);
  await refresh();
}));
