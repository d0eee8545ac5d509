// Uploading a roster after a preview, and handing out the links to claim its accounts.
import { post } from "../api.js";
import { byId, fill, html } from "../dom.js";
import { refresh } from "../live.js";
import { toast } from "../prompts.js";

const ACCOUNTS = { new: "New account", existing: "Has an account", entered: "Entered before" };
const chooser = byId("roster-file");

const sheet = (label, headings, rows, style) =>
  html("div", { class: "card sheet", tabindex: 0, role: "region", "aria-label": label }, html("table", { class: style },
    html("thead", {}, html("tr", {}, headings.map((heading) => html("th", {}, heading)))),
    html("tbody", {}, rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell)))))));

const refuse = (refusal) =>
  fill(byId("preview"), html("p", { class: "refusal", role: "alert" }, `${refusal.message} Nobody was entered.`));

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

async function enter(file) {
  showClaims((await post(chooser.dataset.path, file)).claims);
  fill(byId("preview"));
  await refresh();
  toast("The roster is entered.");
}

async function preview() {
  // Read now, so that what is entered is what was previewed, and the same file can be chosen again.
  const [name, file] = [chooser.files[0].name, new Blob([await chooser.files[0].arrayBuffer()])];
  chooser.value = "";
  const { rows } = await post(`${chooser.dataset.path}/preview`, file);
  const onclick = ({ target }) => ((target.disabled = true), enter(file).catch(refuse));
  fill(byId("preview"), html("p", {}, html("b", {}, name), ": nobody is entered until you say so."),
    sheet("Preview", ["Row", "Name", "Rating", "Account"], rows.map((row) => [row.row, row.name, row.rating ?? "–", ACCOUNTS[row.account]])),
    html("button", { class: "primary", onclick }, `Enter ${rows.length === 1 ? "this player" : `these ${rows.length} players`}`));
}

chooser?.addEventListener("change", () => chooser.files.length && preview().catch(refuse));
document.addEventListener("answered", ({ target, detail }) => {
  if (!target.dataset.claims) return;
  showClaims(detail.claims);
  if (!detail.claims.length) toast("Every account has been claimed.");
});
