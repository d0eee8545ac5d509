// Telling and asking the visitor.
import { byId, html } from "./dom.js";

let fading;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (byId("toast").textContent = ""), 6000);
}

/** Gives the answer that was pressed, or "". The last is the one suggested. */
export function chosen(question, ...answers) {
  const buttons = html("form", { method: "dialog", class: "inline" }, html("button", { value: "" }, "Not now"),
    answers.map((value) => html("button", { value, class: value === answers.at(-1) ? "primary" : null }, value)));
  const dialog = html("dialog", { "aria-label": answers.at(-1) }, html("p", {}, question), buttons);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

export const confirmed = async (question, yes) => Boolean(await chosen(question, yes));

/** A handler whose refusal is shown, and not lost in the console. */
export const reporting = (action) => (event) => action(event).catch((error) => toast(error.message));

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  } catch {
    // There is no clipboard on plain HTTP, and a browser may refuse its own.
    prompt("Copy this:", text);
  }
}
