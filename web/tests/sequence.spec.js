import { readFile } from "node:fs/promises";
import { enter, expect, test } from "./page.js";

test("a rule alone is plotted, with its period", async ({ page, open }) => {
  await open({ view: "sequence", to: 1800 });
  for (const [rule, told] of [
    ["kayles", "Proved Period 12 from heap 71."],
    ["lasker", "Proved Period 4, saltus 4, from heap 1."],
    ["0.F6", "Observed Period 43, saltus 32, from heap 604."],
    ["officers", "Unknown No period shows in heaps 0 to 1,800."],
  ]) {
    await enter(page, rule);
    await expect(page.locator("#period")).toContainText(told);
  }
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeDisabled();
  await open({ game: "wythoff" });
  await expect.poll(() => page.locator("#map img").evaluate((map) => map.naturalWidth)).toBeGreaterThan(0);
  await enter(page, "cram 3x3");
  await expect(page.locator("#status")).toHaveText("Your move");
  await page.getByRole("button", { name: "Sequence" }).click();
  await expect(page.locator("#sequence-trouble")).toContainText("has no table");
});

test("the plot zooms, and gives the value under the pointer", async ({ page, open }) => {
  await open({ game: "take 1..6", to: 1e6 });
  await expect(page.locator("#period")).toContainText("Period 7");
  const plot = page.getByRole("slider");
  const read = async () => (await page.locator("#readout").textContent()).replaceAll(",", "").match(/\d+/g).map(Number);
  await plot.hover();
  await expect(page.locator("#readout")).toBeVisible();
  const [heap, value] = await read();
  expect(value).toBe(heap % 7);
  expect(Math.abs(heap - 500_000)).toBeLessThan(30_000);
  await page.mouse.wheel(0, -300);
  await expect(page).toHaveURL(/zoom=3\d{5}-6\d{5}/);
  await page.getByRole("button", { name: "All", exact: true }).click();
  await expect(page.locator("#shown")).toHaveText("Heaps 0 to 1,000,000.");
  await plot.press("End");
  await plot.press("ArrowLeft");
  await plot.press("+");
  await expect(plot).toHaveAttribute("aria-valuetext", "G(999,999) = 0");
  await expect(page.locator("#shown")).toHaveText(/Heaps 500,00\d to /);
});

test("the values download as CSV", async ({ page, open }) => {
  await open({ game: "kayles 5", view: "sequence", to: 7 });
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download CSV").click()]);
  expect(download.suggestedFilename()).toBe("values-kayles.csv");
  expect(await readFile(await download.path(), "utf8")).toBe("heap,value\n0,0\n1,1\n2,2\n3,3\n4,1\n5,4\n6,3\n7,2\n");
});

test("a range that is bad or too long is refused", async ({ page, open }) => {
  await open({ game: "kayles", to: "1e9" });
  await expect(page.locator("#sequence-trouble")).toContainText("at most ten million heaps");
  await open({ game: "kayles", to: "many" });
  await expect(page.locator("#sequence-trouble")).toContainText("Expected a number");
  await open({ game: "kayles", to: "0", zoom: "90-2" });
  await expect(page.locator("#shown")).toHaveText("Heaps 0 to 0.");
});
