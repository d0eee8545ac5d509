// Gives a form its values again after Back. Browsers do that only for fields that are enabled when
// the page loads, which leaves out those that appear with a choice.
export function keepForBack(form) {
  const key = `wyps/form${location.pathname}${location.search}`;
  const fields = [...form.querySelectorAll("input, select, textarea")];
  const names = fields.map((field) => field.name).join();
  form.autocomplete = "off";
  addEventListener("pagehide", () => {
    sessionStorage.setItem(key, JSON.stringify({ names, values: fields.map((field) => [field.value, field.checked]) }));
  });
  if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return;
  try {
    const kept = JSON.parse(sessionStorage.getItem(key));
    if (kept?.names !== names) return;
    fields.forEach((field, index) => {
      const [value, checked] = kept.values[index];
      if (["checkbox", "radio"].includes(field.type)) field.checked = checked;
      else if (field.type !== "hidden") field.value = value;
    });
  } catch {
    // A browser that refuses storage shows a fresh form.
  }
}
