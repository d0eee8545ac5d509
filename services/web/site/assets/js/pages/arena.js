// Counts down an arena's time in each [data-ends], and then says its `data-then`.
// A field with [data-started] holds the whole seconds since then.
import { timeLeft } from "../times.js";

const ahead = document.querySelector("meta[name=now]").content - Date.now();

function tick() {
  for (const timer of document.querySelectorAll("[data-ends]")) {
    const left = timer.dataset.ends - Date.now() - ahead;
    const hours = Math.floor(left / 3_600_000);
    const text = left <= 0 ? timer.dataset.then : hours ? `${hours} h ${Math.floor(left / 60_000) % 60} min left` : timeLeft(left);
    if (timer.textContent !== text) timer.textContent = text;
  }
  for (const field of document.querySelectorAll("[data-started]")) {
    field.value = Math.max(1, Math.floor((Date.now() + ahead - field.dataset.started) / 1000));
  }
}

document.addEventListener("refreshed", tick);
setInterval(tick, 250);
tick();
