/** The built page in a real Chromium, served on loopback from a sub-path. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import { preview } from "vite";

import { ISOLATION } from "../vite.config.js";
import { goTo, queryOf, settle } from "./page.js";

/** Drawing is in software, so the pixels are few. */
export const SCREENS = {
  desktop: { viewport: { width: 1280, height: 720 }, deviceScaleFactor: 0.25 },
  phone: { viewport: { width: 390, height: 760 }, deviceScaleFactor: 0.5, isMobile: true, hasTouch: true },
};

/** The page's own pictures are costly enough, without emulating a graphics card for its panels or the browser's toolbar. */
const CHROMIUM_OPTIONS = [
  "--enable-gpu",
  "--ignore-gpu-blocklist",
  "--use-angle=gl-egl",
  "--disable-gpu-compositing",
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton",
  "--disable-quic",
];

/** Mesa draws in software with no display, in under half the time of Chromium's own SwiftShader. Threads would only add to it. */
const MESA = { EGL_PLATFORM: "surfaceless", LIBGL_ALWAYS_SOFTWARE: "1", LP_NUM_THREADS: "0" };

export function serve(headers, outDir = "dist", plugins = []) {
  const root = fileURLToPath(new URL("..", import.meta.url));
  return preview({
    root,
    configFile: false,
    plugins,
    base: "/some/where/",
    appType: "mpa",
    build: { outDir },
    logLevel: "silent",
    preview: { host: "127.0.0.1", port: 0, headers },
  });
}

async function launch() {
  const servers = {
    plain: await serve({}),
    isolated: await serve(ISOLATION),
    package: await serve({}, "../js"),
  };
  const browser = await chromium.launch({
    executablePath:
      process.env.HALOWELL_CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: CHROMIUM_OPTIONS,
    env: { ...process.env, ...MESA },
  });
  let shared;
  return {
    /** The page's `problems` gathers console errors, exceptions, failed requests and any to another address. */
    async open({
      screen = "desktop",
      host = "plain",
      query = "",
      prepare,
      firstVisit,
      waitUntil,
      ...options
    } = {}) {
      const [base] = servers[host].resolvedUrls.local;
      const seen = {
        origin: new URL(base).origin,
        localStorage: [{ name: "halowell-opening-seen", value: "true" }],
      };
      const context = await browser.newContext({
        ...SCREENS[screen],
        reducedMotion: "reduce",
        storageState: { cookies: [], origins: firstVisit ? [] : [seen] },
        ...options,
      });
      const page = Object.assign(await context.newPage(), { problems: [], screen });
      page.setDefaultTimeout(60_000);
      page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
      page.on("pageerror", (error) => page.problems.push(String(error)));
      context.on(
        "request",
        (request) => request.url().startsWith(base) || page.problems.push(`asked for ${request.url()}`),
      );
      context.on(
        "response",
        (response) => response.status() < 400 || page.problems.push(`missed ${response.url()}`),
      );
      await prepare?.(page);
      await page.goto(base + query, { waitUntil });
      return page;
    },
    /** Runs a test on a page that must have no problems, and closes it. */
    async visit(options, use) {
      const page = await this.open(options);
      try {
        await use(page);
        assert.deepEqual(page.problems, []);
      } finally {
        await page.context().close();
      }
    },
    /**
     * The same on a page that tests share, since loading one costs more than most tests do. It comes to `values` as it would by
     * Back, with the drawer shut. Each screen has another host, so that both the threaded and the plain engine are used.
     */
    async share(screen, values, use) {
      if (shared?.screen !== screen) {
        await shared?.context().close();
        const host = screen === "desktop" ? "isolated" : "plain";
        shared = await this.open({ screen, host, query: queryOf(values) });
        await settle(shared);
      } else {
        await goTo(shared, values);
      }
      const page = shared;
      shared = undefined;
      try {
        await use(page);
        assert.deepEqual(page.problems, []);
        await page.setViewportSize(SCREENS[screen].viewport);
        if (await page.isVisible("#drawer")) await page.keyboard.press("Escape");
        await page.keyboard.press("Escape");
        await page.evaluate(() => document.getElementById("notices").replaceChildren());
        shared = page;
      } finally {
        if (!shared) await page.context().close();
      }
    },
    async close() {
      await browser.close();
      await Promise.all(Object.values(servers).map((server) => server.close()));
    },
  };
}

/** Starting one costs seconds, so all the topics that a process runs have the same. */
export const browser = await launch();
after(() => browser.close());
