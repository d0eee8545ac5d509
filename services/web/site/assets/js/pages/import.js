// Importing past results: every choice shows the preview afresh, and only what was shown is stored.
import { post } from "../api.js";
import { withLabels } from "../complaints.js";
import { byId, fill, html } from "../dom.js";
import "./sizes.js";
import { takeFile } from "./upload.js";

const form = byId("options");
const place = byId("preview");
// By a player's number in the preview, the account that the importer has chosen.
const matches = new Map();
let file;
let latest = 0;

const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "long", timeZone: "UTC" });
const counted = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

// It needs no new preview, which would swallow a click that comes straight from its field.
const title = () => form.elements.name.value.trim();

function query() {
  const given = [...new FormData(form)].filter(([key, value]) => key !== "name" && value.trim());
  return new URLSearchParams([...given, ...[...matches].map((match) => ["match", match.join(":")])]);
}

function offerSheets({ sheets = [] } = {}) {
  const { sheet } = form.elements;
  const chosen = sheet.value;
  fill(sheet, sheet.options[0], sheets.map((name) => html("option", { value: name }, name))).value = chosen;
}

const alert = (text) => html("p", { class: "refusal", role: "alert" }, text);

function refuse(refusal) {
  const { layout, setting, clash, detail = "" } = refusal.error ?? {};
  if (layout) offerSheets(layout);
  if (setting && !clash) byId("more").open = true;
  // Such a file may never have had a preview, in which to tell the two apart.
  if (clash) {
    return fill(place, alert(`${file.name}: two of its players would have the account ${clash[0].player}. Give one of them another.`),
      clash.map((player) => html("div", { class: "inline" }, html("bdi", {}, `No. ${player.number}, ${player.name}`), accountField(player))));
  }
  place.querySelector(".refusal")?.remove();
  place.querySelector("#import")?.remove();
  const [, field, complaint] = detail.match(/^(date|format|name|size): (.*)/s) ?? [];
  place.prepend(alert(`${file.name}: ${withLabels(form, field ? `\`${field}\`: ${complaint}.` : refusal.message)}`));
  if (refusal.status !== 422) place.append(html("button", { id: "import", onclick: preview }, "Look again"));
}

function choose(number, name) {
  if (name.trim()) matches.set(number, name);
  else matches.delete(number);
  preview();
}

const accountField = ({ number, name, player }) =>
  html("input", { id: `account-${number}`, value: player, maxlength: 60, "aria-label": `Account of ${name}`, onchange: ({ target }) => choose(number, target.value) });

function row({ number, name, player, account, similar }, { rank, points }) {
  const others = similar.filter((other) => other !== player);
  return html("tr", {},
    html("td", { class: "number" }, rank),
    html("td", {}, html("bdi", {}, name)),
    html("td", {},
      html("div", { class: "inline" },
        accountField({ number, name, player }),
        html("span", { class: account === "new" ? "tag warm" : "tag" }, account === "new" ? "New account" : "Has an account"),
        others.map((other) => html("button", { onclick: () => choose(number, other) }, `Is it ${other}?`)))),
    html("td", { class: "number" }, points));
}

function show(seen, asked) {
  const focused = document.activeElement.id;
  const standings = new Map(seen.standings.map((standing) => [standing.player, standing]));
  const players = seen.players.toSorted((a, b) => standings.get(a.player).rank - standings.get(b.player).rank);
  const read = [file.name, seen.layout.sheet && `sheet ${seen.layout.sheet}`, seen.layout.encoding];
  const about = [seen.format, seen.starts_at && day(seen.starts_at), counted(seen.rounds, "round"), counted(seen.games, "game")];
  const onclick = async ({ target }) => {
    target.disabled = true;
    if (title()) asked.set("name", title());
    await post(`/tournaments/import?${asked}`, file.bytes).then(({ id }) => location.assign(`/tournaments/${id}`), refuse);
  };
  offerSheets(seen.layout);
  fill(place,
    html("h2", {}, html("bdi", { id: "title", "data-own": seen.name }, title() || seen.name)),
    html("p", { class: "quiet" }, `${about.filter(Boolean).join(" · ")}. From ${read.filter(Boolean).join(", ")}.`),
    seen.warnings.length ? html("ul", { class: "notice stack" }, seen.warnings.map((warning) => html("li", {}, withLabels(form, warning)))) : null,
    html("div", { class: "card sheet", tabindex: 0, role: "region", "aria-label": "Preview" }, html("table", {},
      html("thead", {}, html("tr", {}, ["Rank", "In the file", "Account", "Points"].map((heading) => html("th", {}, heading)))),
      html("tbody", {}, players.map((player) => row(player, standings.get(player.player)))))),
    !seen.imported_as && players.some(({ account }) => account === "new") &&
      html("p", { class: "quiet" }, "Afterwards, the tournament's Direct tab makes the links with which players claim their new accounts."),
    seen.imported_as
      ? html("p", { class: "notice" }, "These results are ", html("a", { href: `/tournaments/${seen.imported_as}` }, "here already"), ".")
      : html("button", { id: "import", class: "primary large", onclick }, "Import the tournament"));
  byId(focused)?.focus();
}

async function preview() {
  if (!file) return;
  const [turn, asked] = [++latest, query()];
  byId("import")?.setAttribute("disabled", "");
  try {
    const seen = await post(`/tournaments/import/preview?${asked}`, file.bytes);
    if (turn === latest) show(seen, asked);
  } catch (refusal) {
    if (turn === latest) refuse(refusal);
  }
}

form.onsubmit = (event) => event.preventDefault();
form.elements.name.oninput = () => byId("title")?.replaceChildren(title() || byId("title").dataset.own);
form.onchange = async ({ target }) => {
  if (target.name === "name") return;
  if (target.type === "file") {
    const chosen = await takeFile(target);
    if (!chosen) return;
    [file, form.elements.sheet.value] = [chosen.bytes && chosen, ""];
    latest++;
    fill(place, chosen.fault && alert(chosen.fault));
  }
  // The players' numbers hold for one reading only.
  if (["file", "sheet"].includes(target.name || target.id)) matches.clear();
  preview();
};
