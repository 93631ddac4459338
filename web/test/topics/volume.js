/** The 3-D mode: a box that forms, its links and sliders, saved volumes, and picking halos and subhalos. */
import assert from "node:assert/strict";
import test from "node:test";

import { hostWithSatellite } from "../../../js/test/support.js";
import { browser } from "../browser.js";
import {
  drag,
  drop,
  expectChange,
  expectInAddress,
  expectNoOverlap,
  expectText,
  halowell,
  middleOf,
  openDrawer,
  partOver,
  queryOf,
  settle,
  skyOf,
  tapAt,
  textOf,
} from "../page.js";

const BOX = { particles: 12, box: 10, seed: 3 };
const linkTo = (values) => queryOf({ mode: "volume", ...BOX, ...values });

/** The same box under Node, at the step that a link's moment means. */
function boxAt(moment) {
  const world = halowell.cosmos(BOX);
  while (world.info().a < 0.99 * moment) world.advance();
  const { halos } = world.halos();
  world.free();
  return halos;
}

const factOf = async (page, name) =>
  textOf(page, `#volume-facts div:has(dt:text-is("${name}"), button:text-is("${name}")) dd`);

async function choose(page, name, bytes) {
  const chooser = page.waitForEvent("filechooser");
  await page.click("#volume-open");
  await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });
}

function saved(world) {
  const bytes = world.save();
  world.free();
  return bytes;
}

test("a link gives the box that Node makes, whose timeline goes back and whose sliders start another", () =>
  browser.visit({ host: "isolated", query: linkTo({ moment: 0.5 }) }, async (page) => {
    const halos = boxAt(0.5);
    const epoch = `Dark matter · redshift 1.00 · 5.8 billion years old · ${halos.length} halos`;
    await expectText(page, "#epoch", epoch);
    assert.ok(partOver(await skyOf(page), 0.2) > 0.02);
    assert.match(await textOf(page, "#key"), /density: 0.1 to 10,000 × the mean/);
    assert.equal(await textOf(page, "#volume-scale"), "2 Mpc/h · 9.7 million light-years today");

    await openDrawer(page);
    await page.click("#volume-rows tr:nth-child(2) td:last-child");
    await expectText(page, "#volume-label", "Halo 2");
    assert.equal(await factOf(page, "Particles"), String(halos[1].members));
    await expectNoOverlap(page);

    await page.locator("#timeline").fill("0.42");
    // The box stands on a whole step, and there are 63 to a tenfold expansion: 1 + z = 10 ** (24 / 63).
    await expectText(page, "#epoch", "Dark matter · redshift 1.40");
    assert.ok(await page.isHidden("#volume-card"));
    await page.locator("#timeline").fill("0.5");
    await expectText(page, "#epoch", epoch);
    await expectInAddress(page, "moment", 0.499); // 10 ** (-19 / 63)

    await page.locator("#volume-omegaMatter").fill("1");
    await expectInAddress(page, "omega-m", 1);
    await page.waitForURL((url) => url.searchParams.get("moment") > 0.05);
    // A tap stops the box to find its halos. With nothing there to pick, the box plays on.
    await tapAt(page, 5, 360);
    const tapped = Number(await page.inputValue("#timeline"));
    await page.waitForFunction((a) => document.getElementById("timeline").value > 1.2 * a, tapped);
    await page.click("#play");
    await expectText(page, "#epoch", "halos");
    await settle(page);
    // With only matter, the age is two thirds of the Hubble time.
    const [, redshift, age] = /redshift ([\d.]+) · (\d+) million/.exec(await textOf(page, "#epoch"));
    assert.ok(Math.abs(age / ((2 / 3) * (9778 / 0.6736) * (1 + Number(redshift)) ** -1.5) - 1) < 0.01);
    await page.goBack();
    await expectText(page, "label:has(#volume-omegaMatter) output", "0.3153");
  }));

for (const screen of ["desktop", "phone"])
  test(`on a ${screen}, a saved volume's halo and then its subhalo are picked`, () =>
    browser.visit({ screen, query: linkTo({ moment: 0 }) }, async (page) => {
      await expectText(page, "#epoch", "0 halos");
      const world = hostWithSatellite(halowell);
      const [, satellite] = world.subhalos().subhalos;
      const bytes = saved(world);
      if (screen === "phone") {
        await openDrawer(page);
        await choose(page, "pair.halowell", bytes);
        await page.click("#open-drawer");
      } else await drop(page, "pair.halowell", bytes);
      await expectText(page, "#epoch", "pair.halowell · 2 halos");
      await settle(page);
      assert.ok(await page.isHidden("#play"));
      assert.match(await textOf(page, "#volume-recipe-title"), /new box/, "the sliders are not the file's");

      // Most particles are in the large halo, so the view starts on it.
      const [x, y] = await middleOf(page);
      await tapAt(page, x - 25, y + 20);
      await expectText(page, "#volume-label", "Halo 1");
      // The halo and its satellite were made with 1.35e10 Suns.
      assert.match(await factOf(page, "Mass"), /^1\.[34] × 10¹⁰ M☉$/);
      await expectNoOverlap(page);

      await page.click("#volume-kin a");
      await expectText(page, "#volume-label", "Subhalo 1.1");
      await page.click("#volume-close");
      await settle(page);
      const [across, down] = await middleOf(page);
      await tapAt(page, across + 5, down - 4);
      await expectText(page, "#volume-label", "Subhalo 1.1");
      assert.equal(await factOf(page, "Particles"), String(satellite.members));
      await page.click("#volume-facts button:text-is('Fastest orbit')");
      await expectText(page, "#help .asked", "Vmax");
      await page.click("#close-help");
      await page.click("#volume-close");

      if (screen === "phone") return;
      await page.click("#copy-link");
      await expectText(page, "#notices", "A link cannot hold a file");
      await page.focus("#volume-sky");
      await page.keyboard.press("Enter");
      await expectText(page, "#volume-label", "Subhalo 1.1");
      await expectChange(page, () => drag(page, [across + 100, down], [200, 60]));
      await expectChange(page, () => page.keyboard.press("+"));
      await expectChange(page, () => page.click("#whole"));

      await drop(page, "cut.halowell", bytes.subarray(0, 5000));
      await expectText(page, "#notices", "cut short");
      assert.match(await textOf(page, "#epoch"), /^pair.halowell/);

      await page.evaluate(() =>
        Object.defineProperty(navigator, "deviceMemory", { value: 0.002, configurable: true }),
      );
      await drop(page, "large.halowell", bytes);
      await expectText(page, "#notices", "1,750 particles, and this device can show 1,300");
      await page.evaluate(() => delete navigator.deviceMemory);

      const galaxy = halowell.world({ open: true });
      for (const kind of ["star", "gas"])
        galaxy.addArrays({ kind, positions: Array.from({ length: 900 }, (_, i) => Math.sin(i * i)) });
      await drop(page, "open.halowell", saved(galaxy));
      await expectText(page, "#key", "gas");
      await expectText(page, "#volume-scale", "in the file's unit");
      assert.ok(partOver(await skyOf(page), 0.2) > 0.02);
    }));
