// Drives `floppy report` in headless Chromium. Screenshots go to target/report/.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { scratch } from "./scratch.js";

const candidates = (process.env.PATH ?? "").split(delimiter).flatMap((dir) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(dir, name)));
const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
assert.ok(executablePath, "install Chromium, or name it in CHROMIUM");
// Chromium will not start as root with its sandbox on.
const browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid?.() !== 0, args: ["--disable-gpu", "--disable-quic"] });

/** @type {string[]} */
const complaints = [];

/** @type {(file: string, options?: import("playwright-core").BrowserContextOptions) => Promise<import("playwright-core").Page>} */
async function open(file, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("dialog", (dialog) => complaints.push(`a note ran: ${dialog.message()}`));
  page.on("request", (request) => request.url().startsWith("file:") || complaints.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  return page;
}

const { cwd, write, floppy, git } = scratch();
const hostile = `</script><script>alert(1)</script><img src=x onerror=alert(2)> [go](javascript:alert(3)) <!--`;
write("src/db.rs", "port = 5433\n");
floppy("add", "port", "-d", "Staging listens on 5433", "--cite", "src/db.rs", "--half", "api");
floppy("add", "hostile", "-d", hostile, "--body", `${hostile} See [[port]].`, "--as-of", "2020-01-01");
floppy("add", "salary", "-d", "Confidential", "--scope", "private");
git("add", "--all");
git("commit", "--quiet", "-m", "Notes");
write("src/db.rs", "port = 6543\n");
write(".agent-memory/MEMORY.md", `${readFileSync(join(cwd, ".agent-memory/MEMORY.md"))}${"More.\n".repeat(200)}`);
floppy("report", "-o", "small.html");
assert.doesNotMatch(readFileSync(join(cwd, "small.html"), "utf8"), /salary|Confidential/);

const page = await open(join(cwd, "small.html"));
assert.match(await page.innerText("#loads"), /The host stops here/);
assert.match(await page.innerText("#findings"), /index-truncated[^]*drifted-note/);
assert.equal(await page.locator("#history polyline").count(), 2);

// From here on, the keyboard alone.
await page.keyboard.press("/");
await page.keyboard.type("onerror");
assert.equal(await page.innerText("#shown"), "1 of 1 note");
for (let tabs = 0; tabs < 9; tabs += 1) await page.keyboard.press("Tab");
await page.keyboard.press("Enter");
assert.ok((await page.innerText("#reader pre")).includes(hostile));
assert.equal(await page.locator("img, a[href^='javascript']").count(), 0);
await page.keyboard.press("Tab");
await page.keyboard.press("Enter");
assert.match(await page.innerText("#reader"), /floppy verify port/);
await page.keyboard.press("Escape");
await page.focus("#graph");
await page.keyboard.press("ArrowRight");
await page.keyboard.press("Enter");
assert.equal(await page.innerText("#reader-title"), "port");

for (let number = 0; number < 10_000; number += 1) {
  write(`many/half-${number % 9}/note-${number}.md`, `Fact number ${number}. See [[note-${(number * 7) % 10_000}]].\n`);
}
floppy("report", "--dir", "many", "-o", "large.html");
const large = await open(join(cwd, "large.html"));
assert.equal(await large.locator("#rows tr").count(), 50);
await large.fill("#filter", "number 9999.");
assert.equal(await large.innerText("#shown"), "1 of 1 note");

const shots = fileURLToPath(new URL("../target/report/", import.meta.url));
const shown = process.argv[2] ?? join(cwd, "small.html");
const backgrounds = new Set();
for (const [name, colorScheme, width] of /** @type {const} */ ([["light", "light", 1280], ["dark", "dark", 1280], ["phone", "light", 360]])) {
  const view = await open(shown, { colorScheme, viewport: { width, height: 900 } });
  assert.ok(await view.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} scrolls sideways`);
  backgrounds.add(await view.evaluate(() => getComputedStyle(document.body).backgroundColor));
  await view.screenshot({ path: join(shots, `${name}.png`), fullPage: true, clip: { x: 0, y: 0, width, height: name === "phone" ? 2800 : 1560 } });
}
assert.equal(backgrounds.size, 2);
assert.deepEqual(complaints, []);
await browser.close();
console.log("Report: text stays text, the keyboard reaches everything, and 10,000 notes load");
