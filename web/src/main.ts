/** Starts the page, and keeps it in step with its address. */

import moduleUrl from "../wasm/grundy_web_bg.wasm?url";
import { type Address, fresh, type Go, isNewer, readAddress, writeAddress } from "./address.ts";
import { Box } from "./box.ts";
import type { Reading } from "./core.ts";
import { byId, shortened } from "./dom.ts";
import { attempt, Engine, type Engines, LASTING, Latest } from "./engine.ts";
import { showGallery } from "./gallery.ts";
import { JobBar } from "./job.ts";
import { PlayView } from "./play.ts";
import { SequenceView } from "./sequence.ts";
import { offerThemes } from "./theme.ts";
import { warmUp } from "./warm.ts";

const NEWER = "this link was made by a newer version of the page, and some of it may be left out";

class Page {
  private address = readAddress(location.hash);
  private reading: { text: string; read: Reading } | undefined;
  private readonly latest = new Latest();
  private readonly box: Box;
  private readonly play: PlayView;
  private readonly sequence: SequenceView;

  constructor(private readonly engines: Engines) {
    this.box = new Box(engines.quick, (game, read) => this.enter(game, read));
    this.play = new PlayView(engines, this.go);
    this.sequence = new SequenceView(engines.deep, this.go);
    byId("to-play").addEventListener("click", () => this.go({ view: "play" }, "push"));
    byId("to-sequence").addEventListener("click", () => this.go({ view: "sequence" }, "push"));
    addEventListener("hashchange", () => this.restore());
    this.restore();
    const catalog = engines.quick.ask(LASTING, "Listing the games", "catalog");
    showGallery(catalog, (game) => this.enter(game));
    warmUp(engines.quick, catalog);
  }

  private readonly go: Go = (change, how = "replace") => {
    this.address = { ...this.address, ...change };
    const hash = writeAddress(this.address);
    history[how === "push" && hash !== location.hash ? "pushState" : "replaceState"](null, "", hash);
    this.show();
  };

  private enter(game: string, read?: Reading): void {
    this.reading = read && { text: game, read };
    this.box.set(game);
    // A game with no sequence is there to be played.
    const view = read?.rules.some((rule) => rule.coordinates > 0) ? this.address.view : "play";
    this.go({ ...fresh(game), view, to: view === "sequence" ? this.address.to : "" }, "push");
  }

  private restore(): void {
    this.address = readAddress(location.hash);
    this.box.set(this.address.game);
    this.show();
  }

  private show(): void {
    const signal = this.latest.next();
    const { game } = this.address;
    const task = async (): Promise<void> => {
      if (this.reading?.text !== game) {
        this.reading = { text: game, read: await this.engines.quick.ask(signal, "Reading the game", "read", game) };
      }
      const { read } = this.reading;
      const view = read.isPosition ? this.address.view : "sequence";
      this.box.note(isNewer(location.hash) ? [NEWER, ...read.notes] : read.notes);
      this.open(view, read);
      document.title = `${shortened(game, 60)} · grundy`;
    };
    attempt(task, ({ fault }) => {
      this.box.refuse(fault);
      this.open();
    });
  }

  private open(view?: Address["view"], read?: Reading): void {
    for (const name of ["play", "sequence"]) {
      byId(name).hidden = name !== view;
      byId(`to-${name}`).setAttribute("aria-current", String(name === view));
    }
    byId<HTMLButtonElement>("to-play").disabled = !read?.isPosition;
    byId<HTMLButtonElement>("to-sequence").disabled = !read;
    if (view === "play") this.play.show(this.address);
    else this.play.leave();
    if (view === "sequence" && read) this.sequence.show(this.address, read.rules);
    else this.sequence.leave();
  }
}

async function start(): Promise<void> {
  offerThemes();
  // Not compiled as it streams, since some hosts send the wrong media type.
  const response = await fetch(moduleUrl);
  if (!response.ok) throw new Error(`its solver is missing from the server (${response.status})`);
  const module = await WebAssembly.compile(await response.arrayBuffer());
  byId("starting").remove();
  new Page({ quick: new Engine(module, new JobBar()), deep: new Engine(module, new JobBar()) });
}

start().catch((error: Error) => {
  const reason = error instanceof WebAssembly.CompileError ? "this browser is too old" : error.message;
  byId("starting").textContent = `The page cannot start: ${reason}.`;
});
