/** Playing by mouse, touch and keys. What has happened is judged from the saved world, under Node. */
import assert from "node:assert/strict";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { temporaryFolder } from "../../../js/test/support.js";
import { browser } from "../browser.js";
import {
  drop,
  expectNoOverlap,
  expectText,
  halowell,
  middleOf,
  queryOf,
  save,
  settle,
  textOf,
  universeAt,
} from "../page.js";

const RECIPE = { preset: "phone", stars: 2000, block: 2 };

/** Playwright's own click waits for several pictures, which are costly in software. */
const press = (page, selector) => page.locator(selector).dispatchEvent("click");

async function saved(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "#save-world")]);
  assert.match(download.suggestedFilename(), /\.halowell$/);
  return new Uint8Array(Buffer.concat(await (await download.createReadStream()).toArray()));
}

/** The bytes, and each galaxy with its velocity. */
async function worldOf(page) {
  const bytes = await saved(page);
  const world = halowell.restore(bytes);
  world.index.refresh();
  const galaxies = world.index.galaxies().map((row) => ({ ...row, velocity: world.getVelocities(row.id) }));
  const { counts } = world.info();
  world.free();
  return { bytes, galaxies, stars: counts.star };
}

/** A mouse or a finger, at offsets from the middle of the sky. Its events carry their own times, however slow the page is. */
async function handOf(page) {
  const session = await page.context().newCDPSession(page);
  const [x, y] = await middleOf(page);
  let timestamp;
  const send = (phase, points, seconds) => {
    timestamp = phase === 0 ? Date.now() / 1000 : timestamp + seconds;
    const touchPoints = points.map(([right, down], id) => ({ x: x + right, y: y + down, id }));
    if (page.screen === "phone")
      return session.send("Input.dispatchTouchEvent", {
        type: ["touchStart", "touchMove", "touchEnd"][phase],
        touchPoints: phase === 2 ? [] : touchPoints,
        timestamp,
      });
    const type = ["mousePressed", "mouseMoved", "mouseReleased"][phase];
    const [{ x: left, y: top }] = touchPoints;
    return session.send("Input.dispatchMouseEvent", {
      type,
      x: left,
      y: top,
      button: "left",
      clickCount: 1,
      timestamp,
    });
  };
  const hand = {
    /** A tool goes by what is on the screen, so the first finger waits until the last edit is shown. */
    async down(...points) {
      if (points.length === 1) await settle(page);
      await send(0, points);
    },
    move: (...points) => send(1, points, 0.05),
    up: (point, rest = 1) => send(2, [point], rest),
    async drag(path, rest) {
      await hand.down(path[0]);
      for (const point of path.slice(1)) await hand.move(point);
      await hand.up(path.at(-1), rest);
    },
    tap: (point) => hand.drag([point]),
    /** The eraser's cursor tells when a click would remove a well. A finger has no cursor. */
    async aimAtWell([right, down]) {
      if (page.screen === "phone") return;
      await page.mouse.move(x + right, y + down);
      await page.waitForSelector("#sky[style*='cursor: pointer']");
    },
  };
  return hand;
}

/** Play starts its world running, and every picture of that is costly. */
async function pause(page) {
  await page.waitForSelector("#play[aria-label=Pause]");
  await press(page, "#play");
  await settle(page);
}

async function startEmptyField(page) {
  await press(page, "#start-field");
  await expectText(page, "#play-hint", /An empty field.*drop a well/);
  await pause(page);
  await page.locator("#size").fill("0");
}

function assertNear(got, expected, tolerance) {
  assert.ok(Math.abs(got - expected) <= tolerance, `${got} is not within ${tolerance} of ${expected}`);
}

async function choose(page, path) {
  await page.click("#open-worlds");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#open-world")]);
  await chooser.setFiles(path);
}

const { galaxies: UNEDITED, csv: CATALOGUE } = universeAt(RECIPE, 0.5);
const [LARGEST] = UNEDITED.sort((a, b) => b.bodies - a.bodies);

const oblong = halowell.world({ size: [96, 40], block: 2 });
oblong.add([{ id: 2n ** 63n, kind: "well", mass: 300, position: [48, 20] }]);
oblong.paint({ from: [48, 20], radius: 2, count: 200, mass: 0.1 });
const OBLONG = oblong.save();

/** The link has put the largest galaxy in the middle. */
async function playInUniverse(page) {
  await expectText(page, "#card-label", halowell.label(LARGEST.id));
  await drop(page, "cut.halowell", OBLONG.subarray(0, 999));
  await expectText(page, "#notices", /“cut.halowell” was not opened: .*cut short/);
  assert.equal(await page.getAttribute("body", "data-mode"), "watch");

  await press(page, "#close-card");
  await press(page, "#mode-play");
  await expectText(page, "#play-hint", "Drag a galaxy");
  await pause(page);
  assert.equal(await page.isVisible("#timeline"), false);
  await (
    await handOf(page)
  ).drag([
    [0, 0],
    [50, 0],
    [120, 0],
  ]);
  await page.waitForSelector("#open-worlds.unsaved");
  await press(page, "#copy-link");
  await expectText(page, "#notices", "save it as a file");

  await press(page, "#mode-watch");
  await press(page, "#open-drawer");
  await expectText(page, "#epoch", "expanding, 50%");
  await settle(page);
  assert.equal(String(await save(page, "#save-catalogue")), CATALOGUE);
  await press(page, "#open-drawer");
  await page.goBack();
  await expectText(page, "#notices", "as you left it");
  await page.waitForSelector("#play[aria-label=Play]");

  const moved = (await worldOf(page)).galaxies.find(({ id }) => id === LARGEST.id);
  const way = (moved.position[0] - LARGEST.position[0] + 64) % 64;
  assert.ok(way > 2 && way < 10, `it has gone ${way} cells`);
  assert.ok(moved.bodies > 0.8 * LARGEST.bodies);
  await page.waitForSelector("#open-worlds:not(.unsaved)");
}

async function playInField(page) {
  await startEmptyField(page);
  const hand = await handOf(page);
  await hand.tap([0, 0]);
  await expectText(page, "#play-hint", "choose Paint");
  await press(page, "#tool-paint");
  await hand.drag([
    [-20, 0],
    [20, 0],
  ]);
  const painted = await worldOf(page);
  const [first] = painted.galaxies;
  for (const axis of [0, 1]) assertNear(first.position[axis], 64, 0.1);
  assert.ok(painted.stars > 300);
  assert.equal(first.bodies, painted.stars);

  // It is taken off centre, and goes as far as the hand does.
  const cell = Math.min(...Object.values(page.viewportSize())) / 48;
  await press(page, "#tool-move");
  await hand.drag([
    [5, 0],
    [-40, 0],
    [5 - 12 * cell, 0],
  ]);
  const [moved] = (await worldOf(page)).galaxies;
  assertNear(moved.position[0], 52, 0.2);
  assert.deepEqual([moved.bodies, ...moved.velocity], [painted.stars, 0, 0]);

  await press(page, "#tool-well");
  await page.locator("#size").fill("2");
  await hand.down([8 * cell, 0]);
  await expectText(page, "#play-hint", "no galaxy gathered here yet");
  await hand.move([-6 * cell, 0]);
  await expectText(page, "#play-hint", /galaxy of [\d,]+ stars/);
  await hand.move([0, 0]);
  await hand.move([0, -40]);
  await hand.move([0, -80]);
  await hand.up([0, -80], 0);
  const thrown = await worldOf(page);
  const { wellMass, position, velocity } = thrown.galaxies[1];
  // The camera's tilt stretches the way up the screen by about a seventh.
  assertNear(((position[1] - 64) * cell) / 80, 8 / 7, 0.02);
  assertNear(wellMass / first.wellMass, 4, 1e-6);
  assert.ok(velocity[1] > 5 && velocity[1] > Math.abs(velocity[0]), `it flies at ${velocity}`);

  await press(page, "#tool-erase");
  await hand.aimAtWell([0, -80]);
  await hand.tap([0, -80]);
  await expectText(page, "#epoch", "1 well ");
  await hand.drag([
    [-12 * cell - 30, 0],
    [-12 * cell + 30, 0],
  ]);
  await expectText(page, "#epoch", "1 well · 0 stars");
  await expectNoOverlap(page);

  for (let edit = 0; edit < 4; edit++) await press(page, "#undo");
  assert.deepEqual(await saved(page), painted.bytes);
  for (let edit = 0; edit < 2; edit++) await press(page, "#redo");
  assert.deepEqual(await saved(page), thrown.bytes);

  // Neither a pinch nor a stroke that Escape ends leaves any paint.
  await press(page, "#tool-paint");
  await hand.down([0, 40]);
  await hand.move([0, 60]);
  if (page.screen === "phone") await hand.down([0, 60], [0, -20]);
  else await page.keyboard.press("Escape");
  if (page.screen === "phone") await hand.move([0, 100], [0, -60]);
  await hand.up([0, 100]);
  assert.deepEqual(await saved(page), thrown.bytes);
  if (page.screen !== "phone") return;
  await press(page, "#tool-well");
  await hand.tap([10 * cell, 0]);
  const zoomed = (await worldOf(page)).galaxies[2].position[0] - 64;
  assert.ok(zoomed < 7, `ten cells' pixels span ${zoomed} after the pinch`);
}

async function playByKeys(page) {
  await startEmptyField(page);
  await page.focus("#sky");
  for (const key of ["]", "]", "Enter", "3", "Enter", "1"]) await page.keyboard.press(key);
  await expectText(page, "#epoch", /1 well · [1-9]/);
  await page.keyboard.down("Enter");
  await page.keyboard.press("ArrowRight");
  await expectText(page, "#play-hint", "galaxy of");
  // These all come between two pictures, as they may on a slow device.
  await page.locator("#sky").evaluate((sky) => {
    const send = (type, key) => sky.dispatchEvent(new KeyboardEvent(type, { key, code: key, bubbles: true }));
    for (let i = 0; i < 3; i++) send("keydown", "ArrowRight");
    send("keyup", "Enter");
  });
  await page.keyboard.up("Enter");
  const { galaxies, stars } = await worldOf(page);
  assert.ok(galaxies[0].position[0] > 66);
  assert.deepEqual([galaxies[0].bodies, Math.round(galaxies[0].wellMass)], [stars, 819]);
  for (let edit = 0; edit < 3; edit++) await page.keyboard.press("Control+z");
  await expectText(page, "#epoch", "0 wells · 0 stars");
}

async function openFiles(page, t) {
  const folder = temporaryFolder(t);
  const [good, huge] = [join(folder, "good.halowell"), join(folder, "huge.halowell")];
  writeFileSync(good, OBLONG);
  writeFileSync(huge, OBLONG);
  truncateSync(huge, 300e6);
  const byPicker = page.screen === "phone";
  await (byPicker ? choose(page, good) : drop(page, "good.halowell", OBLONG));
  await expectText(page, "#epoch", "Field · 1 well · 200 stars");
  assert.deepEqual(await saved(page), OBLONG);

  await settle(page);
  const hand = await handOf(page);
  await hand.tap([0, 0]);
  await expectText(page, "#card-label", halowell.label(2n ** 63n));
  await press(page, "#close-card");
  await press(page, "#tool-well");
  await hand.tap([100, 0]);
  await expectText(page, "#epoch", "2 wells");

  await drop(
    page,
    "bad.halowell",
    byPicker ? Buffer.from("These are not the bytes of any world.") : OBLONG.with(500, ~OBLONG[500]),
  );
  await expectText(
    page,
    "#notices",
    byPicker ? "it is not a saved world" : /“bad.halowell” was not opened: .*checksum/,
  );
  await choose(page, huge);
  await expectText(page, "#notices", /it is 300 MB, and this device opens saved worlds of up to \d+ MB/);
  assert.match(await textOf(page, "#epoch"), /2 wells/);

  await startEmptyField(page);
  await expectText(page, "#notices", "Undo brings back");
  await press(page, "#undo");
  await expectText(page, "#epoch", "2 wells");
}

async function openVolume(page) {
  await drop(page, "box.halowell", halowell.cosmos({ particles: 8, box: 10 }).save());
  await expectText(page, "#epoch", "box.halowell");
  assert.equal(await page.getAttribute("body", "data-mode"), "volume");
  await press(page, "#mode-play");
  await expectText(page, "#epoch", "2 wells");
}

/** Drops a well, and waits for the draft that has it. */
async function editAndDraft(page) {
  await press(page, "#tool-well");
  await (await handOf(page)).tap([-100, 60]);
  await page.waitForFunction((since) => sessionStorage.getItem("halowell-draft") > since, Date.now(), {
    polling: 100,
  });
}

async function reloadUnsaved(page) {
  const asked = [];
  page.on("dialog", (dialog) => asked.push(dialog.type()));
  await page.waitForSelector("#open-worlds.unsaved");
  await editAndDraft(page);
  await page.reload();
  await expectText(page, "#notices", "the world that you had not saved");
  await expectText(page, "#epoch", "3 wells · 200 stars");
  assert.deepEqual(asked, ["beforeunload"]);
}

async function visitAgain(page) {
  await page.goto(new URL(queryOf({ ...RECIPE, mode: "play", world: "field" }), page.url()).href);
  await expectText(page, "#epoch", "0 wells");
  await pause(page);
  await editAndDraft(page);
  await press(page, "#open-worlds");
  await press(page, "#drafts button:first-child");
  await expectText(page, "#epoch", "3 wells · 200 stars");
  await press(page, "#open-worlds");
  await page.waitForSelector("#drafts button:nth-child(3)");
  await page.setViewportSize({ width: 568, height: 320 });
  assert.ok((await page.locator("#worlds").boundingBox()).y >= 0, "the menu fits a short window");
  await press(page, "#drafts button:first-child");
  await expectText(page, "#epoch", "1 well · 0 stars");
}

// Loading a page costs more than these do, so they follow one another on one.
for (const screen of ["desktop", "phone"])
  test(`${screen}: play`, (t) => {
    const query = queryOf({ ...RECIPE, moment: 0.5, pick: LARGEST.id });
    const host = screen === "desktop" ? "isolated" : "plain";
    const prepare = (page) => page.on("dialog", (dialog) => dialog.accept());
    return browser.visit({ screen, host, query, prepare, deviceScaleFactor: 0.125 }, async (page) => {
      await t.test("a galaxy is dragged, and the edit outlives Watch and Back", () => playInUniverse(page));
      await t.test("wells are dropped, dragged and thrown, stars painted and erased, and all undone", () =>
        playInField(page),
      );
      if (screen === "desktop")
        await t.test("keys drop a well, paint, carry the galaxy and undo", () => playByKeys(page));
      await t.test("a saved world opens, and a bad file changes nothing", (own) => openFiles(page, own));
      if (screen === "desktop")
        await t.test("a volume opens in 3-D, and the edited world waits", () => openVolume(page));
      if (screen === "desktop") return;
      await t.test("a reload asks first, and brings back the unsaved world", () => reloadUnsaved(page));
      await t.test("a later visit's edits leave the earlier visit's draft on offer", () => visitAgain(page));
    });
  });
