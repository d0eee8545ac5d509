// Choosing a player who has another board swaps the two, so that nobody is named twice.
import { refresh } from "../live.js";
import { toast } from "../prompts.js";

document.addEventListener("change", ({ target }) => {
  const boards = [...(target.closest(".line-up")?.querySelectorAll("select") ?? [])];
  const before = (board) => board.dataset.before ?? [...board.options].find((option) => option.defaultSelected)?.value ?? "";
  const other = boards.find((board) => board !== target && board.value && board.value === target.value);
  if (other) other.value = before(target);
  for (const board of boards) board.dataset.before = board.value;
});

document.addEventListener("reset", ({ target }) => {
  for (const board of target.querySelectorAll(".line-up select")) delete board.dataset.before;
});

// The round has been paired meanwhile, or a player has left: show what can be named now.
document.addEventListener("refused", ({ target, detail }) => {
  if (detail.status !== 409 || !target.querySelector(".line-up")) return;
  toast(detail.message);
  refresh(target);
});
