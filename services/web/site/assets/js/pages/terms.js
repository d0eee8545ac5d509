// The forms for a new game, tournament or league: only what goes together can be chosen.
import { byId } from "../dom.js";

const form = document.querySelector("main form");
const fields = form.elements;

function reconcile() {
  for (const group of form.querySelectorAll("[data-if]")) {
    group.hidden = group.disabled = fields[group.dataset.if].value !== group.dataset.is;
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
