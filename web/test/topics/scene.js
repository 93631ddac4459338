/** What the sky shows agrees with the catalogue, judged from screenshots. */
import assert from "node:assert/strict";
import test from "node:test";

import { browser } from "../browser.js";
import { expectText, halowell, isGold, pointsOf, settle, tapAt, textOf, universeAt } from "../page.js";

const RECIPE = { preset: "phone", seed: 1 };
const MOMENT = 0.8;
const COLUMNS = 96;
const TAPS = 10;

const galaxies = universeAt(RECIPE, MOMENT)
  .galaxies.filter(({ bodies }) => bodies > 0)
  .sort((a, b) => b.bodies - a.bodies);
const linkTo = ({ id }) => ({ ...RECIPE, moment: MOMENT, pick: id });

const isViolet = ([red, green, blue]) => blue > 0.4 && red > 1.4 * green && blue > 1.2 * red;
const isCyan = ([red, green, blue]) => blue > 0.3 && green > 1.3 * red;

for (const screen of ["desktop", "phone"]) {
  test(`${screen}: taps on a galaxy's own stars pick it`, () =>
    browser.share(screen, linkTo(galaxies[0]), async (page) => {
      // "Why?" draws its stars in gold, wherever they are, and all else in blue.
      await page.click("#why");
      assert.deepEqual(await pointsOf(page, isViolet), [], "the web has faded");
      // The faint fringe of their glow is not a star, and a neighbour's may lie under it.
      const stars = await pointsOf(page, (color) => isGold(color) && color[0] > 0.85);
      for (let tap = 0; tap < TAPS; tap++) {
        const [x, y] = stars[Math.floor(((tap + 0.5) * stars.length) / TAPS)];
        await tapAt(page, x, y);
        // Any answer to a tap ends the following.
        await page.waitForSelector("#follow[aria-pressed=false]", { state: "attached" });
        assert.ok(await page.isVisible("#card"), `nothing at ${x}, ${y}`);
        assert.equal(await textOf(page, "#card-label"), halowell.label(galaxies[0].id));
        await page.click("#follow");
        await settle(page);
      }
    }));

  test(`${screen}: dives show the largest galaxy's streams, and the smallest galaxy`, async () => {
    for (const [galaxy, hasColor] of [
      [galaxies[0], isCyan],
      [galaxies.at(-1), isGold],
    ])
      await browser.share(screen, linkTo(galaxy), async (page) => {
        await page.click("#dive");
        await expectText(page, "#dive", "Back out");
        assert.ok((await pointsOf(page, hasColor)).length > 0.005 * COLUMNS ** 2);
      });
  });
}
