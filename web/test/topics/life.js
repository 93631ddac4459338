/** A whole life, on one screen with threads and on the other without. */
import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import test from "node:test";

import { browser } from "../browser.js";
import {
  brightnessOf,
  colorsOf,
  expectInAddress,
  expectNoOverlap,
  expectPercent,
  expectText,
  halowell,
  middleOf,
  partOver,
  percentOf,
  queryOf,
  save,
  settle,
  tapAt,
  hurry,
  skyOf,
  textOf,
  universeAt,
} from "../page.js";

const RECIPES = {
  desktop: { preset: "desktop", level: 25, stars: 16_000, block: 2, seed: 1 },
  phone: { preset: "phone", level: 100, stars: 32_768, block: 1, seed: 1 },
};

/** Only the middle counts, since a wider view has other galaxies in it. */
async function litPartOfMiddle(page, screen) {
  await settle(page);
  const [[x, y], box] = [await middleOf(page), await page.locator("#clear").boundingBox()];
  const side = 0.5 * Math.min(box.width, box.height);
  const clip = { x: x - side / 2, y: y - side / 2, width: side, height: side };
  const picture = await page.screenshot({ clip });
  // On a phone the web round the galaxy already lights most of the middle, so only brighter light counts.
  if (screen === "phone") return partOver(await brightnessOf(page, picture), 0.8);
  // Galaxies are gold and the web is violet, so only light that is more red than blue counts.
  const gold = (await colorsOf(page, picture, 64)).map(([red, , blue]) => (red > blue ? red : 0));
  return partOver(gold, 0.3);
}

for (const [screen, recipe] of Object.entries(RECIPES)) {
  const atTheEnd = universeAt(recipe, 1);

  const host = screen === "desktop" ? "isolated" : "plain";
  test(`${screen}, ${host}: a life plays by itself to its end, and a tap dives in`, () =>
    browser.visit(
      { screen, host, query: screen === "phone" ? "" : queryOf({ stars: recipe.stars, block: 2 }) },
      async (page) => {
        const first = await percentOf(page);
        assert.match(
          await textOf(page, "#epoch"),
          /^Universe · expanding, \d+% of its final size · [\d,]+ stars$/,
        );
        await expectInAddress(page, "preset", screen);
        assert.equal(
          Number(await page.getAttribute("body", "data-threads")) > 1,
          host === "isolated" && availableParallelism() > 1,
        );
        await expectText(page, "#epoch", new RegExp(`expanding, (?!${first}%)`));
        await page.press("#sky", "Space");
        assert.ok(partOver(await skyOf(page), 0.12) > 0.5, "the stars are lit");

        // Without threads the notices come as they happen. With them, they are held first.
        const quiet = host === "isolated";
        await page.getByLabel("Drawer").first().click();
        await page.getByLabel("Quiet notices").setChecked(quiet);
        await page.getByLabel("Speed").selectOption("8");
        await hurry(page, 0.7);
        await page.click("#play");
        if (!quiet) {
          await expectText(page, "#notices", "half grown");
          assert.ok((await percentOf(page)) >= 50);
          await expectText(page, "#notices", "the web stands");
        }
        await expectPercent(page, 100);
        if (quiet) {
          assert.equal(await textOf(page, "#notices"), "");
          await page.getByLabel("Quiet notices").uncheck();
          await expectText(page, "#notices", /^half grownthe web stands$/);
        }
        assert.equal(await textOf(page, "#banner"), "Tap a well to dive in");
        await expectNoOverlap(page);
        assert.ok(
          (await save(page, "#save-catalogue")).toString() === atTheEnd.csv,
          "the catalogue is Node's",
        );

        const [largest] = atTheEnd.galaxies.toSorted((a, b) => b.bodies - a.bodies);
        await page.locator("#list-rows a").first().click();
        await expectText(page, "#card-label", halowell.label(largest.id));
        await page.click("#close-card");
        const before = await litPartOfMiddle(page, screen);
        await tapAt(page, ...(await middleOf(page)));
        await expectText(page, "#dive", "Back out");
        await expectInAddress(page, "pick", largest.id);
        const lit = await litPartOfMiddle(page, screen);
        assert.ok(lit > 1.5 * before, `the galaxy has come closer: ${lit} is lit, after ${before}`);
        await expectNoOverlap(page);
      },
    ));
}
