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
