// The forms for a new game, tournament or league: only what goes together can be chosen.
import { byId } from "../dom.js";

const form = document.querySelector("main form");
const fields = form.elements;

const ONLY_ONLINE = ["clock", "vacation", "first_move_within", "countdown", "deadline_rule", "allow_bots", "players[]"];

function reconcile() {
  const isAtRealBoards = fields.over_the_board?.value === "true";
  for (const field of [...fields].filter(({ name }) => fields.over_the_board && ONLY_ONLINE.includes(name))) {
    (field.closest(".duration, fieldset.inline") ?? field.closest("label")).hidden = field.disabled = isAtRealBoards;
  }
  for (const group of form.querySelectorAll("[data-if]")) {
    const field = fields[group.dataset.if];
    group.hidden = group.disabled = field.disabled || field.value !== group.dataset.is;
  }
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
form.addEventListener("change", reconcile);
addEventListener("pageshow", reconcile);
reconcile();
