/** The plot's zoom, and its cursor, under a pointer or the keyboard. */

import type { Address } from "./address.ts";
import type { Period } from "./core.ts";
import { byId, enable, grouped } from "./dom.ts";
import { attempt, Latest } from "./engine.ts";
import { type Frame, paint } from "./paint.ts";

const FEWEST_HEAPS = 10;
/** Browsers limit how often the address may change. */
const SETTLE_MS = 300;
const REACH_PX = 8;

export class Plot {
  private readonly element = byId("plot");
  private readonly latest = new Latest();
  /** Where each pointer that is down was last seen. */
  private readonly pointers = new Map<number, number>();
  private values: Uint32Array = new Uint32Array();
  private period: Period | undefined;
  private frame: Frame | undefined;
  /** The first heap in view, and how many there are. Fractions are kept, so that slow gestures add up. */
  private first = 0;
  private span = 0;
  private heap: number | undefined;
  private settling: number | undefined;

  constructor(private readonly onZoom: (zoom: Address["zoom"]) => void) {
    new ResizeObserver(() => this.draw()).observe(this.element);
    addEventListener("themechange", () => this.draw());
    byId("zoom-in").addEventListener("click", () => this.zoom(0.5));
    byId("zoom-out").addEventListener("click", () => this.zoom(2));
    byId("zoom-all").addEventListener("click", () => this.move(0, this.values.length));
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.element.addEventListener(
      "focus",
      () => this.element.matches(":focus-visible") && this.point(this.heap ?? this.shown()[0]),
    );
    this.element.addEventListener("dblclick", (event) => this.zoom(0.5, this.share(event.clientX)));
    this.element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    this.element.addEventListener("pointermove", (event) => this.onPointer(event));
    this.element.addEventListener("pointerdown", (event) => {
      this.element.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event.clientX);
      this.point(this.under(event));
    });
    for (const name of ["pointerup", "pointercancel"] as const) {
      this.element.addEventListener(name, (event) => this.pointers.delete(event.pointerId));
    }
  }

  set(values: Uint32Array, zoom: Address["zoom"]): void {
    this.values = values;
    this.span = 0;
    this.zoomTo(zoom);
  }

  setPeriod(period: Period): void {
    this.period = period;
    this.draw();
  }

  clear(): void {
    this.latest.next();
    clearTimeout(this.settling);
    this.values = new Uint32Array();
    this.period = this.frame = this.settling = undefined;
    const canvas = byId<HTMLCanvasElement>("canvas");
    canvas.getContext("2d")?.reset();
    this.point(undefined);
  }

  zoomTo(zoom: Address["zoom"]): void {
    const [first, last] = zoom ?? [0, this.values.length - 1];
    if (this.settling === undefined && String([first, last]) !== String(this.shown()))
      this.view(first, last - first + 1);
  }

  private shown(): [number, number] {
    const first = Math.round(this.first);
    return [first, Math.min(first + Math.round(this.span), this.values.length) - 1];
  }

  private view(first: number, span: number): void {
    this.span = Math.min(Math.max(span, FEWEST_HEAPS), this.values.length);
    this.first = Math.min(Math.max(first, 0), this.values.length - this.span);
    const [from, to] = this.shown();
    byId("shown").textContent = `Heaps ${grouped(from)} to ${grouped(to)}.`;
    enable(byId("zoom-in"), this.span > FEWEST_HEAPS);
    for (const id of ["zoom-out", "zoom-all"]) enable(byId(id), this.span < this.values.length);
    this.element.setAttribute("aria-valuemax", String(this.values.length - 1));
    if (this.heap === undefined) this.point(undefined);
    this.draw();
  }

  private move(first: number, span: number): void {
    this.view(first, span);
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      this.settling = undefined;
      this.onZoom(this.span < this.values.length ? this.shown() : null);
    }, SETTLE_MS);
  }

  /** The point at `share` of the width stays still. Unless given, it is the cursor or the middle. */
  private zoom(factor: number, share?: number): void {
    const ofCursor = ((this.heap ?? -1) + 0.5 - this.first) / this.span;
    const still = share ?? (ofCursor > 0 && ofCursor < 1 ? ofCursor : 0.5);
    const span = Math.max(this.span * factor, FEWEST_HEAPS);
    this.move(this.first + still * (this.span - span), span);
  }

  private draw(): void {
    if (this.values.length === 0 || this.element.clientWidth === 0) return;
    const signal = this.latest.next();
    const task = async (): Promise<void> => {
      this.frame = await paint(byId("canvas"), this.values, this.shown(), this.period, signal);
      this.point(this.heap);
    };
    attempt(task, () => {});
  }

  private share(clientX: number): number {
    const { left = 0, width = 1 } = this.frame ?? {};
    return Math.min(Math.max((clientX - this.element.getBoundingClientRect().x - left) / width, 0), 1);
  }

  /** The heap whose dot is nearest to the pointer, among those in about its column. */
  private under({ clientX, clientY }: MouseEvent): number | undefined {
    const { frame, values } = this;
    if (!frame) return undefined;
    const [[first, last], box] = [this.shown(), this.element.getBoundingClientRect()];
    const middle = Math.min(first + Math.floor(this.share(clientX) * (last - first + 1)), last);
    const reach = Math.floor((REACH_PX * this.span) / frame.width);
    let [best, least] = [middle, Infinity];
    for (let heap = Math.max(first, middle - reach); heap <= Math.min(last, middle + reach); heap++) {
      const distance = (box.x + frame.x(heap) - clientX) ** 2 + (box.y + frame.y(values[heap] ?? 0) - clientY) ** 2;
      if (distance < least) [best, least] = [heap, distance];
    }
    return best;
  }

  private point(heap: number | undefined): void {
    const [cursor, readout, { frame }] = [byId("cursor"), byId("readout"), this];
    const [[first, last], value] = [this.shown(), this.values[heap ?? 0] ?? 0];
    const text = `G(${grouped(heap ?? 0)}) = ${grouped(value)}`;
    this.heap = heap;
    this.element.setAttribute("aria-valuenow", String(heap ?? 0));
    this.element.setAttribute("aria-valuetext", text);
    cursor.hidden = readout.hidden = !frame || heap === undefined || heap < first || heap > last;
    if (!frame || heap === undefined) return;
    const [x, y] = [frame.x(heap), frame.y(value)];
    readout.textContent = text;
    const left = Math.min(Math.max(x - readout.offsetWidth / 2, 0), this.element.clientWidth - readout.offsetWidth);
    cursor.style.translate = `${x}px ${y}px`;
    readout.style.translate = `${left}px ${y < 50 ? y + 14 : y - 42}px`;
  }

  private onPointer(event: PointerEvent): void {
    const before = this.pointers.get(event.pointerId);
    if (before === undefined) return this.point(this.under(event));
    this.pointers.set(event.pointerId, event.clientX);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    const apart = (x: number): number => Math.max(Math.abs(x - (other ?? 0)), 30);
    if (other !== undefined) this.zoom(apart(before) / apart(event.clientX), this.share(other));
    else if (this.span === this.values.length) this.point(this.under(event));
    else this.move(this.first + ((before - event.clientX) / (this.frame?.width ?? 1)) * this.span, this.span);
  }

  private onWheel(event: WheelEvent): void {
    // With everything in view, scrolling down belongs to the page.
    if (event.deltaY >= 0 && this.span === this.values.length) return;
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
    this.zoom(Math.exp(Math.min(Math.max(pixels, -300), 300) / 300), this.share(event.clientX));
  }

  private onKey(event: KeyboardEvent): void {
    const page = Math.ceil(this.span / 10);
    const steps: Record<string, number> = {
      ...{ ArrowLeft: -1, ArrowDown: -1, PageDown: -page, Home: -Infinity },
      ...{ ArrowRight: 1, ArrowUp: 1, PageUp: page, End: Infinity },
    };
    const [step, factor] = [steps[event.key], { "+": 0.5, "=": 0.5, "-": 2 }[event.key]];
    if (event.altKey || event.ctrlKey || event.metaKey || !(step ?? factor)) return;
    event.preventDefault();
    if (factor) return this.zoom(factor);
    const [first, last] = this.shown();
    const heap = Math.min(Math.max((this.heap ?? first) + (step ?? 0), 0), this.values.length - 1);
    this.point(heap);
    if (heap < first || heap > last) this.move(heap - this.span / 2, this.span);
  }
}
