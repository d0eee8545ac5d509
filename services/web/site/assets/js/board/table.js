// The board and its panel, shared by games, the tutorial, problems and analysis.
import { byId, capital, fill, html } from "../dom.js";
import { confirmed } from "../prompts.js";
import { Composer } from "./composer.js";
import { BLANK, dragged, tapped, withStone } from "./draft.js";
import { listen } from "./gestures.js";
import { COLOURS, letterAt } from "./grid.js";
import { actionsOf, isChoosingRacks, parse, stakeOf } from "./moves.js";
import { idleQuestion } from "./narration.js";
import { showGroups, showRacks, showUnseen, unseenIn } from "./supply.js";
import { BoardView } from "./view.js";

const ACTIONS = { keep: "Keep the racks", swap: "Swap the racks", pass: "Pass", exchange: "Exchange" };

export class Table {
  /** If set, it takes the taps on cells, and no move is being made. */
  onCell = null;

  constructor(size, lexicon, onPlay) {
    this.lexicon = lexicon;
    this.view = new BoardView(document.querySelector(".viewport .board"), size);
    this.composer = new Composer(lexicon, () => this.#draw(), onPlay);
    const change = (how, what) => this.composer.change(how(this.scene.position, this.composer.draft, what));
    this.take = (letter) => change(withStone, letter);
    listen(this.view.element, size, {
      isActive: () => this.onCell || this.composer.move,
      isInPath: (cell) => this.composer.move?.path.includes(cell),
      tap: (cell) => (this.onCell ? this.onCell(cell) : change(tapped, cell)),
      drag: (cell) => this.onCell || change(dragged, cell),
      cursor: (cell) => this.#announce(cell),
    });
    document.addEventListener("keydown", (event) => this.#onKey(event));
    byId("zoom")?.addEventListener("click", () => this.#zoom());
  }

  /**
   * A scene has a `position`, and may have: `last` (a move), `chain` and `atari` (colours), `hinted`
   * (cells), `advice` (a move to draw), `viewer` (a colour), `canMove`, `waits`, `isOver`, `draftKey`.
   */
  show(scene) {
    this.scene = scene;
    const { position, canMove, waits, isOver } = scene;
    const canPlace = canMove && !isChoosingRacks(position);
    byId("composer").hidden = !(canPlace || waits);
    byId("table").classList.toggle("can-move", Boolean(canPlace || this.onCell));
    for (const colour of COLOURS) byId(`seat-${colour}`).classList.toggle("to-move", !isOver && position.to_move === colour);
    showUnseen(position, this.lexicon.stones);
    const inBag = unseenIn(position, this.lexicon.stones).length;
    const actions = canMove ? actionsOf(position, inBag) : [];
    fill(byId("actions"), actions.map((action) => html("button", { onclick: () => this.#act(action, inBag) }, ACTIONS[action])));
    this.composer.open(canPlace ? scene : null);
  }

  /** `tone` is `good`, `alarm`, `over` or nothing. */
  say([heading, text, tone]) {
    const status = byId("status");
    if (status.textContent !== heading + (text ?? "")) fill(status, html("strong", {}, heading), text && html("p", {}, text));
    if (tone) status.dataset.tone = tone;
    else delete status.dataset.tone;
  }

  async #act(action, inBag) {
    const { position } = this.scene;
    if (!isChoosingRacks(position)) {
      const stake = stakeOf(position, action, inBag);
      const yes = ACTIONS[action] + (stake === "loses" || stake === "lets win" ? " anyway" : "");
      if (!(await confirmed(idleQuestion(position, action, stake), yes))) return;
    }
    await this.composer.onPlay(action).catch((refusal) => this.say(["That did not work", refusal.message, "alarm"]));
  }

  #draw() {
    const { scene } = this;
    const { move, draft } = this.composer;
    const fits = draft.place === null ? move?.places?.next : [];
    const marks = { ...scene, fits, draft: move?.path.length ? move : scene.advice && parse(scene.advice) };
    const shown = this.view.draw(marks);
    showGroups(shown, (cells) => this.view.draw({ ...marks, hinted: cells ?? scene.hinted }));
    const hadFocus = byId("supply").contains(document.activeElement);
    showRacks(scene.position, scene.viewer, move?.used ?? [], move && this.take);
    if (hadFocus) byId("supply").querySelector("button:enabled")?.focus({ preventScroll: true });
  }

  #announce(cell) {
    const { position } = this.scene;
    const colour = COLOURS.find((colour) => position[colour][cell]);
    this.view.moveCursor(cell);
    byId("cursor").textContent = `${cell}: ${colour ? `${capital(colour)} ${letterAt(position, cell)}` : "empty"}`;
  }

  #zoom() {
    const viewport = this.view.element.parentNode;
    byId("zoom").ariaPressed = viewport.parentNode.classList.toggle("zoomed");
    const subject = viewport.querySelector(".stone.draft, .stone.last") ?? this.view.element;
    const [from, to] = [viewport, subject].map((element) => element.getBoundingClientRect());
    viewport.scrollBy((to.left + to.right - from.left - from.right) / 2, (to.top + to.bottom - from.top - from.bottom) / 2);
  }

  /** Typing works wherever the focus is, unless it is in another field. */
  #onKey(event) {
    const { composer } = this;
    const { key, target } = event;
    const isInWord = target === byId("word");
    const isElsewhere = !isInWord && target.closest("input:not([type=range]), textarea, select, dialog");
    if (!composer.move || isElsewhere || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const isOnBoard = target === this.view.element;
    if (/^[\p{L}\p{N}]$/u.test(key) && !isInWord) {
      if (!isOnBoard) return byId("word").focus();
      composer.type(composer.draft.text + key);
    } else if (key === "Escape") composer.change(BLANK);
    else if (key === "Backspace" && !(isInWord && composer.draft.text)) composer.undo();
    else if (key === "Enter" && (isOnBoard || target === document.body)) composer.submit();
    else if ((key === "ArrowDown" || key === "ArrowUp") && composer.move.places) composer.nextPlace(key === "ArrowUp" ? -1 : 1);
    else return;
    event.preventDefault();
  }
}
