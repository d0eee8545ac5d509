/** Milliseconds, rounded down so that nobody is promised more than they have. */
export function timeLeft(time) {
  const seconds = Math.max(0, Math.floor(time / 1000));
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  if (hours) return `${days >= 2 ? `${days} days` : `${hours} h`} left`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")} left`;
}

// The server writes times in UTC. This shows them in the visitor's zone.
export function localise(root) {
  for (const time of root.querySelectorAll("time")) {
    const style = { dateStyle: "medium", timeStyle: "day" in time.dataset ? undefined : "short" };
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, style);
  }
  for (const field of root.querySelectorAll("[data-time]")) {
    const moment = new Date(field.dataset.time);
    field.defaultValue = new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
}
