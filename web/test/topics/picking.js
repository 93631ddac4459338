/** Taps, hovering and keys on the sky, the card that they open, and the list. */
import assert from "node:assert/strict";
import test from "node:test";

import { browser, SCREENS } from "../browser.js";
import {
  brightnessOf,
  differenceOf,
  drag,
  expectChange,
  expectInAddress,
  expectNoOverlap,
  expectText,
  GROWN,
  halowell,
  loneliest,
  MANY_GALAXIES,
  middleOf,
  openDrawer,
  RECIPE,
  settle,
  tapAt,
  textOf,
  universeAt,
} from "../page.js";

const universes = [RECIPE, MANY_GALAXIES].map((recipe) => ({ recipe, ...universeAt(recipe, 0.7) }));
const [grown] = universes;
const boxOf = (page, selector) => page.locator(selector).boundingBox();

const galaxyWords = ({ type, bodies }) => `^an? ${type} galaxy of ${bodies.toLocaleString("en")} stars?`;
const satelliteWords = ({ host }, rows) =>
  `^a satellite of ${halowell.label(rows[host].id)}, sinking toward that galaxy's heart; its stars and gas belong to that galaxy$`;

/** Every kind of mark: what its row must have, and what the banner then says. */
const KINDS = [
  [{ kind: "well", type: "disc" }, galaxyWords],
  [{ kind: "well", type: "elliptical", activity: "quiet" }, galaxyWords],
  [{ kind: "site", type: "dwarf" }, galaxyWords],
  [{ activity: "seyfert", status: "galaxy" }, () => "with a Seyfert at its heart$"],
  [{ activity: "quasar", status: "galaxy" }, () => "with a quasar at its heart$"],
  [{ kind: "site", status: "satellite" }, satelliteWords],
  [{ kind: "well", status: "satellite" }, satelliteWords],
  [{ kind: "site", status: "empty" }, () => "^no galaxy gathered here yet$"],
  [{ kind: "well", status: "empty" }, () => "^no galaxy gathered here yet$"],
  [{ kind: "stellar_well" }, () => "^a stellar well"],
].map(([wanted, wordsOf]) => {
  const found = universes.flatMap((universe) => {
    const { marks, galaxies, recipe } = universe;
    const fits = (mark) =>
      Object.entries(wanted).every(([name, value]) => (galaxies[mark.row] ?? mark)[name] === value);
    const mark = loneliest(universe, marks.filter(fits));
    return mark ? [{ ...mark, recipe, words: new RegExp(wordsOf(galaxies[mark.row], galaxies)) }] : [];
  });
  assert.ok(found.length > 0, `these universes have no ${JSON.stringify(wanted)}`);
  return found.sort((a, b) => b.room - a.room)[0];
});

const lonely = loneliest(
  grown,
  grown.marks.filter(({ galaxyRadius }) => galaxyRadius > 1),
);
const satellitesOf = (row) => grown.galaxies.filter(({ host }) => host === row);
const cluster = grown.marks.toSorted(
  (a, b) => (b.row >= 0) * satellitesOf(b.row).length - (a.row >= 0) * satellitesOf(a.row).length,
)[0];

/** A link's pick is in the middle of the screen. This closes its card, and drags it so far from there. */
async function setAside(page, [across, down]) {
  await page.keyboard.press("Escape");
  await settle(page);
  const [x, y] = await middleOf(page);
  await drag(page, [x, y], [across, down]);
  await settle(page);
  return [x + across, y + down];
}

const lookAt = async (page, clip) => brightnessOf(page, await page.screenshot({ clip }));

for (const screen of Object.keys(SCREENS)) {
  const share = (values, use) => browser.share(screen, { ...GROWN, ...values }, use);

  test(`${screen}: every kind of mark answers a tap that is a little off it, away from the middle`, async () => {
    const miss = screen === "phone" ? 6 : 3;
    for (const { id, kind, recipe, words } of KINDS.toSorted((a, b) => a.recipe.block - b.recipe.block))
      await share({ ...recipe, pick: id }, async (page) => {
        assert.equal(await textOf(page, "#card-label"), halowell.label(id));
        // On a phone a link shows a desktop's universe so small that a finger covers several wells.
        if (screen === "phone" && recipe.preset === "desktop")
          await page.locator("#sky").dispatchEvent("wheel", { deltaY: -2500 });
        const [x, y] = await setAside(page, [screen === "phone" ? 120 : 380, 0]);
        assert.equal(await textOf(page, "#banner"), "");
        await tapAt(page, x + miss, y - miss);
        await page.waitForSelector("#card");
        assert.equal(await textOf(page, "#card-label"), halowell.label(id), String(words));
        assert.match(await textOf(page, "#banner-words"), words);
        assert.equal(await page.isHidden("#facts"), kind === "stellar_well");
        await expectNoOverlap(page);
      });
  });

  test(`${screen}: a marked satellite answers a tap, even inside its host`, () => {
    const inside = grown.marks.filter(({ row }) => grown.galaxies[row]?.status === "satellite");
    const { id } = loneliest(
      { ...grown, marks: inside },
      inside.filter((mark) => loneliest(grown, [mark]).room < -0.003),
    );
    return share({ pick: id, satellites: true }, async (page) => {
      await tapAt(page, ...(await setAside(page, [40, 0])));
      await page.waitForSelector("#card");
      assert.equal(await textOf(page, "#card-label"), halowell.label(id));
    });
  });

  test(`${screen}: the sky holds still as a card opens, unless the card would cover the pick`, async () => {
    await share({ pick: lonely.id }, async (page) => {
      const [x, y] = await setAside(page, screen === "phone" ? [0, -150] : [500, 0]);
      const clip = { x: x - 100, y: y - 90, width: 200, height: 50 };
      const before = await lookAt(page, clip);
      await tapAt(page, x, y);
      await expectText(page, "#card-label", halowell.label(lonely.id));
      await settle(page);
      assert.ok(differenceOf(before, await lookAt(page, clip)) < 0.01);
    });
    await share({ pick: lonely.id }, async (page) => {
      const [x, y] = await setAside(page, screen === "phone" ? [0, 130] : [-480, -90]);
      await tapAt(page, x, y);
      await expectText(page, "#card-label", halowell.label(lonely.id));
      await settle(page);
      const [card, clear] = [await boxOf(page, "#card"), await boxOf(page, "#clear")];
      assert.ok(
        x > card.x && x < card.x + card.width && y > card.y && y < card.y + card.height,
        "the tap was under the card",
      );
      // Closing the card takes away only the reticle, so if the clear part changes, the pick was in it.
      const withReticle = await lookAt(page, clear);
      await page.click("#close-card");
      await settle(page);
      const changes = (await lookAt(page, clear)).filter(
        (value, i) => Math.abs(value - withReticle[i]) > 0.04,
      ).length;
      assert.ok(changes > 8 && changes < 400, `${changes} points changed`);
    });
  });

  test(`${screen}: a name shows under the mouse or the crosshair, and Enter picks that one`, () =>
    share({ pick: lonely.id }, async (page) => {
      const label = halowell.label(lonely.id);
      const [x, y] = await setAside(page, [56, 0]);
      await page.mouse.move(x + 1, y);
      await page.locator("#hover:visible", { hasText: label }).waitFor();
      await page.hover("#whole");
      assert.ok((await page.isHidden("#hover")) && (await page.isHidden("#crosshair")));

      // As on a page that has just loaded, nothing has the focus.
      await page.evaluate(() => document.activeElement.blur());
      for (let press = 0; press < 4; press++) await page.keyboard.press("ArrowRight");
      await settle(page);
      assert.equal(await page.locator("#crosshair").evaluate(({ hidden }) => hidden), false);
      await page.locator("#hover:visible", { hasText: label }).waitFor();
      for (let press = 0; press < 2; press++) {
        await page.keyboard.press("Enter");
        await page.waitForSelector("#card");
        await settle(page);
        assert.equal(await textOf(page, "#card-label"), label);
      }
    }));

  test(`${screen}: a card lists its satellites with a sign that there are more, and links to them and back`, () =>
    share({ pick: cluster.id }, async (page) => {
      const [host, satellites] = [grown.galaxies[cluster.row], satellitesOf(cluster.row)];
      assert.deepEqual(await page.locator("#card-type, #card-stars, #card-radius").allTextContents(), [
        host.type,
        host.bodies.toLocaleString("en"),
        `${host.haloRadius.toFixed(1)} cells`,
      ]);
      const links = page.locator("#kin a");
      assert.deepEqual(
        await links.allTextContents(),
        satellites.map(({ id }) => halowell.label(id)),
      );
      const sign = () =>
        page.locator("#kin-links").evaluate((list) => getComputedStyle(list, "::after").content);
      assert.match(await sign(), /more/);
      await page.locator("#kin-links").evaluate((list) => (list.scrollTop = list.scrollHeight));
      await settle(page);
      assert.equal(await sign(), "none");

      await links.first().press("ArrowRight");
      assert.equal(await textOf(page, ":focus"), halowell.label(satellites[1].id));
      await links.first().press("Tab");
      assert.equal(await textOf(page, ":focus"), "Dive in");
      await links.first().click();
      await expectInAddress(page, "pick", satellites[0].id);
      assert.deepEqual(await links.allTextContents(), [halowell.label(host.id)]);
    }));

  test(`${screen}: "Why?" keeps the way out of a dive, and its legend says whose the stars and circles are`, () =>
    share({ pick: satellitesOf(cluster.row)[0].id }, async (page) => {
      const host = halowell.label(cluster.id);
      await page.click("#dive");
      await expectChange(page, () => page.click("#why"));
      assert.equal(await textOf(page, "#dive"), "Back out");
      assert.match(
        await textOf(page, "#legend-own"),
        new RegExp(`its host, ${host}. Those outside the reach`),
      );
      assert.match(await textOf(page, "#legend-reach"), new RegExp(`reach of ${host}, 4 cells`));
      assert.match(await textOf(page, "#legend-halo"), new RegExp(`halo radius of ${host}`));

      const windows =
        screen === "phone"
          ? [
              [568, 320],
              [320, 480],
            ]
          : [
              [1100, 420],
              [760, 360],
              [500, 300],
            ];
      for (const [width, height] of windows) {
        await page.setViewportSize({ width, height });
        const [card, legend, body, dive] = await Promise.all(
          ["#card", "#legend", "#card-body", "#dive"].map((part) => boxOf(page, part)),
        );
        assert.ok(dive.y + dive.height <= card.y + card.height, "the card's buttons are in sight");
        assert.ok(body.y + body.height <= dive.y, "the buttons lie over nothing");
        // The very smallest window has to scroll, and says so.
        if (width === 500) await page.waitForSelector("#card-body[data-more]");
        else
          assert.ok(legend.y + legend.height <= body.y + body.height + 0.5, `the legend is cut at ${width}`);
        for (const panel of ["card", "drawer"]) {
          await expectNoOverlap(page);
          assert.ok(
            (await boxOf(page, "#clear")).height > 50,
            `some sky is left by the ${panel} at ${width}`,
          );
          assert.ok((await boxOf(page, "#timeline")).width > 50);
          await page.click("#open-drawer");
        }
      }
      await expectChange(page, () => page.getByText("Back out").click());
      assert.equal(await textOf(page, "#dive"), "Dive in");
    }));

  test(`${screen}: the whole of a row answers and is marked, even if the rows move under the finger`, () =>
    share({}, async (page) => {
      await openDrawer(page);
      const row = page.locator("#list-rows tr").nth(1);
      const label = await row.locator("a").textContent();
      await row.locator("td").last().hover();
      await page.mouse.down();
      await page.locator("#list-label button").evaluate((heading) => heading.click());
      assert.notEqual(await row.locator("a").textContent(), label);
      await page.mouse.up();
      await expectText(page, "#card-label", label);
      const marked = await page.$$eval("#list-rows tr", (rows) =>
        rows
          .filter((one) => getComputedStyle(one).boxShadow !== "none")
          .map((one) => one.cells[0].textContent),
      );
      assert.deepEqual(marked, [label]);
    }));
}
