import type { Entry } from "./core.ts";
import { attempt, type Engine, LASTING, pause } from "./engine.ts";

/** The first screen comes first. */
const WAIT_MS = 300;

/**
 * A browser compiles each function of the solver at its first call, which takes longer than a small game does. So one
 * example of each game is tried ahead of need. Both workers share the compiled code.
 */
export function warmUp(engine: Engine, catalog: Promise<Entry[]>): void {
  const task = async (): Promise<void> => {
    await pause(WAIT_MS, LASTING);
    for (const { examples } of await catalog) {
      const [example = ""] = examples;
      await engine.ask(LASTING, "Starting", "read", example);
      await engine.ask(LASTING, "Starting", "scene", example, [], false);
      await engine.ask(LASTING, "Starting", "solve", example, false);
    }
  };
  attempt(task, () => {});
}
