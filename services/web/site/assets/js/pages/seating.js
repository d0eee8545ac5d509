// Editing a proposed round: says who has no seat, and asks before a round starts without them.
import { byId } from "../dom.js";
import { refresh } from "../live.js";
import { toast } from "../prompts.js";

const folded = (name) => name.normalize("NFKC").trim().toLowerCase();

function showUnseated(form) {
  const seated = new Set([...form.querySelectorAll(".seating input")].map((seat) => folded(seat.value)));
  const unseated = [...byId("field").options].map((option) => option.value).filter((name) => !seated.has(folded(name)));
  const warning = unseated.length ? `Unseated, so with no game and no point: ${unseated.join(", ")}.` : "";
  Object.assign(byId("unseated"), { textContent: warning, hidden: !warning });
  form.querySelector("[data-with]").dataset.confirm = warning;
}

const onSeating = (type, act) => document.addEventListener(type, (event) => event.target.closest?.("#seating form") && act(event));

onSeating("input", ({ target }) => showUnseated(target.form));
// The fields are reset only after the event.
onSeating("reset", ({ target }) => target.ariaBusy || setTimeout(() => (showUnseated(target), refresh(target))));
onSeating("refused", ({ target, detail }) => {
  if (detail.status !== 409) return;
  const isEdited = "edited" in target.dataset;
  toast(`${detail.message}${isEdited ? " Save your changes, or undo them to see the new pairings." : ""}`);
  if (!isEdited) refresh(target);
});
