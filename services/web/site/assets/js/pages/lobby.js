// Counts down the time left on the cards of games, by the server's clock.
import { bringOver, markSolved } from "../solved.js";
import { timeLeft } from "../times.js";

const ahead = document.querySelector("[data-now]").dataset.now - Date.now();

function show() {
  for (const label of document.querySelectorAll("[data-flag]")) {
    const text = timeLeft(label.dataset.flag - Date.now() - ahead);
    if (label.textContent !== text) label.textContent = text;
  }
  markSolved();
}

show();
setInterval(show, 1000);
// Parts of the page are replaced when they change.
new MutationObserver(show).observe(document.querySelector("main"), { childList: true, subtree: true });
bringOver();
