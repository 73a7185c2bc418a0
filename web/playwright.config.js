import { launchOptions } from "./tests/host.js";

export default {
  testDir: "tests",
  outputDir: "../target/playwright",
  reporter: "list",
  forbidOnly: true,
  // Long jobs are cancelled in the middle, so the tests must not starve each other.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { launchOptions, actionTimeout: 20_000, viewport: { width: 1200, height: 800 } },
};
