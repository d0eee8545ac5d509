// The forms for a new game, tournament or league: only what goes together can be chosen.
import { byId } from "../dom.js";
import { keepForBack } from "./going-back.js";
import { followPresets, offerFormats } from "./presets.js";

const form = document.querySelector("main form");
const fields = form.elements;

const ONLY_ONLINE = ["clock", "vacation", "first_move_within", "countdown", "deadline_rule", "allow_bots", "players[]"];

function showGroups() {
  for (const group of form.querySelectorAll("[data-if]")) {
    const field = fields[group.dataset.if];
    const holds = !field.matches?.(":disabled") && group.dataset.is.split(" ").includes(field.type === "checkbox" ? `${field.checked}` : field.value);
    group.hidden = group.disabled = holds === ("not" in group.dataset);
  }
}

function reconcile() {
  if (fields.format) offerFormats(fields);
  showGroups();
  const isAtRealBoards = fields.over_the_board?.matches(":enabled") && fields.over_the_board.value === "true";
  for (const field of [...fields].filter(({ name }) => fields.over_the_board && ONLY_ONLINE.includes(name))) {
    (field.closest(".duration, fieldset.inline") ?? field.closest("label")).hidden = field.disabled = isAtRealBoards;
  }
  showGroups();
  const sizes = form.querySelector("[name=variant]:checked").dataset.sizes.split(" ");
  for (const size of fields.size) size.closest("label").hidden = size.disabled = !sizes.includes(size.value);
  if (!sizes.includes(fields.size.value)) fields.size.value = sizes.at(-1);
}

byId("little-golem").onclick = ({ target }) => {
  fields.variant.value = "modern";
  fields.exchange.checked = false;
  fields.clock.value = target.dataset.clock;
  reconcile();
};
if (fields.timezone) fields.timezone.defaultValue = Intl.DateTimeFormat().resolvedOptions().timeZone;
keepForBack(form);
followPresets(form);
form.addEventListener("change", reconcile);
// The browser cannot point at a wrong field that is folded away, and would just do nothing.
form.addEventListener("invalid", ({ target }) => target.closest("details")?.toggleAttribute("open", true), true);
addEventListener("pageshow", reconcile);
reconcile();
