/** The drawer and the camera. */
import assert from "node:assert/strict";
import test from "node:test";

import { browser } from "../browser.js";
import {
  brightnessOf,
  drag,
  expectChange,
  expectInAddress,
  expectPercent,
  expectText,
  GROWN,
  halowell,
  hurry,
  MANY_GALAXIES,
  middleOf,
  RECIPE,
  settle,
  universeAt,
} from "../page.js";

const atDesk = (values, use) => browser.share("desktop", { ...GROWN, ...values }, use);

test("the drawer counts and sorts the galaxies, and changes the view", () =>
  atDesk(MANY_GALAXIES, async (page) => {
    await expectPercent(page, 70);
    await page.click("#open-drawer");
    const galaxies = universeAt(MANY_GALAXIES, 0.7).galaxies.filter(({ bodies }) => bodies > 0);
    await expectText(page, "#census", `${galaxies.length} galaxies`);
    await expectText(page, "#mass-function", /knee.*dwarf line/);
    const column = (number) => page.locator(`#list-rows td:nth-child(${number})`).allTextContents();
    const stars = galaxies
      .map(({ bodies }) => bodies)
      .sort((a, b) => b - a)
      .map((count) => count.toLocaleString("en"));
    assert.deepEqual(await column(3), stars.slice(0, 25));
    await page.locator("th").getByRole("button", { name: "Stars" }).click();
    assert.deepEqual(await column(3), stars.toReversed().slice(0, 25));
    await page.getByRole("button", { name: "Label" }).click();
    await page.getByText("Show more").click();
    assert.deepEqual(
      await column(1),
      galaxies
        .map(({ id }) => halowell.label(id))
        .sort()
        .slice(0, 125),
    );

    for (const coloring of ["motion", "galaxy"])
      await expectChange(page, () =>
        page.getByRole("combobox", { name: "Colour by" }).selectOption(coloring),
      );
    await expectChange(page, () => page.getByLabel("Show the scaffold").check());
  }));

test("the mouse and the keys move the camera, and a pan ends the following", () =>
  atDesk({ pick: 0 }, async (page) => {
    await page.waitForSelector("#follow[aria-pressed=true]");
    const middle = await middleOf(page);
    await expectChange(page, () => drag(page, middle, [150, 20], "right"));
    await expectChange(page, () => page.mouse.wheel(0, 900));
    assert.equal(await page.getAttribute("#follow", "aria-pressed"), "true");
    await expectChange(page, () => drag(page, middle, [150, 20]));
    await page.waitForSelector("#follow[aria-pressed=false]");
    for (const key of ["ArrowLeft", "Shift+ArrowRight", "+", "-"])
      await expectChange(page, () => page.press("#sky", key));
    await page.press("#sky", "Escape");
    await expectInAddress(page, "pick", null);
    await page.press("#sky", "Space");
    await expectText(page, "#epoch", /expanding, (7[1-9]|[89].)%/);
  }));

/** The first universe that has such a galaxy, so that a retuned life does not lose the case. */
function findGalaxyAcrossTheWrap() {
  for (let seed = 1; ; seed++) {
    const recipe = { ...RECIPE, seed };
    const { marks, side } = universeAt(recipe, 0.7);
    const found = marks.find(
      ({ position: [x], galaxyRadius }) => galaxyRadius > 1 && Math.min(x, side - x) < galaxyRadius / 4,
    );
    if (found) return { recipe, id: found.id };
  }
}

test("a galaxy that lies across the wrap is drawn whole", () => {
  const { recipe, id } = findGalaxyAcrossTheWrap();
  return atDesk({ ...recipe, pick: id }, async (page) => {
    await page.click("#dive");
    await expectText(page, "#dive", "Back out");
    await settle(page);
    const [[x, y], { height }] = [await middleOf(page), await page.locator("#clear").boundingBox()];
    const heart = await page.screenshot({
      clip: { x: x - height / 8, y: y - height / 8, width: height / 4, height: height / 4 },
    });
    const quarters = await brightnessOf(page, heart, 2);
    assert.ok(Math.min(...quarters) > Math.max(0.15, 0.7 * Math.max(...quarters)), `${quarters}`);
  });
});

const bearingOf = (page) =>
  page.locator("#key").evaluate(({ style }) => parseFloat(style.getPropertyValue("--bearing")));

test("a dive sways, and is still face on after a minute; with reduced motion it rests", () =>
  atDesk({ pick: 0 }, async (page) => {
    await page.click("#dive");
    await settle(page);
    const faceOn = await bearingOf(page);
    await page.click("#dive");
    await page.emulateMedia({ reducedMotion: "no-preference" });
    await hurry(page, 2);
    await page.click("#dive");
    const bearings = await page.evaluate(async () => {
      const seen = [];
      while (seen.length < 32) {
        await new Promise(requestAnimationFrame);
        seen.push(parseFloat(document.getElementById("key").style.getPropertyValue("--bearing")));
      }
      return seen.slice(2);
    });
    await hurry(page);
    await page.emulateMedia({ reducedMotion: "reduce" });
    const turns = bearings.map((bearing) => Math.acos(Math.cos(bearing - faceOn)));
    assert.ok(Math.max(...turns) > 0.05 && Math.max(...turns) < 0.2, String(turns));
  }));

test("every control has a name, and Tab visits them in the order that they are seen", () =>
  atDesk({ pick: 0 }, async (page) => {
    await page.waitForSelector("#card");
    await page.click("#open-drawer");
    await page.waitForSelector("#list-rows a");
    for (const role of ["button", "link", "textbox", "checkbox", "combobox", "slider", "application", "img"])
      assert.equal(
        await page.getByRole(role, { name: /\S/ }).count(),
        await page.getByRole(role).count(),
        role,
      );
    await page.focus("#sky");
    const visited = [];
    while (visited.at(-1) !== "mark-empty") {
      await page.keyboard.press("Tab");
      const name = await page.evaluate(() => document.activeElement.id || document.activeElement.name);
      if (name) visited.push(name);
    }
    assert.equal(
      visited.join(" "),
      "mode-watch mode-play mode-volume whole copy-link open-help close-card card-type card-knee card-activity dive follow why " +
        "play step timeline open-drawer speed coloring scaffold quiet level seed stars another save-picture save-catalogue " +
        "listed list-search mark-satellites mark-empty",
    );
  }));

test("fingers pan and pinch", () =>
  browser.share("phone", GROWN, async (page) => {
    await expectPercent(page, 70);
    const touches = await page.context().newCDPSession(page);
    const swipe = async (from, to) => {
      for (const [type, xs] of [
        ["touchStart", from],
        ["touchMove", to],
        ["touchEnd", []],
      ])
        await touches.send("Input.dispatchTouchEvent", {
          type,
          touchPoints: xs.map((x, id) => ({ x, y: 350, id })),
        });
    };
    await expectChange(page, () => swipe([100], [200]));
    await expectChange(page, () => swipe([170, 220], [100, 290]));
    assert.ok(await page.isHidden("#card"));
  }));
