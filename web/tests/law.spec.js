import { enter, expect, test } from "./page.js";

// A guess may take its whole half minute on a slow machine.
const PATIENT = { timeout: 45_000 };
test.describe.configure({ timeout: 120_000 });

async function guess(page, asked) {
  await page.getByLabel("of the", { exact: true }).selectOption(asked);
  await page.getByRole("button", { name: "Guess the law" }).click();
}

test("a law is guessed, and is only observed", async ({ page, open }) => {
  await open({ game: "take 1..n/3" });
  await guess(page, "values");
  await expect(page.locator("#law .formula")).toHaveText("G(n) = n/3 if n%3==0 else G(2*n/3)", PATIENT);
  await expect(page.locator("#law .badge")).toHaveText("Observed");
  await expect(page.locator("#law")).toContainText("It is not proved");
  await enter(page, "take 1..3");
  await expect(page.locator("#law")).toBeEmpty();
  await guess(page, "misere");
  await expect(page.locator("#law .formula")).toHaveText("P(n) = n%4==1", PATIENT);
  await expect(page.locator("#law .badge")).toHaveText("Proved");
});

test("a rule on pairs has a law too, and a board has no button", async ({ page, open }) => {
  await open({ game: "wythoff" });
  await guess(page, "losing");
  await expect(page.locator("#law")).toContainText("the golden ratio", PATIENT);
  await open({ game: "cram 3x3", view: "sequence" });
  await expect(page.locator("#sequence-trouble")).toContainText("has no table");
  await expect(page.locator("#guess")).toBeHidden();
});

test("without a law, the values are shown in other ways", async ({ page, open }) => {
  await open({ game: "take squares" });
  await guess(page, "values");
  await expect(page.locator("#law")).toContainText("No law found.", PATIENT);
  await expect(page.getByRole("table", { name: "Heaps by value" })).toContainText("0 2 5 7 10 12");
});
