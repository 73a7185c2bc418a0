/** Runs the core off the page's thread, one question at a time. */

import init, { Core } from "../wasm/grundy_web.js";
import type { Answers, Fault, Request, Response } from "./core.ts";

const PROGRESS_EVERY_MS = 100;

type Method = (...args: unknown[]) => string | Uint8Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;

let core: Promise<Core>;
let reported = 0;

function send(response: Response, transfer: Transferable[] = []): void {
  postMessage(response, { transfer });
}

Object.assign(globalThis, {
  reportProgress(done: number, total: number | undefined, searching: boolean): void {
    if (performance.now() - reported < PROGRESS_EVERY_MS) return;
    reported = performance.now();
    send({ progress: { done, total, searching } });
  },
});

onmessage = async ({ data }: MessageEvent<Request>) => {
  if ("module" in data) {
    core = init({ module_or_path: data.module }).then(() => Core.start());
    return;
  }
  try {
    const methods = (await core) as unknown as Record<keyof Answers, Method>;
    const answer = methods[data.method](...data.args);
    if (typeof answer === "string") send({ answer: JSON.parse(answer) });
    else send({ answer }, [answer.buffer]);
  } catch (error) {
    // The core throws its own errors as text. Anything else leaves it unfit for use.
    send(typeof error === "string" ? { fault: JSON.parse(error) as Fault } : { crash: String(error) });
  }
};
