import { attempt, type Engine, pause } from "./engine.ts";

/** The first screen comes first. */
const WAIT_MS = 300;

/**
 * A browser compiles each function of the solver at its first call, which takes longer than a small game does. So one
 * example of each game is tried ahead of need. Both workers share the compiled code.
 */
export function warmUp(engine: Engine): void {
  const { signal } = new AbortController();
  const task = async (): Promise<void> => {
    await pause(WAIT_MS, signal);
    for (const { examples } of await engine.ask(signal, "Starting", "catalog")) {
      const [example = ""] = examples;
      await engine.ask(signal, "Starting", "read", example);
      await engine.ask(signal, "Starting", "scene", example, [], false);
      await engine.ask(signal, "Starting", "solve", example, false);
    }
  };
  attempt(task, () => {});
}
