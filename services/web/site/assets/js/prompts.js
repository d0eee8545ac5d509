// Telling and asking the visitor.
import { byId, html } from "./dom.js";

let fading;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (byId("toast").textContent = ""), 6000);
}

export function confirmed(question, yes) {
  const buttons = html("form", { method: "dialog", class: "inline" },
    html("button", {}, "Not now"), html("button", { value: "yes", class: "primary" }, yes));
  const dialog = html("dialog", { "aria-label": yes }, html("p", {}, question), buttons);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

/** A handler whose refusal is shown, and not lost in the console. */
export const reporting = (action) => (event) => action(event).catch((error) => toast(error.message));

export async function copy(text) {
  // There is no clipboard on plain HTTP, except on this very machine.
  if (!navigator.clipboard) return prompt("Copy this:", text);
  await navigator.clipboard.writeText(text);
  toast("Copied.");
}
