// Solved problems. The browser holds each one only until an account has taken it.
import { post } from "./api.js";
import { keep, recall } from "./storage.js";

const AT_A_TIME = 1000;
// Read afresh each time, since another tab may have added to it.
const held = () => recall("solved") ?? [];
const known = new Set(held());

export const isSolvedHere = (id) => known.has(id);

export function solve(id) {
  known.add(id);
  keep("solved", [...new Set([...held(), id])]);
  return bringOver();
}

export async function bringOver() {
  if (!("player" in document.body.dataset)) return;
  for (const all = [...known]; all.length; ) {
    const problems = all.splice(0, AT_A_TIME);
    if (!(await post("/me/solved", { problems }).catch(() => null))) return;
    keep("solved", held().filter((id) => !problems.includes(id)));
  }
}

export function markSolved() {
  for (const tag of document.querySelectorAll("[data-problem] .solved[hidden]")) {
    tag.hidden = !known.has(tag.closest("[data-problem]").dataset.problem);
  }
}
