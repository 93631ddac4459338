/** The address, the history, the timeline, the notices, and what is saved. */
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import test from "node:test";

import { browser, SCREENS } from "../browser.js";
import {
  brightnessOf,
  differenceOf,
  expectInAddress,
  expectPercent,
  expectText,
  GROWN,
  openDrawer,
  partOver,
  queryOf,
  RECIPE,
  save,
  settle,
  skyOf,
  textOf,
  universeAt,
} from "../page.js";

const grown = universeAt(RECIPE, 0.7);

async function seek(page, moment) {
  await page.getByLabel("Timeline").fill(String(moment));
  await settle(page);
}

/** Keeps the worker from taking steps toward a moment, so that a journey lasts as long as a test needs. */
function holdJourneys(page, held) {
  return page.evaluate((holding) => {
    const post = (window.unheld ??= Worker.prototype.postMessage);
    Worker.prototype.postMessage = function (request) {
      if (holding && request.method === "seek") window.release = () => post.call(this, request);
      else post.call(this, request);
    };
    if (!holding) window.release();
  }, held);
}

/** Presses a button, and gives its file with the timeline's moment at that very instant. */
async function saveNow(page, id) {
  const [download, moment] = await Promise.all([
    page.waitForEvent("download"),
    page.evaluate((name) => {
      document.getElementById(name).click();
      return Number(document.getElementById("timeline").value);
    }, id),
  ]);
  return { file: await readFile(await download.path()), name: download.suggestedFilename(), moment };
}

for (const screen of Object.keys(SCREENS)) {
  const share = (values, use) => browser.share(screen, { ...GROWN, ...values }, use);

  test(`${screen}: the timeline goes back to the same catalogue, and a step goes on from there`, () =>
    share({ moment: 0.95 }, async (page) => {
      await openDrawer(page);
      await seek(page, 0.695);
      await expectInAddress(page, "moment", 0.695);
      assert.match(await page.getAttribute("#timeline", "aria-valuetext"), /^69.5%/);
      assert.match(await page.getAttribute("#list-rows a", "href"), /moment=0.695&pick=/);
      await page.getByLabel("Step").click();
      await expectInAddress(page, "moment", 0.7);
      assert.ok((await save(page, "#save-catalogue")).toString() === grown.csv);
      assert.equal(await textOf(page, "#notices"), "");
    }));

  test(`${screen}: what is saved is the moment on the screen, while travelling or playing`, () =>
    share({ pick: 0 }, async (page) => {
      const withCard = await brightnessOf(page, (await saveNow(page, "save-picture")).file, 15);
      await openDrawer(page);
      await holdJourneys(page, true);
      await page.getByLabel("Timeline").fill("0.2");
      await page.waitForFunction(() => window.release);
      const travelling = await saveNow(page, "save-catalogue");
      assert.ok(travelling.file.toString() === grown.csv && travelling.name.endsWith("a0.700.csv"));
      // The followed galaxy is in the middle of the picture, wherever the panels have put it on the screen.
      const { file } = await saveNow(page, "save-picture");
      assert.ok(partOver(await brightnessOf(page, file), 0.5) > 0.01);
      const withDrawer = await brightnessOf(page, file, 15);
      const [middle, difference] = [withDrawer[7 * 15 + 7], differenceOf(withCard, withDrawer)];
      assert.ok(partOver(withDrawer, middle) < 0.05, `the middle, at ${middle}, is not among the brightest`);
      assert.ok(difference < 0.001, `the panels changed the picture by ${difference}`);
      await holdJourneys(page, false);
      await settle(page);

      await page.click("#play");
      await expectText(page, "#epoch", /expanding, (?!20%)/);
      const playing = await saveNow(page, "save-catalogue");
      await page.click("#play");
      assert.ok(playing.name.endsWith(`a${playing.moment.toFixed(3)}.csv`));
      assert.ok(playing.file.toString() === universeAt(RECIPE, playing.moment - 1e-9).csv);
    }));

  test(`${screen}: a held notice outlasts a notch back, and a notice is shown once at a time`, () =>
    share({ moment: 0.45, quiet: true }, async (page) => {
      await openDrawer(page);
      for (const moment of [0.55, 0.545]) await seek(page, moment);
      assert.equal(await textOf(page, "#notices"), "");
      await page.getByLabel("Quiet notices").uncheck();
      assert.equal(await textOf(page, "#notices"), "half grown");
      for (const moment of [0.4, 0.6]) await seek(page, moment);
      assert.equal(await textOf(page, "#notices"), "half grown");
    }));

  test(`${screen}: another universe says that it is being made, has no pick, and Back returns to the one before`, () =>
    share({}, async (page) => {
      await openDrawer(page);
      const sky = await skyOf(page);
      await page.getByLabel("Level").fill("lots");
      await page.getByText("Start again").click();
      assert.match(
        await page.getByLabel("Level").evaluate((field) => field.validationMessage),
        /whole number from 1 to/,
      );
      await page.getByLabel("Level").fill("60");
      await page.getByLabel("Seed").fill("18446744073709551615");
      await page.locator("[name=stars]").fill("5,000");
      const atOnce = await page.evaluate(() => {
        document.querySelector("#list-rows a").click();
        document.getElementById("recipe").requestSubmit();
        return [
          document.getElementById("epoch").textContent,
          document.getElementById("progress").checkVisibility(),
        ];
      });
      assert.deepEqual(atOnce, ["Making a universe of 5,000 particles…", true]);
      await expectText(page, "#epoch", /expanding, 1?\d%/);
      assert.match(page.url(), /level=60&stars=5000&seed=18446744073709551615/);
      assert.equal(await page.getAttribute("#card", "hidden"), "");

      await page.getByText("Another seed").click();
      await page.waitForURL(/seed=\d{1,6}&/);
      await page.goBack();
      await expectInAddress(page, "seed", "18446744073709551615");
      await page.goBack();
      await expectPercent(page, 70);
      assert.ok(differenceOf(sky, await skyOf(page)) < 0.002);
      assert.equal(await page.getByLabel("Seed").inputValue(), "5");
    }));

  test(`${screen}: a link that takes a while shows its progress over a sky that is not black`, () =>
    share({}, async (page) => {
      // The worker gets to make its first report of the way, and then has to wait.
      await page.evaluate(
        (query) => {
          const post = Worker.prototype.postMessage;
          let seeks = 0;
          Worker.prototype.postMessage = function (request) {
            if (request.method !== "seek") return post.call(this, request);
            if (seeks++ === 0) return post.call(this, request);
            Worker.prototype.postMessage = post;
            window.resume = () => post.call(this, request);
          };
          history.pushState(null, "", query);
          dispatchEvent(new PopStateEvent("popstate"));
        },
        queryOf({ preset: "desktop", block: 1, stars: 8000, moment: 1 }),
      );
      await page.waitForFunction(() => window.resume);
      assert.match(await textOf(page, "#epoch"), /^Travelling · \d+%, on the way to 100%$/);
      assert.ok(await page.locator("#progress").evaluate(({ value }) => value > 0 && value < 1));
      const clip = await page.locator("#clear").boundingBox();
      assert.ok(partOver(await brightnessOf(page, await page.screenshot({ clip })), 0.12) > 0.3);
      await page.getByLabel("Timeline").fill("0.05");
      await page.evaluate(() => window.resume());
      await expectPercent(page, 5);
    }));

  test(`${screen}: after a reload, or leaving and coming Back, the controls and the sky are as they were`, () =>
    share({ moment: 0.05 }, async (page) => {
      await openDrawer(page);
      await page.getByRole("combobox", { name: "Colour by" }).selectOption("motion");
      await page.getByLabel("Speed").selectOption("4");
      await page.getByLabel("Show the scaffold").check();
      await page.getByLabel("Quiet notices").check();
      const sky = await skyOf(page);
      // This keeps the browser from caching the page whole, so Back loads it anew.
      await page.evaluate(() => addEventListener("unload", () => {}));
      await page.goto("about:blank");
      await page.goBack();
      await expectPercent(page, 5);
      await openDrawer(page);
      assert.deepEqual(
        await page.$$eval("#speed, #coloring, #scaffold, #quiet", (all) =>
          all.map((one) => one.checked ?? one.value),
        ),
        ["4", "motion", true, true],
      );
      assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
      assert.ok(differenceOf(sky, await skyOf(page)) < 0.002);
      assert.match(page.url(), /moment=0.05&color=motion&scaffold=true&speed=4&quiet=true$/);
    }));
}
