// Choosing a preset fills in its fields. What the visitor has set by hand stays, but for the format.
const UNITS = [86_400, 3600, 60, 1];

function put(field, value) {
  if ("duration" in field.dataset) {
    const unit = UNITS.find((length) => (value / 1000) % length === 0);
    [field.value, unitOf(field).value] = [value / 1000 / unit, unit];
  } else if (field.type === "checkbox") field.checked = value;
  else if (typeof value !== "object") field.value = value;
  else field.selectedIndex = [...field.options].findIndex((option) => option.value === JSON.stringify(value));
}

const unitOf = (field) => field.closest(".duration")?.querySelector("select");

function restore(field) {
  if (field.options) field.selectedIndex = Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
  else [field.value, field.checked] = [field.defaultValue || (field.type === "checkbox" ? "on" : ""), field.defaultChecked];
  if ("duration" in field.dataset) restore(unitOf(field));
}

export function followPresets(form) {
  const setsOf = (preset) => JSON.parse(preset.dataset.sets);
  const governed = new Set([...form.querySelectorAll("[data-sets]")].flatMap((preset) => Object.keys(setsOf(preset))));
  const byHand = new Set();
  form.addEventListener("change", ({ target }) => {
    if (!target.dataset.sets) return void (target.name !== "format" && byHand.add(target.name));
    const sets = setsOf(target);
    for (const field of [...form.elements].filter(({ name }) => governed.has(name) && !byHand.has(name))) {
      if (field.name in sets) put(field, sets[field.name]);
      else restore(field);
    }
  });
}

/** Shows the choice of format only where the preset leaves one. */
export function offerFormats({ format, _preset: preset }) {
  const open = JSON.parse(format.dataset.open)[preset.value] ?? [];
  format.closest(".fields").hidden = !open.length;
  for (const option of format.options) option.hidden = option.disabled = open.length > 0 && !open.includes(option.value);
}
