// Headless Chromium for the tests of `floppy report`, and the memories that they share. Screenshots go to target/report/.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { after, afterEach } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { binary, scratch } from "../scratch.js";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {import("playwright-core").BrowserContextOptions} Device
 */

const candidates = (process.env.PATH ?? "").split(delimiter).flatMap((dir) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(dir, name)));
const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
assert.ok(executablePath, "install Chromium, or name it in CHROMIUM");
// Chromium will not start as root with its sandbox on.
const browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid?.() !== 0, args: ["--disable-gpu", "--disable-quic"] });

/** @type {Device} */
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/**
 * Errors, dialogs and requests to the network. Any of them fails the test that caused it.
 * @type {string[]}
 */
const complaints = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(complaints.splice(0), []);
});
after(() => browser.close());

/** @type {(url: string, device?: Device) => Promise<Page>} */
export async function open(url, device = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...device });
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("dialog", (dialog) => complaints.push(`a note ran: ${dialog.message()}`));
  page.on("request", (request) => request.url().startsWith("file:") || complaints.push(request.url()));
  await page.goto(url);
  // The graph is drawn last.
  await page.waitForSelector("#pointed:not(:empty)");
  return page;
}

/** @type {(page: Page, name: string) => Promise<Buffer>} */
export const screenshot = (page, name) => page.screenshot({ path: fileURLToPath(new URL(`../../target/report/${name}.png`, import.meta.url)) });

/** @type {(page: Page, selector: string) => Promise<{x: number, y: number, width: number, height: number}>} */
export async function boxOf(page, selector) {
  const box = await page.locator(selector).first().boundingBox();
  assert.ok(box, `${selector} is not shown`);
  return box;
}

/** @type {(page: Page, selector: string) => Promise<boolean>} */
export async function isOnScreen(page, selector) {
  const { y, height } = await boxOf(page, selector);
  return y >= 0 && y + height <= (page.viewportSize()?.height ?? 0);
}

/** @type {(page: Page) => Promise<string[]>} */
export const listed = (page) => page.locator("#rows a").allInnerTexts();

/** A scratch project that can write its report, and run a command as a person would paste it. */
export function project() {
  const made = scratch();
  let reports = 0;
  /** @type {(...options: string[]) => string} */
  const report = (...options) => {
    reports += 1;
    const file = join(made.cwd, `../report-${reports}.html`);
    made.floppy("report", "-o", file, ...options);
    return pathToFileURL(file).href;
  };
  const env = { ...made.env, PATH: `${dirname(binary)}${delimiter}${made.env.PATH}` };
  /** @type {(command: string) => string} */
  const paste = (command) => execFileSync("sh", ["-c", command], { cwd: made.cwd, env, encoding: "utf8", stdio: "pipe" });
  return { ...made, report, paste };
}

/** @type {(description: string, body?: string) => string} */
export const note = (description, body = "") => `---\ndescription: ${description}\n---\n${body}\n`;
