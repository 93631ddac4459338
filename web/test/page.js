/** What a visitor does and sees. */
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { load } from "halowell";

import { distance } from "../../js/test/support.js";

export const halowell = await load();

export const textOf = async (page, selector) => (await page.textContent(selector)).trim();

export async function expectText(page, selector, text) {
  await page.locator(selector).filter({ hasText: text }).first().waitFor();
}

export const expectPercent = (page, percent) => expectText(page, "#epoch", `expanding, ${percent}%`);

export async function percentOf(page) {
  await expectText(page, "#epoch", "expanding");
  return Number(/(\d+)%/.exec(await textOf(page, "#epoch"))[1]);
}

export function expectInAddress(page, name, value) {
  return page.waitForURL((url) => url.searchParams.get(name) === (value === null ? null : String(value)));
}

/** The same universe under Node, to say what the page should show. */
export function universeAt(recipe, moment) {
  const world = halowell.universe(recipe);
  while (world.info().a < moment) world.advance();
  world.index.refresh();
  const { marks } = world.stage.build();
  const result = {
    marks,
    galaxies: world.index.galaxies(),
    csv: world.index.csv(),
    events: world.events(),
    side: world.info().size[0],
  };
  world.free();
  return result;
}

/** A small universe, at a moment when it has every sort of thing to show. */
export const RECIPE = { preset: "phone", level: 100, stars: 8000, block: 1, seed: 5 };
export const GROWN = { ...RECIPE, moment: 0.7 };
export const MANY_GALAXIES = { ...RECIPE, preset: "desktop", level: 25, block: 4 };

/** Of some marks, the one that is furthest from anything else that could take its tap, and how far that is. */
export function loneliest({ marks, side }, candidates) {
  const roomOf = ({ id, position }) =>
    Math.min(
      ...marks
        .filter((mark) => mark.id !== id)
        .map(
          (mark) => distance(position, mark.position, [side, side]) - Math.max(mark.galaxyRadius, mark.size),
        ),
    );
  return candidates
    .map((mark) => ({ ...mark, room: roomOf(mark) / side }))
    .sort((a, b) => b.room - a.room)[0];
}

export const queryOf = (values) => `?${new URLSearchParams(values)}`;

/** Where the camera's target is on the screen. */
export function middleOf(page) {
  return page.locator("#crosshair").evaluate(({ style }) => [style.left, style.top].map(parseFloat));
}

/** Until the view has drawn all that it had to. */
export function settle(page) {
  return page.evaluate(async () => {
    const busy = () =>
      [...document.querySelectorAll("[aria-busy=true], #progress")].some((sign) => sign.checkVisibility());
    const deadline = performance.now() + 60_000;
    for (let calm = 0; calm < 3; calm = busy() ? 0 : calm + 1) {
      if (performance.now() > deadline) throw new Error("the sky did not come to rest");
      await new Promise(requestAnimationFrame);
    }
  });
}

/** Changes the address as Back and Forward do, without loading the page again. */
export async function goTo(page, values) {
  await page.evaluate((query) => {
    history.replaceState(null, "", query);
    dispatchEvent(new PopStateEvent("popstate"));
  }, queryOf(values));
  await settle(page);
}

/** Makes each picture stand for so many seconds, so that a long wait takes few of them. Without seconds, it ends that. */
export function hurry(page, seconds) {
  return page.evaluate((step) => {
    const request = (window.unhurried ??= window.requestAnimationFrame);
    let [last, ahead] = [0, performance.now()];
    const hurried = (draw) =>
      request((now) => {
        if (now !== last) ahead += 1000 * step;
        last = now;
        draw(ahead);
      });
    window.requestAnimationFrame = step ? hurried : request;
  }, seconds);
}

export async function tapAt(page, x, y) {
  await (page.screen === "phone" ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
}

export async function drag(page, [x, y], [across, down], button = "left") {
  await page.mouse.move(x, y);
  await page.mouse.down({ button });
  await page.mouse.move(x + across, y + down);
  await page.mouse.up({ button });
}

export function drop(page, name, bytes) {
  return page.evaluate(
    ([fileName, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(
        new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], fileName),
      );
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, Buffer.from(bytes).toString("base64")],
  );
}

export async function openDrawer(page) {
  await page.click("#open-drawer");
  await settle(page);
}

export async function save(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFile(await download.path());
}

/** A picture's red, green and blue from 0 to 1, at so many points across and down. */
export function colorsOf(page, png, columns) {
  return page.evaluate(
    async ([base64, size]) => {
      const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]), {
        resizeWidth: size,
        resizeHeight: size,
        resizeQuality: "high",
      });
      const context = new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true });
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, size, size);
      return Array.from({ length: size * size }, (_, i) =>
        Array.from(data.subarray(4 * i, 4 * i + 3), (value) => value / 255),
      );
    },
    [png.toString("base64"), columns],
  );
}

export async function brightnessOf(page, png, columns = 64) {
  return (await colorsOf(page, png, columns)).map((color) => Math.max(...color));
}

/** The sky alone, in the part of the screen that no panel covers. */
export async function skyOf(page, columns) {
  await settle(page);
  return brightnessOf(
    page,
    await page.screenshot({ clip: await page.locator("#clear").boundingBox() }),
    columns,
  );
}

export const partOver = (values, least) => values.filter((value) => value > least).length / values.length;

export const differenceOf = (first, second) =>
  first.reduce((sum, value, i) => sum + Math.abs(value - second[i]), 0) / first.length;

/** Does something, and requires that the sky then looks different. */
export async function expectChange(page, act) {
  const before = await skyOf(page);
  await act();
  assert.ok(differenceOf(before, await skyOf(page)) >= 0.01, `no change after ${act}`);
}

/** The points of the uncovered sky that have a kind of colour, out of so many across and down. */
export async function pointsOf(page, hasColor, columns = 96) {
  await settle(page);
  const clip = await page.locator("#clear").boundingBox();
  const colors = await colorsOf(page, await page.screenshot({ clip }), columns);
  return [...colors.keys()]
    .filter((i) => hasColor(colors[i]))
    .map((i) => [
      clip.x + (((i % columns) + 0.5) * clip.width) / columns,
      clip.y + ((Math.floor(i / columns) + 0.5) * clip.height) / columns,
    ]);
}

export const isGold = ([red, green, blue]) => red > 0.4 && green > blue && red > 1.3 * blue;

export async function expectNoOverlap(page) {
  const { width, height } = page.viewportSize();
  const boxes = [];
  const selectors = "h1 #modes #actions #epoch #notices #opening #card #banner #key #bar #drawer".split(" ");
  for (const [selector, box] of await page.evaluate(
    (all) => all.map((one) => [one, document.querySelector(one).getBoundingClientRect().toJSON()]),
    selectors,
  )) {
    if (!box.height) continue;
    assert.ok(
      box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height,
      `${selector} is off the screen`,
    );
    for (const other of boxes) {
      const apart = (start, length) =>
        Math.max(box[start] - other[start] - other[length], other[start] - box[start] - box[length]) > -0.5;
      assert.ok(apart("x", "width") || apart("y", "height"), `${selector} overlaps ${other.selector}`);
    }
    boxes.push({ ...box, selector });
  }
}
