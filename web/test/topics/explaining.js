/** What the page tells a visitor who has read nothing. */
import assert from "node:assert/strict";
import test from "node:test";

import { browser, SCREENS } from "../browser.js";
import {
  colorsOf,
  differenceOf,
  drag,
  expectInAddress,
  expectNoOverlap,
  expectText,
  GROWN,
  halowell,
  middleOf,
  openDrawer,
  queryOf,
  RECIPE,
  settle,
  skyOf,
  textOf,
  universeAt,
} from "../page.js";

const grown = universeAt(RECIPE, 0.7);
const labelsOf = (status) =>
  grown.galaxies.filter((row) => row.status === status).map(({ id }) => halowell.label(id));

async function greensOf(page) {
  await settle(page);
  const clip = await page.locator("#clear").boundingBox();
  return (await colorsOf(page, await page.screenshot({ clip }), 96)).map(([, green, blue]) => green - blue);
}

for (const screen of Object.keys(SCREENS)) {
  test(`${screen}: a first visit has an opening, which can be skipped for good`, () =>
    browser.visit({ screen, firstVisit: true, query: "?stars=1000&block=4&moment=0" }, async (page) => {
      await page.getByRole("region", { name: "A universe in a minute" }).waitFor();
      assert.match(await page.innerText("#opening"), screen === "phone" ? /Tap a galaxy/ : /Click a galaxy/);
      await expectNoOverlap(page);
      await page.getByRole("button", { name: "Skip" }).click();
      assert.ok(await page.isHidden("#opening"));
      await page.reload();
      await page.waitForSelector("#key li");
      assert.ok(await page.isHidden("#opening"));
    }));

  test(`${screen}: every colouring and the scaffold have a key`, () =>
    browser.share(screen, GROWN, async (page) => {
      assert.match(await page.innerText("#key"), /dense matter.*galaxy.*stream.*tail.*well/s);
      await openDrawer(page);
      await page.getByRole("combobox", { name: "Colour by" }).selectOption("motion");
      assert.match(await page.innerText("#key"), /which way it moves.*slow to fast/s);
      await page.getByRole("combobox", { name: "Colour by" }).selectOption("galaxy");
      await page.getByLabel("Show the scaffold").check();
      assert.match(await page.innerText("#key"), /each galaxy.*in no galaxy.*scaffold/s);
      assert.ok(await page.isVisible("#key"));
      await expectNoOverlap(page);
    }));

  test(`${screen}: each of the page's own words explains itself where it is used`, () => {
    const { id } = grown.galaxies.find(({ activity }) => activity === "seyfert");
    return browser.share(screen, { ...GROWN, pick: id }, async (page) => {
      const ask = async (place, name, answer) => {
        await page.locator(place).getByRole("button", { name, exact: true }).click();
        assert.match(await page.innerText("#guide"), answer);
        assert.equal(await page.locator("#guide dt:visible").count(), 1);
        await page.keyboard.press("Escape");
      };
      await ask("#status", "How stars are counted", /rises as dense gas lights/);
      await ask("#card", "Seyfert", /feeding/);
      await ask("#card", "knee", /typical large galaxy/);
      assert.ok(await page.isVisible("#card"), "Escape closed only the explanation");
      await openDrawer(page);
      await ask("#drawer", "level", /How many sites/);
      await ask("#drawer", "sites", /where a galaxy may gather/);
      await ask("#drawer", "dwarfs", /fiftieth/);
      assert.match(await textOf(page, "#epoch"), /70%/, "asking started no other universe");
      await page.click("#open-help");
      assert.match(await page.innerText("#guide"), /flat universe.*Well\s+A black hole/s);
      const unexplained = await page.$$eval("[data-term]", (words) =>
        words
          .map(({ dataset }) => dataset.term)
          .filter((term) => term && !document.querySelector(`[data-explains~=${term}]`)),
      );
      assert.deepEqual(unexplained, []);
      await page.click("#close-help");
    });
  });

  test(`${screen}: "Whole web" returns to the first view, and "Copy link" copies what is shown`, () =>
    browser.share(screen, { ...GROWN, moment: 0.695, color: "motion" }, async (page) => {
      const first = await skyOf(page);
      await drag(page, await middleOf(page), [90, 40]);
      await drag(page, await middleOf(page), [60, 10], "right");
      await page.press("#sky", "+");
      assert.ok(differenceOf(first, await skyOf(page)) > 0.02);
      await page.getByRole("button", { name: "Whole web" }).click();
      assert.ok(differenceOf(first, await skyOf(page)) < 0.002);

      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await page.getByLabel("Step").click();
      await settle(page);
      await page.getByRole("button", { name: "Copy link" }).click();
      await expectText(page, "#notices", "Link copied");
      const copied = new URL(await page.evaluate(() => navigator.clipboard.readText()));
      assert.deepEqual(
        Object.fromEntries(copied.searchParams),
        Object.fromEntries(new URLSearchParams(queryOf({ ...GROWN, color: "motion" }))),
      );
    }));

  test(`${screen}: satellites and empty wells can be listed, marked and sought`, () =>
    browser.share(screen, GROWN, async (page) => {
      await openDrawer(page);
      const listed = () => page.locator("#list-rows a").allTextContents();
      for (const [list, status] of [
        ["satellites", "satellite"],
        ["empty wells", "empty"],
      ]) {
        await page.selectOption("#listed", { label: list });
        while (await page.isVisible("#list-more")) await page.click("#list-more");
        assert.deepEqual((await listed()).sort(), labelsOf(status).sort());
      }

      const before = await greensOf(page);
      await page.getByLabel("Mark satellites").check();
      const greener = (await greensOf(page)).filter((green, i) => green > before[i] + 0.1).length;
      assert.ok(greener > 20, `satellites have green rings, not ${greener} points of them`);
      const sky = await skyOf(page);
      await page.getByLabel("Mark empty wells").check();
      assert.ok(differenceOf(sky, await skyOf(page)) > 0.002, "empty wells have rings");
      assert.match(await page.innerText("#key"), /satellite\s+empty well/);

      const sought = labelsOf("satellite").at(-1);
      await page.getByLabel("Search").fill("nothing of the kind");
      await page.getByText("No name or type has that").waitFor();
      await page.getByLabel("Search").fill(sought.toUpperCase());
      assert.deepEqual(await listed(), [sought]);
      await page.click("#list-rows td:nth-child(2)");
      await expectText(page, "#card-label", sought);
    }));

  test(`${screen}: a followed galaxy's merger is told, and going back finds it again`, () => {
    const merger = grown.events.findLast(({ kind }) => kind === "merger");
    const [gone, host] = [merger.other, merger.id].map((id) => halowell.label(id));
    const before = (merger.a - 0.005).toFixed(3);
    return browser.share(screen, { ...RECIPE, moment: before, pick: merger.other }, async (page) => {
      assert.equal(await textOf(page, "#card-label"), gone);
      await page.getByLabel("Step").click();
      await expectText(page, "#card-label", host);
      await expectText(page, "#notices", `${gone} has merged into ${host}`);
      assert.match(await page.innerText("#card-merger"), new RegExp(`^${gone} merged into it at`));
      await page.getByLabel("Timeline").fill(String(Number(before)));
      await expectText(page, "#card-label", gone);
      await expectInAddress(page, "pick", merger.other);
    });
  });
}
