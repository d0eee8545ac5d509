// Tells a player of a new message while the messages are out of sight, as they are on a phone.
import { byId } from "../dom.js";
import { toast } from "../prompts.js";

// A region keeps its own attributes, so this is as the page was first drawn.
let told = byId("chat").dataset.latest;

export function tellOfMessage() {
  const latest = [...byId("chat").querySelectorAll("[data-theirs]")].at(-1);
  if (!latest || latest.dataset.theirs === told) return;
  told = latest.dataset.theirs;
  const { top, bottom } = latest.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) toast("Your opponent has written to you, under Messages.");
}
