// The page in Chromium, at a desktop's size and a phone's. `.ci/web` runs it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Club, DESKTOP, eventually, PHONE, screenshot } from "./club.js";

const MARKUP = "<img src=x onerror=f()>";

const cells = (page) => page.locator("#screen").innerText();
const shows = (page, text) =>
  eventually(async () => (await cells(page)).includes(text)).catch(async () =>
    assert.fail(`no ${text} in:\n${await cells(page)}`),
  );
const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Where the middle of a cell is, in pixels. */
function middleOf(page, row, column) {
  return page.evaluate(
    ([row, column]) => {
      const line = document.getElementById("screen").children[row];
      const range = document.createRange();
      range.selectNodeContents(line);
      const { x, y, width, height } = range.getBoundingClientRect();
      return [x + ((column + 0.5) * width) / line.textContent.length, y + height / 2];
    },
    [row, column],
  );
}

/** The row and the column of the player. */
async function placeOf(page) {
  const rows = await page.locator("#screen > div").allTextContents();
  const row = rows.findIndex((text) => /[.|]@|@[.|]/.test(text));
  return [row, rows[row].indexOf("@"), rows[row]];
}

async function swipe(page, across, down = 5) {
  const touch = await page.context().newCDPSession(page);
  const send = (type, ...touchPoints) =>
    touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  await send("touchStart", { x: 200, y: 300 });
  await send("touchMove", { x: 200 + across, y: 300 + down });
  await send("touchEnd");
}

async function assertFits(page) {
  const overflow = await page.evaluate(() => {
    const { scrollWidth, scrollHeight } = document.documentElement;
    return [scrollWidth - innerWidth, scrollHeight - innerHeight, visualViewport.scale];
  });
  assert.deepEqual(overflow, [0, 0, 1]);
  for (const each of await page.locator("#buttons button:visible").all()) {
    const [{ x, y, width, height }, window] = [await each.boundingBox(), page.viewportSize()];
    assert.ok(Math.min(width, height) >= 44, "a thumb can hit it");
    assert.ok(x + width <= window.width && y + height <= window.height, "it is in the window");
  }
}

/** Seeks gold and takes it to a camp, until some is banked. */
async function bank(page, press) {
  await eventually(async () => {
    const status = await page.locator("#status").textContent();
    if (/banked [1-9]/.test(status)) return true;
    const hasGold = (await cells(page)).split("\n").slice(1, -3).join().includes("*");
    await press(/carrying [1-9]/.test(status) ? "Camp" : hasGold ? "Gold" : "Explore");
  });
}

test("a desktop, a phone and a terminal play a whole heist, through a reload", async (t) => {
  const club = await Club.open(t, "mine 1 --heist --time 45 --interval 3600");
  const ada = await club.play(DESKTOP, MARKUP);
  await shows(ada, "Bank it.");
  await ada.keyboard.press("Enter");
  const bo = await club.play(PHONE, "Bo");
  await shows(bo, "Bank it.");
  await screenshot(bo, "phone-rules");
  await swipe(bo, 0, -200);
  await shows(bo, "45 seconds");
  assert.ok(await button(bo, "Ready").isHidden());
  await bo.touchscreen.tap(200, 300);
  const cy = club.terminal("Cy");
  await cy.shows("Bank it.");
  cy.press("Enter");

  await button(bo, "Chat").tap();
  await bo.getByLabel("A line of chat").fill("<b>hello</b>");
  await button(bo, "Say").tap();
  await cy.shows("<Bo> <b>hello</b>");
  await ada.getByRole("log").getByText("<Bo> <b>hello</b>").waitFor();
  await shows(bo, "<img src=x");
  await button(bo, "Ready").tap();
  await bo.getByRole("button", { name: "Ready", pressed: true }).waitFor();
  await screenshot(bo, "phone-lobby");
  await ada.keyboard.press("Space");
  cy.press("Space");

  await shows(bo, "banked 0");
  await Promise.all([
    bank(ada, (name) => ada.keyboard.press({ Camp: "c", Gold: "g", Explore: "o" }[name])),
    bank(bo, (name) => button(bo, name).tap()),
  ]);
  await bo.reload();
  await eventually(async () => /B banked [1-9]/.test(await bo.getByRole("status").textContent()));
  await assertFits(bo);
  await screenshot(bo, "phone");
  await screenshot(ada, "desktop");
  await bo.setViewportSize({ width: 720, height: 340 });
  await eventually(async () => (await bo.locator("#screen > div").count()) < 25);
  await assertFits(bo);
  await screenshot(bo, "phone-sideways");

  const { players } = await club.result();
  assert.deepEqual(players.map(({ name }) => name).sort(), [MARKUP, "Bo", "Cy"]);
  await Promise.all([shows(ada, "GAME OVER"), shows(bo, "GAME OVER"), cy.shows("GAME OVER")]);
  await screenshot(bo, "phone-end");

  const visitor = await club.visit(PHONE);
  await visitor.getByRole("cell", { name: MARKUP }).waitFor();
  await screenshot(visitor, "phone-welcome");

  const file = join(club.folder, "replay.html");
  club.run("nuggets", "replay", join(club.state, "rounds/000001.nuggets"), "--html", file);
  const replay = await club.visit({ ...DESKTOP, offline: true }, `file://${file}`);
  await button(replay, "Pause").click();
  await replay.getByLabel("Position").press("End");
  await shows(replay, "GAME OVER");
  await replay.getByLabel("View").selectOption(`A ${MARKUP}`);
  await shows(replay, "A banked");
  await screenshot(replay, "replay");
  await replay.getByLabel("Position").press("Home");
  assert.ok(!(await cells(replay)).includes("GAME OVER"));
  await replay.getByLabel("Speed").selectOption("16x");
  await button(replay, "Play").click();
  await shows(replay, "GAME OVER");

  for (const page of [ada, bo, visitor, replay]) {
    assert.equal(await page.locator("img, b").count(), 0);
  }
  assert.deepEqual(club.faults, []);
});

test("a phone walks by a tap, sprints by a swipe, and comes back from a lost network", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "nuggets-"));
  t.after(() => rm(folder, { recursive: true }));
  // With this seed, the one pile lies in the other room.
  writeFileSync(join(folder, "map"), "|............|\n-#------------\n|............|\n");
  const club = await Club.open(t, `${join(folder, "map")} 2 --max-piles 1`);
  const ada = await club.visit(PHONE);
  let [socket, isCut] = [null, false];
  await ada.routeWebSocket(/play/, (route) => {
    socket = route;
    return isCut ? route.close() : route.connectToServer();
  });
  await ada.reload();
  await ada.getByLabel("Your name").fill("Ada");
  await button(ada, "Play").tap();
  await button(ada, "Ladder").tap();
  await shows(ada, " Ladder ");
  await button(ada, "Back").tap();
  await button(ada, "Chat").tap();
  await ada.getByLabel("A line of chat").fill("שלום עולם");
  await button(ada, "Say").tap();
  await ada.locator("#screen .box").getByText("שלום עולם").waitFor();
  await button(ada, "Ready").tap();
  await shows(ada, "A has 0, 250 left");

  await swipe(ada, 90);
  await shows(ada, ".@|");
  const [row, column] = await placeOf(ada);
  await ada.touchscreen.tap(...(await middleOf(ada, row, column - 4)));
  await shows(ada, ".@....|");
  await assertFits(ada);

  isCut = true;
  await socket.close();
  await ada.getByText("The connection is lost").waitFor();
  isCut = false;
  await ada.getByText("The connection is lost").waitFor({ state: "hidden" });
  await swipe(ada, -90);
  await shows(ada, "|@.");
  assert.match(await ada.getByRole("status").textContent(), /Player A/);
  assert.deepEqual(club.faults, []);
});

test("the password is asked for, two tabs are two players, and a third watches", async (t) => {
  const club = await Club.open(t, "closet 1", { NUGGETS_PASSWORD: "sesame" });
  const first = await club.play(DESKTOP, "Ada");
  await first.getByText("This server needs a password.").waitFor();
  await screenshot(first, "desktop-welcome");
  const [second, third] = [await club.visit(first), await club.visit(first)];
  for (const [page, choice, text] of [
    [first, "Play", "A Ada"],
    [second, "Play", "B Ada"],
    [third, "Watch", "You are only watching."],
  ]) {
    await page.getByLabel("Password").fill("sesame");
    await button(page, choice).click();
    await shows(page, text);
  }
  assert.deepEqual(club.faults, []);
});
