/** The input box. A copy of its text lies behind it, to underline what is wrong. */

import type { Fault, Reading } from "./core.ts";
import { byId, h, onSubmit, sentence, told } from "./dom.ts";
import { attempt, type Engine, Latest, pause } from "./engine.ts";

const TYPING_PAUSE_MS = 700;
/** Longer text is not copied, since laying it out twice at each key would stall the page. */
const LONGEST_COPIED = 20_000;

export class Box {
  private readonly input = byId<HTMLTextAreaElement>("game");
  private readonly latest = new Latest();

  constructor(
    private readonly engine: Engine,
    private readonly onEnter: (text: string, read: Reading) => void,
  ) {
    // Text typed before now would have been lost to the link's game.
    this.input.disabled = byId<HTMLButtonElement>("go").disabled = false;
    onSubmit("entry", () => this.submit());
    this.input.addEventListener("input", () => this.check());
    this.input.addEventListener("scroll", () => (byId("underline").scrollTop = this.input.scrollTop));
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.submit();
    });
  }

  set(text: string): void {
    this.latest.next();
    this.input.value = text;
    this.refuse(undefined);
  }

  note(notes: string[]): void {
    const text = notes.flatMap((note) => [...sentence(`note: ${note}`), " "]);
    const shown = h("span", {}, ...text);
    if (shown.textContent !== byId("game-notes").textContent) byId("game-notes").replaceChildren(...shown.childNodes);
  }

  refuse(fault: Fault | undefined): void {
    const text = this.input.value.slice(0, LONGEST_COPIED);
    const [start, end] = fault?.span ?? [text.length, text.length];
    const mark = fault?.span && start <= text.length ? [h("mark", {}, text.slice(start, end))] : [];
    // The space keeps an empty last line.
    byId("underline").replaceChildren(text.slice(0, start), ...mark, text.slice(end), " ");
    byId("game-fault").replaceChildren(...(fault ? told(fault) : []));
    this.input.setAttribute("aria-invalid", String(fault !== undefined));
    if (fault) this.note([]);
  }

  private submit(): void {
    const [text, signal] = [this.input.value, this.latest.next()];
    attempt(
      async () => this.onEnter(text, await this.engine.ask(signal, "Reading the game", "read", text)),
      ({ fault }) => this.refuse(fault),
    );
  }

  /** While typing goes on, a fault at the very end may be only unfinished text. */
  private check(): void {
    const [text, signal] = [this.input.value, this.latest.next()];
    this.refuse(undefined);
    const task = async (): Promise<void> => {
      await pause(TYPING_PAUSE_MS, signal);
      await this.engine.ask(signal, "Reading the game", "read", text);
    };
    attempt(task, ({ fault }) => fault.span && fault.span[1] < text.trimEnd().length && this.refuse(fault));
  }
}
