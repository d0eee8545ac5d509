// The two clocks, counted on from the server's time and never from this machine's date.
import { byId, fill, html } from "../dom.js";
import { COLOURS } from "../board/grid.js";
import { on } from "../stream.js";

const two = (number) => String(number).padStart(2, "0");

function written(seconds) {
  if (seconds < 10) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(Math.floor(seconds % 60))}`;
}

export function runClocks(serverTime, currentGame) {
  // Date goes on while a laptop sleeps, which performance.now() may not.
  const served = performance.timeOrigin + (performance.getEntriesByType("navigation")[0]?.responseStart ?? 0);
  let ahead = serverTime - served;
  // By its beginning, the end of each outage: null while it lasts. No clock pays for them.
  const outages = new Map(currentGame().outages);
  on("outages", (latest) => {
    for (const [began, ended] of outages) if (ended === null) outages.delete(began);
    for (const [began, ended] of latest) outages.set(began, ended);
  });

  function charged(since, now) {
    const overlap = ([began, ended]) => Math.max(0, Math.min(ended ?? now, now) - Math.max(began, since));
    return Math.max(0, [...outages].reduce((time, outage) => time - overlap(outage), now - since));
  }

  function tick() {
    const { clock, position, status, ply, first_move_within: limit } = currentGame();
    const since = status === "playing" && clock.running_since && Date.parse(clock.running_since);
    const start = status === "playing" && clock.starts_at ? Date.parse(clock.starts_at) : 0;
    // A clock was started in the past, unless it waits for the countdown.
    if (since > start) ahead = Math.max(ahead, since - Date.now());
    const now = Date.now() + ahead;
    for (const colour of COLOURS) {
      const isRunning = Boolean(since) && now >= since && colour === position.to_move;
      const left = Math.max(0, clock[colour] - (isRunning ? charged(since, now) / 1000 : 0));
      const hold = status === "playing" && clock.held_by.find((by) => by === "director" || by === colour);
      const toStart = isRunning && ply < 2 && limit < clock.initial && limit && Math.max(0, limit - clock.initial + left);
      let note = toStart ? `move within ${written(toStart)}` : "";
      if (isRunning && [...outages.values()].includes(null)) note = "stopped: outage";
      if (now < start) note = `starts in ${Math.ceil((start - now) / 1000)} s`;
      if (hold) note = hold === "director" ? "stopped" : "vacation";
      const face = byId(`seat-${colour}`).querySelector(".clock");
      if (face.textContent !== written(left) + note) fill(face, written(left), note && html("small", {}, note));
      face.hidden = false;
      face.classList.toggle("running", isRunning);
      face.classList.toggle("low", left < clock.initial / 10);
    }
  }
  tick();
  setInterval(tick, 100);
}
