// The page on the wall: it counts the round's time, and turns the pages of lists that do not fit.
import { byId, pageData } from "../dom.js";
import { confirmed } from "../prompts.js";
import { keep, recall } from "../storage.js";

const SECONDS_FOR_A_PAGE = 8;
const ahead = pageData().now - Date.now();
// A room begins some time after its round is paired, and in a league perhaps weeks after.
let restarted = recall("round-time");

function written(time) {
  const seconds = Math.floor(time / 1000);
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  return hours >= 48 ? `${Math.floor(hours / 24)} days` : `${hours ? `${hours}:` : ""}${two(seconds / 60)}:${two(seconds)}`;
}

function showTime() {
  const timer = byId("round-time");
  if (!timer) return;
  const since = Math.max(timer.dataset.since, restarted?.round === timer.dataset.round ? restarted.at : 0);
  const gone = Math.max(0, Date.now() + ahead - since);
  const left = timer.dataset.length - gone;
  timer.textContent = !timer.dataset.length ? `${written(gone)} played` : left < 0 ? `${written(-left)} over` : `${written(left)} left`;
  timer.classList.toggle("overdue", left < 0);
}

/** By the time alone, so that a list which has just been replaced carries on where it was. */
function turnPages() {
  for (const sheet of document.querySelectorAll(".projector .sheet")) {
    const step = Math.max(1, sheet.clientHeight - 2 * sheet.querySelector("tr:last-child").offsetHeight);
    const pages = 1 + Math.ceil((sheet.scrollHeight - sheet.clientHeight) / step);
    if (sheet !== document.activeElement) sheet.scrollTop = step * (Math.floor(Date.now() / 1000 / SECONDS_FOR_A_PAGE) % pages);
  }
}

const tick = () => (showTime(), turnPages());
byId("room").onclick = async ({ target }) => {
  const round = byId("round-time")?.dataset.round;
  if (target.id !== "time-afresh" || !(await confirmed("Count this round's time from now, on this screen?", "Start it now"))) return;
  keep("round-time", (restarted = { round, at: Date.now() + ahead }));
  tick();
};
new MutationObserver(tick).observe(byId("room"), { childList: true });
setInterval(tick, 500);
tick();
navigator.wakeLock?.request().catch(() => {});
