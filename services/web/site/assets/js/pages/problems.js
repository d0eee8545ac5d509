// Marks the problems that have been solved in this browser.
import { html } from "../dom.js";
import { recall } from "../storage.js";

const solved = new Set(recall("solved"));
for (const card of document.querySelectorAll("[data-problem]")) {
  if (solved.has(card.dataset.problem)) card.prepend(html("span", { class: "tag accent" }, "✓ Solved"));
}
