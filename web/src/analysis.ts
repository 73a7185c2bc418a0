/** What the two switches show: who is winning, and the working. */

import type { Address } from "./address.ts";
import type { Board } from "./board.ts";
import type { Answer, Named, Scene } from "./core.ts";
import { button, byId, capital, type Child, h, shortened } from "./dom.ts";
import { attempt, type Engine, Latest } from "./engine.ts";
import { does, playerOf } from "./players.ts";
import { trouble } from "./trouble.ts";

const MOST_LISTED = 8;

export interface Turn {
  address: Address;
  scene: Scene;
  boards: Board[];
  play: (name: string) => void;
}

/** One switch's panel. It works only while it is on, and starts again only when the turn changes. */
export class Panel {
  private readonly latest = new Latest();
  private turn: Turn | undefined;
  private height = 0;

  constructor(
    private readonly element: HTMLElement,
    private readonly fill: (turn: Turn, signal: AbortSignal) => Promise<Child[]>,
  ) {
    // To measure it only when needed would force a layout at each move.
    new ResizeObserver(() => (this.height = element.offsetHeight)).observe(element);
  }

  /** Without a turn it waits, and keeps its height so that the page does not jump. */
  show(turn: Turn | undefined, waiting = ""): void {
    if (turn && turn === this.turn) return;
    this.turn = turn;
    const signal = this.latest.next();
    this.element.style.minHeight = `${this.height}px`;
    this.element.replaceChildren(h("p", { class: "small" }, waiting));
    if (!turn) return;
    const set = (children: Child[]): void => {
      this.element.replaceChildren(...children);
      this.element.style.minHeight = "";
    };
    const retry = (): void => {
      this.turn = undefined;
      this.show(turn);
    };
    attempt(
      async () => set(await this.fill(turn, signal)),
      (refusal) => set([h("div", { class: "trouble" }, ...trouble(refusal, retry))]),
    );
  }
}

function verdict({ address, scene, boards, play }: Turn, answer: Answer): Child[] {
  const played = address.moves.length;
  const winner = playerOf(address, answer.outcome === "N" ? played : played + 1);
  const headline = answer.outcome === "D" ? "Best play is a draw." : `${does(address, winner, "win")} with best play.`;
  const kind = { N: "An N-position", P: "A P-position", D: "Play need never end" }[answer.outcome];
  const value = answer.value === null ? "" : `, of value ${shortened(answer.value, 40)}`;
  const offer = (move: Named, isWinning: boolean): HTMLElement => {
    const made = button(capital(shortened(move.words, 120)), () => play(move.name));
    if (isWinning) made.prepend(h("span", { class: "star", "aria-hidden": "true" }));
    for (const [name, listed] of [
      ["pointerenter", move.name],
      ["focus", move.name],
      ["pointerleave"],
      ["blur"],
    ] as const) {
      made.addEventListener(name, () => boards.forEach((board) => board.preview(listed)));
    }
    return h("li", {}, made);
  };
  const { winning, drawing, mayBeMore } = answer;
  const count = `${winning.length} winning move${winning.length === 1 ? "" : "s"}`;
  const opening = scene.over
    ? "No move is left."
    : drawing
      ? "This keeps the draw:"
      : winning.length === 0
        ? "Every move loses."
        : `${mayBeMore ? "At least " : ""}${count}${winning.length > MOST_LISTED ? `, of which the first ${MOST_LISTED}` : ""}:`;
  const offers = [
    ...winning.slice(0, MOST_LISTED).map((move) => offer(move, true)),
    ...(drawing ? [offer(drawing, false)] : []),
  ];
  return [
    h("p", {}, h("strong", {}, scene.over ? `${does(address, winner, "win")}.` : headline)),
    h("p", { class: "small" }, `${kind}${value}.`),
    h("p", { class: "small" }, opening),
    ...(offers.length > 0 ? [h("ul", {}, ...offers)] : []),
  ];
}

export function verdictPanel(engine: Engine): Panel {
  return new Panel(byId("verdict"), async (turn, signal) => {
    const answer = await engine.ask(signal, "Finding who wins", "solve", turn.scene.position, turn.address.misere);
    const winning = new Set(answer.winning.map((move) => move.name));
    turn.boards.forEach((board, part) => board.mark(winning, answer.values[part]));
    return verdict(turn, answer);
  });
}

async function working(engine: Engine, turn: Turn, signal: AbortSignal, depth: number): Promise<HTMLElement> {
  const steps = h("div", { class: "steps", tabindex: -1 });
  const [{ position }, { misere }] = [turn.scene, turn.address];
  // The page's only markup from a string. The core escapes all text in it.
  steps.innerHTML = await engine.ask(signal, "Writing out the working", "explain", position, misere, depth);
  steps.querySelectorAll("th:empty").forEach((head) => head.replaceWith(h("td")));
  for (const table of steps.querySelectorAll("table")) {
    const scroller = h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Table" });
    table.replaceWith(scroller);
    scroller.append(table);
  }
  const offer = h("p");
  const deepen = (): void => {
    const task = async (): Promise<void> => {
      const deeper = await working(engine, turn, signal, depth + 1);
      steps.replaceWith(deeper);
      deeper.focus({ preventScroll: true });
    };
    attempt(task, (refusal) => offer.replaceChildren(...trouble(refusal, deepen)));
  };
  offer.append(button("Go one level deeper", deepen));
  [...steps.querySelectorAll("p")].find((remark) => remark.textContent.includes("A greater depth"))?.after(offer);
  return steps;
}

export function workingPanel(engine: Engine): Panel {
  return new Panel(byId("steps"), async (turn, signal) => [await working(engine, turn, signal, 1)]);
}
