/** Bad links, and browsers that cannot. */
import assert from "node:assert/strict";
import test from "node:test";

import { browser } from "../browser.js";
import {
  expectInAddress,
  expectNoOverlap,
  expectPercent,
  expectText,
  partOver,
  queryOf,
  skyOf,
} from "../page.js";

const PAUSED = { screen: "phone", query: "?moment=0.3&stars=8000" };

/** Runs some code in the worker before its own. */
const inWorker = (code) => (page) =>
  page.route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${code};${await response.text()}` });
  });

test("nonsense in the address gets defaults and messages, as text", () => {
  const markup = '<img src=x onerror="x">';
  const query = queryOf({
    preset: markup,
    seed: "18446744073709551616",
    level: "-3",
    stars: "1e99",
    block: "9".repeat(3000),
    moment: "NaN",
    pick: "0x10",
    color: "red",
    speed: "3",
    mode: "__proto__",
  });
  return browser.visit({ screen: "phone", query }, async (page) => {
    await page.waitForSelector("#notices p");
    const messages = await page.locator("#notices p").allTextContents();
    await page.press("#sky", "Space");
    assert.deepEqual(messages.map((message) => /^The link's (\w+)/.exec(message)[1]).sort(), [
      "block",
      "color",
      "level",
      "mode",
      "moment",
      "pick",
      "preset",
      "seed",
      "speed",
      "stars",
    ]);
    assert.ok(
      messages.some((message) => message.includes(markup)) &&
        messages.every((message) => message.length < 160),
    );
    assert.equal(await page.locator("img").count(), 0);
    await expectNoOverlap(page);
    await page.setViewportSize({ width: 568, height: 320 });
    await expectNoOverlap(page);
    await expectInAddress(page, "preset", "phone");
    assert.match(page.url(), /\?level=100&stars=32768&seed=1&preset=phone&block=1&moment=[\d.]+$/);
  });
});

test("a pick that does not exist is said and dropped", () =>
  browser.visit({ ...PAUSED, query: `${PAUSED.query}&pick=999999` }, async (page) => {
    await expectText(page, "#notices", "999999, is no well");
    await expectInAddress(page, "pick", null);
  }));

test("a strong desktop gets the finer mesh", () => {
  const strong = () =>
    Object.defineProperties(navigator, { hardwareConcurrency: { value: 8 }, deviceMemory: { value: 8 } });
  return browser.visit(
    { query: "?stars=1000&moment=0", prepare: (page) => page.addInitScript(strong) },
    (page) => expectInAddress(page, "block", 1),
  );
});

test("no WebGL2 is explained", () => {
  const refuse = () => (HTMLCanvasElement.prototype.getContext = () => null);
  return browser.visit({ prepare: (page) => page.addInitScript(refuse) }, (page) =>
    expectText(page, "#trouble", "needs WebGL2"),
  );
});

test("a lost context is explained, and the sky comes back with it", () =>
  browser.visit(PAUSED, async (page) => {
    await expectPercent(page, 30);
    const loser = await page.evaluateHandle(() =>
      document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
    );
    await loser.evaluate((extension) => extension.loseContext());
    await expectText(page, "#trouble", "took the WebGL context away");
    await loser.evaluate((extension) => extension.restoreContext());
    await page.waitForSelector("#trouble", { state: "hidden" });
    assert.ok(partOver(await skyOf(page), 0.4) > 0.02);
  }));

test("too little memory is explained, with a way on", () => {
  const prepare = inWorker("WebAssembly.Memory.prototype.grow = () => { throw new RangeError('refused'); }");
  return browser.visit({ query: "?stars=4000000", prepare }, async (page) => {
    await expectText(page, "#trouble", "not enough memory");
    await page.getByRole("link", { name: "Start a small universe" }).click();
    await expectText(page, "#epoch", "Universe · expanding");
    await expectInAddress(page, "stars", 32768);
  });
});

test("a host's error page in place of the engine is not blamed on the browser", async () => {
  const prepare = (page) => page.context().route("**/*.wasm", (route) => route.fulfill({ body: "<html>" }));
  const page = await browser.open({ prepare });
  await expectText(page, "#trouble", "The engine did not load");
  await page.context().close();
});

test("it runs on one thread if another does not start", () => {
  // The worker's own script is a module, so it fails as a plain one.
  const prepare = inWorker("self.Worker = class extends Worker { constructor() { super(location.href); } }");
  return browser.visit({ ...PAUSED, host: "isolated", prepare }, async (page) => {
    await expectPercent(page, 30);
    assert.equal(await page.getAttribute("body", "data-threads"), "1");
  });
});

test("a page that starts with no size is drawn once it has one, and a stranger's error does not stop it", () => {
  const hide = () => {
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync("#sky { display: none }");
  };
  return browser.visit({ ...PAUSED, prepare: (page) => page.addInitScript(hide) }, async (page) => {
    await page.waitForSelector("body[data-started]", { state: "attached" });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await page.evaluate(() => {
      document.adoptedStyleSheets = [];
      dispatchEvent(new ErrorEvent("error", { error: new Error("from an extension") }));
    });
    await expectPercent(page, 30);
    assert.ok(await page.isHidden("#trouble"));
    assert.ok(partOver(await skyOf(page), 0.4) > 0.02);
  });
});

test("no WebAssembly is explained", () =>
  browser.visit({ prepare: inWorker("delete globalThis.WebAssembly") }, (page) =>
    expectText(page, "#trouble", "needs WebAssembly"),
  ));

test("a script that does not arrive or cannot run is explained", async () => {
  const broken = (route) => route.fulfill({ contentType: "text/javascript", body: "this is no script" });
  for (const [screen, files, answer, words] of [
    ["desktop", "**/index-*.js", (route) => route.abort(), "The page did not load"],
    ["phone", "**/index-*.js", broken, "The page did not load"],
    ["phone", "**/worker-*.js", (route) => route.abort(), "The engine did not load"],
  ]) {
    const page = await browser.open({ screen, prepare: (blank) => blank.route(files, answer) });
    await page.getByRole("heading", { name: words }).waitFor();
    await page.getByRole("link", { name: "Load the page again", exact: true }).waitFor();
    await page.context().close();
  }
});

test("a script or an engine that never arrives is reported after a wait", async () => {
  for (const [screen, files] of [
    ["desktop", "**/index-*.js"],
    ["phone", "**/*.wasm"],
  ]) {
    const prepare = (blank) => blank.context().route(files, () => {});
    const page = await browser.open({ screen, prepare, waitUntil: "commit" });
    await expectText(page, "#epoch", screen === "desktop" ? "Loading" : "Making a universe");
    await page.waitForFunction(() => document.getElementById("stalled").getAnimations().length > 0);
    assert.ok((await page.isVisible("#progress")) && (await page.isHidden("#stalled")));
    await page.locator("#stalled").evaluate((words) => (words.getAnimations()[0].currentTime = 12_000));
    await page.getByText("This is taking longer than it should").waitFor();
    await page.context().close();
  }
});
