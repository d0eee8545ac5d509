// The API's refusals name fields as a program does. This says them in a form's own words.
import { sentence } from "./dom.js";

const UNITS = [[86_400, "day"], [3600, "hour"], [60, "minute"], [1, "second"]];
const counted = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

function spelledOut(seconds) {
  const [length, unit] = UNITS.find(([length]) => seconds && seconds % length === 0) ?? UNITS.at(-1);
  return counted(seconds / length, unit);
}

/** The field that `a`, `a.b` or `a.2` came from. Failing that, the first of its list. */
function fieldOf(form, path) {
  const named = (name) => [...form.querySelectorAll("[name]:enabled:not([type=hidden])")].filter((field) => field.name === name);
  const [name, index] = path.split(".");
  return named(path)[0] ?? named(`${name}[]`)[index ?? 0] ?? named(name)[0];
}

const ownText = (node) => node?.firstChild?.textContent.trim();

function labelOf(field, path) {
  const isWholeList = field.name.endsWith("[]") && !path.includes(".");
  const legend = field.closest("fieldset")?.querySelector(":scope > legend");
  if (legend && (field.type === "radio" || isWholeList)) return ownText(legend);
  return field.getAttribute("aria-label") ?? ownText(field.closest("label")?.querySelector("span"));
}

function plainly(complaint, field) {
  const bound = (number) => (field && "duration" in field.dataset ? spelledOut(Number(number)) : number);
  const option = (value) => [...(field?.options ?? [])].find((choice) => choice.value === value)?.text;
  return complaint
    .replace(/must be greater than or equal to (\S+) and less than or equal to (\S+)/, (_, least, most) => `must be from ${bound(least)} to ${bound(most)}`)
    .replace(/missing data for required field|field may not be null/, "this cannot be empty")
    .replace(/longer than maximum length (\d+)/, (_, most) => `at most ${most} ${field?.matches("[data-lines], [name$='[]']") ? "entries" : "characters"}`)
    .replace("not a valid integer", "must be a whole number")
    .replace(/\w+(-\w+)+/g, (value) => option(value) ?? value);
}

function quotedLabel(form, path) {
  const field = fieldOf(form, path);
  const label = field && labelOf(field, path);
  return label && `“${label}”`;
}

/** With the form's label for each name that stands in backquotes. */
export const withLabels = (form, text) => text.replace(/`(\w+)`/g, (_, name) => quotedLabel(form, name) ?? name);

/** Gives the message, and the fields that it complains of. */
export function inOwnWords(form, refusal) {
  const fields = [];
  const quoted = (path) => quotedLabel(form, path);
  const clauses = refusal.error?.detail?.split("; ").map((clause) => {
    const [, path, complaint] = clause.match(/^([a-z_]+(?:\.\w+)*): (.*)$/s) ?? [];
    const field = path && fieldOf(form, path);
    const text = plainly(withLabels(form, complaint ?? clause), field).replace(/\b[a-z]+(_[a-z]+)+\b/g, (name) => quoted(name) ?? name);
    if (field) fields.push(field);
    return path ? `${quoted(path) ?? path.replace(/[_.]/g, " ")}: ${text}` : text;
  });
  return { message: clauses ? clauses.map(sentence).join(" ") : refusal.message, fields };
}
