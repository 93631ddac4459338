/** What a visitor has to fetch, and another browser. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import test from "node:test";
import { gzipSync } from "node:zlib";

import { browser, serve } from "../browser.js";
import { GROWN, halowell, openDrawer, queryOf, RECIPE, save, settle, universeAt } from "../page.js";

const built = (name) => readFile(new URL(`../../dist/${name || "index.html"}`, import.meta.url));

test("the first load is under 0.5 MB as a host would compress it, with threads or without", async (context) => {
  for (const host of ["plain", "isolated"]) {
    const names = new Set(["icon.svg"]);
    const note = (request) => names.add(new URL(request.url()).pathname.replace("/some/where/", ""));
    const prepare = (page) => page.context().on("request", note);
    await browser.visit({ host, prepare, firstVisit: true, query: "?stars=1000&block=4&moment=0" }, settle);
    assert.ok([...names].some((name) => name.endsWith(".wasm")));
    let bytes = 0;
    for (const name of names) bytes += gzipSync(await built(name)).length;
    context.diagnostic(`${host}: ${bytes} bytes`);
    assert.ok(bytes < 500_000, `${bytes} bytes from ${[...names]}`);
  }
});

/** Runs in Firefox. Playwright drives only a Firefox of its own, so the page is given this to drive itself with. */
async function smokeTest() {
  const report = (result) => fetch("report", { method: "POST", body: JSON.stringify(result) });
  const part = (id) => document.getElementById(id);
  const until = async (isSo) => {
    while (!isSo()) {
      if (!part("trouble").hidden) throw new Error(part("trouble").textContent);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  };
  const saved = async (id) => {
    await until(() => !part(id).disabled);
    const file = new Promise((resolve) => (URL.createObjectURL = (blob) => (resolve(blob), "#")));
    part(id).click();
    return file;
  };
  try {
    HTMLAnchorElement.prototype.click = () => {};
    await until(() => part("epoch").textContent.includes("expanding, 70%"));
    part("open-drawer").click();
    const csv = await (await saved("save-catalogue")).text();
    const canvas = new OffscreenCanvas(32, 32).getContext("2d");
    canvas.drawImage(await createImageBitmap(await saved("save-picture")), 0, 0, 32, 32);
    const reds = canvas.getImageData(0, 0, 32, 32).data.filter((_, i) => i % 4 === 0);
    for (const key of ["Escape", "Escape", "Enter"])
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await until(() => !part("card").hidden);
    await report({
      csv,
      reds: [Math.min(...reds), Math.max(...reds)],
      label: part("card-label").textContent,
    });
  } catch (error) {
    await report({ error: String(error) });
  }
}

/** With no names to look up, Firefox can reach nothing but the test's own server. */
const PREFERENCES = {
  "network.dns.disabled": true,
  "webgl.force-enabled": true,
  "ui.prefersReducedMotion": 1,
  "browser.aboutwelcome.enabled": false,
  "browser.preonboarding.enabled": false,
  "browser.newtabpage.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.ipc.processPrelaunch.enabled": false,
};

async function reportOfFirefox(query, signal) {
  const page = `${await built()}<script type="module">(${smokeTest})()</script>`;
  let hear;
  const report = new Promise((resolve) => (hear = resolve));
  const answer = (request, response, next) => {
    if (request.url.includes("smoke.html")) response.setHeader("Content-Type", "text/html").end(page);
    else if (request.url.endsWith("report")) hear(json(request).finally(() => response.end()));
    else next();
  };
  const plugin = { name: "smoke", configurePreviewServer: ({ middlewares }) => void middlewares.use(answer) };
  const server = await serve({}, "dist", [plugin]);
  const profile = await mkdtemp(join(tmpdir(), "halowell-firefox-"));
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  await writeFile(join(profile, "user.js"), lines.join(""));
  // Even without a window, Firefox gets WebGL only from an X server.
  const display = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x480x24"], {
    signal,
  });
  const [[number]] = await Promise.all([once(display.stdout, "data"), once(display, "spawn")]);
  const DISPLAY = `:${String(number).trim()}`;
  const firefox = spawn(
    process.env.HALOWELL_FIREFOX ?? "firefox-esr",
    ["--headless", "--no-remote", "--profile", profile, `${server.resolvedUrls.local[0]}smoke.html${query}`],
    {
      stdio: "ignore",
      signal,
      env: { ...process.env, DISPLAY, MOZ_HEADLESS_WIDTH: "560", MOZ_HEADLESS_HEIGHT: "480" },
    },
  );
  const exit = once(firefox, "exit");
  try {
    return await Promise.race([report, exit.then(() => ({ error: "Firefox ended early" }))]);
  } finally {
    firefox.kill();
    await exit.catch(() => {});
    display.kill();
    await server.close();
    await rm(profile, { recursive: true, maxRetries: 5 });
  }
}

test(
  "Firefox draws a link, picks by the keys, and saves the catalogue that Chromium does",
  { timeout: 240_000 },
  async ({ signal }) => {
    const link = { ...GROWN, pick: 0 };
    const { error, csv, reds, label } = await reportOfFirefox(queryOf(link), signal);
    assert.equal(error, undefined);
    assert.ok(reds[0] < 60 && reds[1] > 200, `a dark sky with a bright galaxy, not ${reds}`);
    assert.equal(label, halowell.label(0n));
    assert.ok(csv === universeAt(RECIPE, 0.7).csv, "the catalogue is Node's");
    await browser.share("phone", link, async (page) => {
      await openDrawer(page);
      assert.ok((await save(page, "#save-catalogue")).toString() === csv);
    });
  },
);
