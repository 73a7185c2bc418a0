import { anyMove, enter, expect, move, spot, test } from "./page.js";

const status = (page) => page.locator("#status");
const position = (page) => page.locator("#position");

test("the first screen is a game of Nim, which can be won", async ({ page, open }) => {
  await open();
  await expect(spot(page, "heap 3, stone 5 of 5")).toBeInViewport();
  await page.getByRole("switch", { name: "Show who is winning" }).check();
  await expect(page.locator("#verdict p")).toHaveText([
    "You win with best play.",
    "An N-position, of value 2.",
    "1 winning move:",
  ]);
  await expect(spot(page, "in a winning move")).toHaveAccessibleName("heap 1, stone 2 of 3, in a winning move");
  while ((await status(page).textContent()) === "Your move") {
    await anyMove(page, ":has(.star)");
    await expect(status(page)).toHaveText(/Your move|win/);
  }
  await expect(status(page)).toHaveText("You win.");
  await expect(position(page)).toHaveText("nim 0 0 0");
  await expect(page.locator("#review")).toHaveText("The computer never had a winning move.");
});

test("the computer punishes a slip, and the review leads back to it", async ({ page, open }) => {
  await open({ game: "nim 1 2" });
  await move(page, "heap 1, stone 1");
  await expect(status(page)).toHaveText("The computer wins.");
  await expect(page.locator("#review")).toContainText("You could still have won at move 1: take 1 from 2, leaving 1.");
  await page.getByRole("button", { name: "Go back there" }).click();
  await expect(position(page)).toHaveText("nim 1 2");
});

test("two friends play Kayles to the end", async ({ page, open }) => {
  await open({ game: "kayles row 1111111", opponent: "friend" });
  await move(page, "pin 3,", "pin 4,");
  await expect(status(page)).toHaveText("Player 2 to move");
  await move(page, "pin 6,", "Knock down pin 6");
  await move(page, "pin 1,", "pin 1,");
  await expect(position(page)).toHaveText("kayles row 0100101");
  for (const pin of [2, 5, 7]) await move(page, `pin ${pin},`);
  await expect(status(page)).toHaveText("Player 2 wins.");
});

test("pins fall where they were clicked, in Kayles as heaps", async ({ page, open }) => {
  await open({ game: "kayles 8", opponent: "friend" });
  await move(page, "pin 6 of 8", "pin 7 of 8");
  await move(page, "pin 1 of 5", "pin 1 of 5");
  await page.reload();
  await expect(position(page)).toHaveText("kayles 4 1");
  const pins = await page.locator(".stones .spot").evaluateAll((spots) => spots.map((pin) => +pin.matches(".pin")));
  expect(pins.join("")).toBe("01111001");
});

test("the computer wins Cram when it should", async ({ page, open }) => {
  await open({ game: "cram 4x4" });
  await spot(page, "row 1, column 1").click();
  // Cells that are apart make no move, and the choice starts again.
  await spot(page, "row 3, column 3").click();
  await expect(page.locator(".spot.next")).toHaveCount(4);
  await move(page, "row 3, column 4");
  await expect(page.locator("#moves li").first()).toHaveText("You covered (3,3) and (3,4).");
  await expect(status(page)).toHaveText("Your move");
  while ((await status(page).textContent()) === "Your move") {
    await anyMove(page);
    await expect(status(page)).toHaveText(/Your move|win/);
  }
  await expect(status(page)).toHaveText("The computer wins.");
  await expect(page.locator(".spot.playable")).toHaveCount(0);
});

test("every example in the gallery can be played by clicking", async ({ page, open }) => {
  test.slow();
  await open({ opponent: "friend", hints: 1 });
  await expect(page.locator("#games a").first()).toBeVisible();
  const examples = await page.locator("#games a").all();
  expect(examples.length).toBeGreaterThan(40);
  for (const example of examples) {
    await example.click();
    await expect(position(page)).toHaveText(await example.textContent());
    await expect(page.locator("#verdict")).toContainText(/best play/i);
    await anyMove(page);
    await expect(page.locator("#moves li")).toHaveText([/^Player 1 /]);
  }
});

test("a sum is played part by part", async ({ page, open }) => {
  await open({
    game: "chomp 2x3 + ruler HH + arc-kayles path 3 + node-kayles path 2 + grundys-game 3",
    opponent: "friend",
  });
  const [chomp, coins] = await Promise.all([0, 1].map((part) => page.locator(".board").nth(part).boundingBox()));
  expect(coins.y).toBe(chomp.y);
  await spot(page, "coin 2").click();
  await spot(page, "row 1, column 2").hover();
  await expect(page.locator(".chocolate.shaded")).toHaveCount(4);
  await move(page, "row 1, column 2");
  await move(page, "coin 1", "coin 2");
  await move(page, "edge 1-2");
  await move(page, /^vertex 1$/);
  await move(page, "gap after stone 2");
  await expect(position(page)).toHaveText(
    "chomp rows 1 1 + ruler TT + arc-kayles edges 0 + node-kayles edges none + grundys-game 2 1",
  );
});

test("misère play, who starts, and undo", async ({ page, open }) => {
  await open({ game: "nim 1 1 1", hints: 1 });
  await expect(page.locator("#verdict")).toContainText("You win with best play");
  await page.getByLabel("Loses (misère)").check();
  await expect(page.locator("#verdict")).toContainText("The computer wins with best play");
  await page.getByRole("group", { name: "Who starts" }).getByLabel("Computer").check();
  await expect(page.locator("#moves li")).toHaveText([/^The computer took/]);
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  await anyMove(page);
  await expect(status(page)).toHaveText("You win.");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.locator("#moves li")).toHaveCount(1);
  await expect(status(page)).toHaveText("Your move");
});

test("the working has the options, the mex and the binary table", async ({ page, open }) => {
  await open({ game: "kayles 4 + nim 5 3" });
  await page.getByRole("switch", { name: "Show the working" }).check();
  await expect(page.locator("#working")).toContainText("mex{0, 2, 3} = 1");
  await expect(page.locator("#working")).toContainText("1 ⊕ 5 ⊕ 3 = 7");
  await expect(page.getByRole("row", { name: "xor" }).getByRole("cell")).toHaveText(["xor", "7", "1", "1", "1"]);
  await expect(page.locator("#working")).not.toContainText("The value of kayles 3");
  await page.getByRole("button", { name: "Go one level deeper" }).click();
  await expect(page.locator("#working")).toContainText("The value of kayles 3");
});

test("a draw is called a draw", async ({ page, open }) => {
  await open({ game: "digraph edges a-b b-a at a", hints: 1 });
  await expect(page.locator("#verdict")).toContainText("Best play is a draw.");
});

test("heaps too large to draw take typed moves", async ({ page, open }) => {
  await open({ game: "nim 10^20 5" });
  await page.getByLabel("Move", { exact: true }).fill("take 9 from heap 2");
  await page.keyboard.press("Enter");
  await expect(page.locator("#move-fault")).toContainText("Only 5 remain");
  await page.getByLabel("Move", { exact: true }).fill("take 2 from heap 2");
  await page.keyboard.press("Enter");
  await expect(position(page)).toHaveText("nim 3 3");
});

test("a game is played with the keyboard alone", async ({ page, open }) => {
  await open({ opponent: "friend" });
  await enter(page, "cram 2x3");
  await expect(position(page)).toHaveText("cram 2x3");
  for (let tabs = 0; tabs < 20 && !(await page.locator(".spot:focus").count()); tabs++)
    await page.keyboard.press("Tab");
  for (const key of ["Enter", "Escape", "ArrowRight", "Enter", "ArrowDown", "Space"]) await page.keyboard.press(key);
  await expect(position(page)).toHaveText("cram board .#./.#.");
  await expect(spot(page, "row 2, column 2, covered")).toBeFocused();
  await expect(page.locator("#spoken")).toHaveText("Player 1 covered (1,2) and (2,2). Player 2 to move");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true });

  test("the first screen is playable, and nothing runs off the side", async ({ page, open }) => {
    await open();
    await expect(spot(page, "heap 3, stone 5")).toBeInViewport({ ratio: 1 });
    await spot(page, "heap 3, stone 3").tap();
    await expect(page.locator("#moves li").first()).toContainText("You took 3 from 5");
    for (const game of ["nim 10^200 60", "cram 2x20 + kayles 30", "hackenbush star 20", "moore 2 from 3 5 7"]) {
      await open({ game, hints: 1, working: 1 });
      await expect(page.locator("#steps h4").first()).toBeVisible();
      expect(await page.evaluate(() => document.documentElement.scrollWidth), game).toBe(360);
    }
  });
});
