import { enter, expect, move, test } from "./page.js";

// These are promised for good. Add to them, and change none.
const VERSION_1 = {
  game: "v=1&game=nim+3+4+%2B+kayles+7+%2B+cram+2x2&opponent=friend&first=2&misere=1&hints=1&working=1&move=part+2:+7+to+0+5&move=part+3:+%281,1%29+%281,2%29",
  beginner: "v=1&game=nim+2+2&opponent=beginner",
  sequence: "v=1&game=nim+3+%2B+kayles+7&view=sequence&rule=2&to=1e3&zoom=60-99",
};

test("a link of version 1 restores a game", async ({ page, open }) => {
  await open(VERSION_1.game);
  await expect(page.locator("#position")).toHaveText("nim 3 4 + kayles 5 + cram board ##/..");
  await expect(page.getByLabel("Game", { exact: true })).toHaveValue("nim 3 4 + kayles 7 + cram 2x2");
  await expect(page.locator("#status")).toHaveText("Player 2 to move");
  for (const label of ["Friend", "Player 2", "Loses (misère)", "Show who is winning", "Show the working"]) {
    await expect(page.getByLabel(label)).toBeChecked();
  }
  await open(VERSION_1.beginner);
  await expect(page.getByLabel("Beginner")).toBeChecked();
});

test("a link of version 1 restores a plot", async ({ page, open }) => {
  await open(VERSION_1.sequence);
  await expect(page.locator("#sequence-heading")).toHaveText("Values of kayles");
  await expect(page.locator("#shown")).toHaveText("Heaps 60 to 99.");
  await expect(page.getByRole("slider")).toHaveAttribute("aria-valuemax", "1000");
});

test("a reload keeps the game, and Back returns to the one before", async ({ page, open }) => {
  await open();
  await page.getByLabel("Friend").check();
  await move(page, "heap 2, stone 2");
  await enter(page, "chomp 3x3 + nim 2");
  await expect(page.locator("#history")).toBeHidden();
  await move(page, "row 2, column 2");
  await page.reload();
  await expect(page.locator("#position")).toHaveText("chomp rows 3 1 1 + nim 2");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.locator("#position")).toHaveText("chomp 3x3 + nim 2");
  await page.goBack();
  await expect(page.locator("#position")).toHaveText("nim 3 1 5");
  await expect(page.getByLabel("Game", { exact: true })).toHaveValue("nim 3 4 5");
});

test("a link typed by hand works, and a damaged one keeps what it can", async ({ page, open }) => {
  await open("game=nim 3 + kayles 4&hints&first=x&zoom=%&unknown=1");
  await expect(page.locator("#position")).toHaveText("nim 3 + kayles 4");
  await expect(page.getByLabel("Show who is winning")).toBeChecked();
  await open("game=nim+5&opponent=friend&move=5+to+4&move=4+t");
  await expect(page.locator("#trouble")).toContainText("Move 2 cannot be played.");
  await page.getByRole("button", { name: "Go on from the move before" }).click();
  await expect(page.locator("#position")).toHaveText("nim 4");
  await open("v=2&game=nim+5");
  await expect(page.locator("#game-notes")).toContainText("newer version");
});
