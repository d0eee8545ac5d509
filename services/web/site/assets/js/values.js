// A form's fields as the JSON that the API takes.
//
// `a.b` nests, `a[]` collects a list, and `_a` is not sent. An empty field is left out, or is null
// with data-nullable. data-json, data-lines, data-numbers, data-duration and data-from-hash say
// how to read one.

function valueOf(field) {
  const { type, value, dataset } = field;
  if (type === "checkbox" && !field.name.endsWith("[]")) return field.checked;
  if ((type === "checkbox" || type === "radio") && !field.checked) return undefined;
  if ("fromHash" in dataset) return location.hash.slice(1);
  if ("lines" in dataset) return value.split("\n").map((line) => line.trim()).filter(Boolean);
  if ("numbers" in dataset) return value.split(/[\s,;]+/).filter(Boolean).map(Number);
  if (value === "") return "nullable" in dataset ? null : undefined;
  if ("json" in dataset) return JSON.parse(value);
  if ("duration" in dataset) return value * field.closest(".duration").querySelector("select").value;
  if (type === "number") return Number(value);
  return type === "datetime-local" ? new Date(value).toISOString() : value;
}

export function valuesOf(form) {
  const body = {};
  for (const field of form.querySelectorAll("[name]:enabled:not([name^=_])")) {
    const value = valueOf(field);
    const [name, ...inner] = field.name.replace("[]", "").split(".");
    let [holder, key] = [body, name];
    for (const next of inner) [holder, key] = [(holder[key] ??= isNaN(next) ? {} : []), next];
    if (field.name.endsWith("[]")) holder[key] = [...(holder[key] ?? []), ...(value === undefined ? [] : [value])];
    else if (value !== undefined) holder[key] = value;
  }
  for (const [name, list] of Object.entries(body).filter(([, value]) => Array.isArray(value))) {
    while (list.at(-1) === null) list.pop();
    // A row of fields that are all empty is no item.
    body[name] = list.filter((item) => JSON.stringify(item) !== "{}");
  }
  for (const name in body) if (JSON.stringify(body[name]) === "{}") delete body[name];
  return body;
}

/** Only what differs from the form as it was served. A field that has been emptied is null. */
export function changesOf(form) {
  const untouched = form.cloneNode(true);
  untouched.reset();
  const before = valuesOf(untouched);
  const differs = ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]);
  const emptied = Object.fromEntries(Object.keys(before).map((name) => [name, null]));
  return Object.fromEntries(Object.entries({ ...emptied, ...valuesOf(form) }).filter(differs));
}
