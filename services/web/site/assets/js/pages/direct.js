// Uploading a roster after a preview, and handing out the links to claim its accounts.
import { post } from "../api.js";
import { byId, fill, html } from "../dom.js";
import { refresh } from "../live.js";
import { reporting, toast } from "../prompts.js";
import { choosers, queryOf } from "./roster-choices.js";
import { takeFile } from "./upload.js";

const ACCOUNTS = { new: "New account", existing: "Has an account", entered: "Entered before" };
const chooser = byId("roster-file");
// A club reads no ratings, and only invites those who have an account.
const isForClub = chooser?.dataset.path.startsWith("/clubs/");
if (isForClub) Object.assign(ACCOUNTS, { existing: "Has an account: is invited", entered: "Known to the club" });
const cells = (row, name, rating, account) => (isForClub ? [row, name, account] : [row, name, rating, account]);

const sheet = (label, headings, rows, style) =>
  html("div", { class: "card sheet", tabindex: 0, role: "region", "aria-label": label }, html("table", { class: style },
    html("thead", {}, html("tr", {}, headings.map((heading) => html("th", {}, heading)))),
    html("tbody", {}, rows.map((row) => html("tr", {}, row.map((cell) => html("td", {}, cell)))))));

const alert = (text) => html("p", { class: "refusal", role: "alert" }, text);
const wasLost = (refusal) => !refusal.status || refusal.status >= 500;

// Links are shown only once, so a second upload adds to those of the first.
const links = new Map();

function showClaims(claims) {
  for (const { name, link } of claims) links.set(name, link);
  if (!links.size) return;
  const copy = (text, label) => html("button", { class: "screen", "data-copy": text }, label);
  fill(byId("claims"),
    html("p", { class: "notice screen" }, "Give each player their link: whoever opens it chooses the password. They are shown only now."),
    sheet("Claim links", ["Player", "Link", "Copy"], [...links].map(([name, link]) => [html("b", {}, name), html("code", {}, link), copy(link, "Copy")]), "slips"),
    html("div", { class: "inline screen" }, copy([...links].map((pair) => pair.join(": ")).join("\n"), "Copy all"), html("button", { "data-print": "" }, "Print as slips")));
}

// New accounts of an upload whose answer was lost, and with it their links.
const owed = new Set();
const NAMES_AT_ONCE = 200;

async function fetchOwedClaims() {
  const players = [...owed].filter((name) => !links.has(name));
  const path = chooser.dataset.path.replace(/roster$/, "claims");
  while (players.length) showClaims((await post(path, { players: players.splice(0, NAMES_AT_ONCE) })).claims);
  owed.clear();
}

async function enter(file, choices, rows, wasSent = false) {
  for (const field of byId("preview").querySelectorAll("button, select")) field.disabled = true;
  try {
    const answer = await post(`${chooser.dataset.path}?${queryOf(choices)}`, file.bytes);
    // An answer can also break off after its status.
    if (!answer.claims) throw new Error("cut short");
    wasSent = true;
    showClaims(answer.claims);
    await fetchOwedClaims();
  } catch (refusal) {
    if (!wasSent && !wasLost(refusal)) return fill(byId("preview"), alert(`${refusal.message} Nobody was entered.`));
    for (const row of rows) if (row.account === "new") owed.add(row.name);
    const cause = wasLost(refusal) ? "The server's answer did not arrive." : refusal.message;
    return fill(byId("preview"),
      alert(`${cause} The players may have been entered. Sending the roster again enters nobody twice, and brings their claim links.`),
      html("button", { class: "primary", onclick: () => enter(file, choices, rows, true) }, "Send it again"));
  }
  fill(byId("preview"));
  await refresh();
  toast("The roster is entered.");
}

function previewed(file, choices, { rows, warnings, layout }) {
  const unused = layout.columns.filter((column) => ![...layout.name, layout.rating].includes(column));
  return [
    unused.length > 0 && html("small", {}, `Columns left out: ${unused.join(", ")}.`),
    warnings.length > 0 && html("div", { class: "notice", role: "note" }, warnings.map((warning) => html("p", {}, warning))),
    sheet("Preview", cells("Row", "Name", "Rating", "Account"), rows.map((row) => cells(row.row, row.name, row.rating ?? "–", ACCOUNTS[row.account]))),
    html("button", { class: "primary", onclick: () => enter(file, choices, rows) }, `Enter ${rows.length === 1 ? "this player" : `these ${rows.length} players`}`),
  ];
}

let latest;

async function preview(file, choices = {}, focused = null) {
  // What is on the screen no longer shows these choices, so it cannot be entered.
  for (const button of byId("preview").querySelectorAll("button")) button.disabled = true;
  const request = (latest = post(`${chooser.dataset.path}/preview?${queryOf(choices)}`, file.bytes));
  const [{ layout, setting }, outcome] = await request.then(
    (answer) => [answer, previewed(file, choices, answer)],
    (refusal) => [refusal.error ?? {}, [
      alert(`${refusal.message.replaceAll("`", "")} Nobody was entered.`),
      wasLost(refusal) && html("button", { onclick: () => preview(file, choices) }, "Try again"),
    ]]);
  if (request !== latest) return;
  fill(byId("preview"), html("p", {}, html("b", {}, file.name), ": nobody is entered until you say so."),
    layout && choosers(layout, choices, setting, (changed, id) => preview(file, changed, id), !isForClub), outcome);
  byId(focused)?.focus();
}

chooser?.addEventListener("change", async () => {
  const file = await takeFile(chooser);
  if (file?.bytes) await preview(file);
  else if (file) (latest = null), fill(byId("preview"), alert(`${file.fault} Nobody was entered.`));
});
document.addEventListener("answered", ({ target, detail }) => {
  if (!target.dataset.claims) return;
  showClaims(detail.claims);
  if (!detail.claims.length) toast("Every account has been claimed.");
});
document.addEventListener("click", reporting(async ({ target: { dataset: { bot } } }) => {
  if (!bot) return;
  await post(chooser.dataset.path, new Blob([`name\n${bot}\n`]));
  await refresh();
  toast(`${bot} is entered.`);
}));
