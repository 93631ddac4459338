/** The game inside the npm package, played with a mouse. */
import assert from "node:assert/strict";
import test from "node:test";

import { browser } from "../browser.js";

test("the package's example draws, and its well follows the pointer and eats stars", () =>
  browser.visit({ host: "package", query: "example/index.html", deviceScaleFactor: 1 }, async (page) => {
    await page.getByText("Stars eaten: 0").waitFor();
    const box = await page.locator("canvas").boundingBox();
    const moveTo = (x, y) => page.mouse.move(box.x + (x / 96) * box.width, box.y + (y / 64) * box.height);
    await moveTo(12, 52);
    await page.mouse.down();
    await moveTo(48, 48);
    await page.getByText(/Stars eaten: \d\d/).waitFor();
    await page.mouse.up();
    const color = await page.evaluate(() => [
      ...document.querySelector("canvas").getContext("2d").getImageData(480, 480, 1, 1).data,
    ]);
    assert.deepEqual(color, [255, 215, 0, 255]);
  }));
