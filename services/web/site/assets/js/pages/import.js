// Importing past results: every choice shows the preview afresh, and only what was shown is stored.
import { post } from "../api.js";
import { byId, fill, html } from "../dom.js";

const form = byId("options");
const place = byId("preview");
// By a player's number in the preview, the account that the importer has chosen.
const matches = new Map();
let file, fileName;
let latest = 0;

const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "long", timeZone: "UTC" });
const counted = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

function query() {
  const given = [...new FormData(form)].filter(([, value]) => value.trim());
  return new URLSearchParams([...given, ...[...matches].map((match) => ["match", match.join(":")])]);
}

function offerSheets({ sheets = [] } = {}) {
  const { sheet } = form.elements;
  const chosen = sheet.value;
  fill(sheet, sheet.options[0], sheets.map((name) => html("option", { value: name }, name))).value = chosen;
}

function refuse(refusal) {
  if (refusal.error?.layout) offerSheets(refusal.error.layout);
  if (refusal.error?.setting) byId("more").open = true;
  place.querySelector(".refusal")?.remove();
  place.querySelector("#import")?.remove();
  place.prepend(html("p", { class: "refusal", role: "alert" }, `${fileName}: ${refusal.message}`));
  if (refusal.status !== 422) place.append(html("button", { id: "import", onclick: preview }, "Look again"));
}

function choose(number, name) {
  if (name.trim()) matches.set(number, name);
  else matches.delete(number);
  preview();
}

function row({ number, name, player, account, similar }, { rank, points }) {
  const onchange = ({ target }) => choose(number, target.value);
  const others = similar.filter((other) => other !== player);
  return html("tr", {},
    html("td", { class: "number" }, rank),
    html("td", {}, html("bdi", {}, name)),
    html("td", {},
      html("div", { class: "inline" },
        html("input", { id: `account-${number}`, value: player, maxlength: 60, "aria-label": `Account of ${name}`, onchange }),
        html("span", { class: account === "new" ? "tag warm" : "tag" }, account === "new" ? "New account" : "Has an account"),
        others.map((other) => html("button", { onclick: () => choose(number, other) }, `Is it ${other}?`)))),
    html("td", { class: "number" }, points));
}

function show(seen, asked) {
  const focused = document.activeElement.id;
  const standings = new Map(seen.standings.map((standing) => [standing.player, standing]));
  const players = seen.players.toSorted((a, b) => standings.get(a.player).rank - standings.get(b.player).rank);
  const read = [fileName, seen.layout.sheet && `sheet ${seen.layout.sheet}`, seen.layout.encoding];
  const about = [seen.format, seen.starts_at && day(seen.starts_at), counted(seen.rounds, "round"), counted(seen.games, "game")];
  const onclick = async ({ target }) => {
    target.disabled = true;
    await post(`/tournaments/import?${asked}`, file).then(({ id }) => location.assign(`/tournaments/${id}`), refuse);
  };
  offerSheets(seen.layout);
  fill(place,
    html("h2", {}, html("bdi", {}, seen.name)),
    html("p", { class: "quiet" }, `${about.filter(Boolean).join(" · ")}. From ${read.filter(Boolean).join(", ")}.`),
    seen.warnings.length ? html("ul", { class: "notice stack" }, seen.warnings.map((warning) => html("li", {}, warning))) : null,
    html("div", { class: "card sheet", tabindex: 0, role: "region", "aria-label": "Preview" }, html("table", {},
      html("thead", {}, html("tr", {}, ["Rank", "In the file", "Account", "Points"].map((heading) => html("th", {}, heading)))),
      html("tbody", {}, players.map((player) => row(player, standings.get(player.player)))))),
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
    const seen = await post(`/tournaments/import/preview?${asked}`, file);
    if (turn === latest) show(seen, asked);
  } catch (refusal) {
    if (turn === latest) refuse(refusal);
  }
}

form.onsubmit = (event) => event.preventDefault();
form.onchange = async ({ target }) => {
  if (target.type === "file" && target.files.length) {
    // Read now, so that what is imported is what was previewed, and the same file can be chosen again.
    [fileName, file] = [target.files[0].name, new Blob([await target.files[0].arrayBuffer()])];
    target.value = form.elements.sheet.value = "";
    fill(place);
  }
  // The players' numbers hold for one reading only.
  if (["file", "sheet"].includes(target.name || target.id)) matches.clear();
  preview();
};
