// The first screen, and its counts.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, boxOf, isOnScreen, listed, note, open, project, screenshot } from "./browser.js";

/** @type {(page: import("./browser.js").Page, name: string) => import("playwright-core").Locator} */
const count = (page, name) => page.locator("#counts a", { hasText: name });

/** @type {(page: import("./browser.js").Page, name: string) => Promise<string>} */
const countText = async (page, name) => (await count(page, name).innerText()).replace(/\s+/g, " ").trim();

/** A memory with errors of two kinds, a drifted note, a stale one and an undated one. */
function troubled() {
  const shop = project();
  shop.write("src/db.rs", "port = 5433\n");
  shop.floppy("add", "port", "-d", "Staging listens on 5433", "--cite", "src/db.rs", "--half", "api");
  shop.floppy("add", "fridays", "-d", "Nobody deploys on Fridays", "--as-of", "2020-01-01");
  shop.write(".agent-memory/retries.md", note("The gateway bans a fourth retry"));
  shop.git("add", "--all");
  shop.git("commit", "--quiet", "-m", "Notes");
  shop.write("src/db.rs", "port = 6543\n");
  appendFileSync(join(shop.cwd, ".agent-memory/MEMORY.md"), `- [Gone](gone.md)\n${"More.\n".repeat(200)}`);
  return shop;
}
const shop = troubled();
const url = shop.report();

test("the first screen has the verdict and next command of bare floppy, in each theme and on a phone", async () => {
  const said = shop.floppy().split("\n");
  const lint = said.findIndex((line) => line.startsWith("Lint"));
  const [tally, ...rest] = said.slice(lint, -1).map((line) => line.slice("Lint    ".length));
  const next = rest.pop();
  assert.match(tally, /errors/);
  const backgrounds = new Set();
  for (const [name, device] of Object.entries({ light: {}, dark: { colorScheme: /** @type {const} */ ("dark") }, phone: PHONE })) {
    const page = await open(url, device);
    assert.equal(await page.textContent("#verdict h2"), tally);
    assert.deepEqual(await page.locator(".worst li").allTextContents(), rest.map((line) => line.replaceAll("`", "")));
    assert.equal(await page.innerText("#verdict .command code"), next);
    assert.ok(await isOnScreen(page, "#verdict"), `${name} has to scroll for the verdict`);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth), `${name} scrolls sideways`);
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    await screenshot(page, name);
  }
  assert.equal(backgrounds.size, 2);
});

test("problems and proposals come before the pictures", async () => {
  const page = await open(url);
  const tops = [];
  for (const section of ["#verdict", "#problems", "#proposals", "#history", "#graph"]) tops.push((await boxOf(page, section)).y);
  assert.deepEqual(tops, [...tops].sort((a, b) => a - b));
  assert.match(await page.innerText("#problems"), /index-truncated[^]*drifted-note/);
  assert.match(await page.innerText("#loads"), /The host stops here/);
  assert.equal(await page.locator("#history polyline").count(), 2);
});

test("each count leads to what it counts", async () => {
  const page = await open(url, PHONE);
  for (const [name, notes] of Object.entries({ Drifted: ["port"], Stale: ["fridays"], Undated: ["retries"], Notes: ["fridays", "port", "retries"] })) {
    assert.equal(await count(page, name).locator("strong").innerText(), String(notes.length));
    await count(page, name).click();
    assert.deepEqual(await listed(page), notes);
    assert.ok(await isOnScreen(page, "#shown"));
  }
  const overview = JSON.parse(shop.floppy("--json"));
  for (const name of ["errors", "warnings"]) {
    assert.equal(await count(page, name).locator("strong").innerText(), String(overview[name]));
    await count(page, name).click();
    assert.ok(await isOnScreen(page, `#${name} h3`));
    const byRule = await page.locator(`#${name} .badge`).allInnerTexts();
    assert.equal(byRule.reduce((sum, figure) => sum + Number(figure), 0), overview[name]);
  }
});

test("notes with no date are not counted as fresh", async () => {
  assert.equal(await countText(await open(url), "Stale"), "Stale 1 of 2 dated");
  const { write, report } = project();
  write("plain/a.md", note("One fact"));
  write("plain/b.md", "Another, with no frontmatter.\n");
  const page = await open(report("--dir", "plain"));
  assert.equal(await countText(page, "Stale"), "Stale – none is dated");
  assert.equal(await countText(page, "Undated"), "Undated 2 age unknown");
});

test("an empty memory says to add a note", async () => {
  const { floppy, report } = project();
  const page = await open(report());
  assert.equal(await page.innerText("#verdict .command code"), JSON.parse(floppy("--json")).next);
  assert.equal(await page.innerText("#shown"), "0 notes");
});

test("the next command and lint's help work when pasted for a folder with an awkward name", async () => {
  const { cwd, write, floppy, report, paste } = project();
  const dir = "Ann's $notes";
  write(`${dir}/issue.md`, note("The fix for issue #735"));
  const page = await open(report("--dir", dir), { permissions: ["clipboard-read", "clipboard-write"] });
  const { next } = JSON.parse(floppy("--json", "--dir", dir));
  assert.equal(await page.innerText("#problems .help code"), next);
  await page.click("#verdict button");
  await page.waitForSelector("#verdict button:text('Copied')");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), next);
  paste(next);
  assert.match(readFileSync(join(cwd, dir, "issue.md"), "utf8"), /"The fix for issue #735"/);
});

test("a command quotes the name of a note", async () => {
  const { cwd, write, floppy, report, paste } = project();
  write("db.rs", "port = 5433\n");
  floppy("add", "port", "-d", "Staging listens on 5433", "--cite", "db.rs");
  renameSync(join(cwd, ".agent-memory/port.md"), join(cwd, ".agent-memory/the port; false.md"));
  write("db.rs", "port = 6543\n");
  const page = await open(`${report()}#note/the port; false.md`);
  const commands = await page.locator("code", { hasText: "floppy verify" }).allTextContents();
  assert.ok(commands.length > 0);
  for (const command of commands) assert.match(paste(`${command} || true`), /db\.rs/);
});

test("a private note's problem is counted, and nothing names the note", async () => {
  const { cwd, write, floppy, report } = project();
  write("pay.csv", "1\n");
  floppy("add", "salary", "-d", "Confidential", "--scope", "private", "--cite", "pay.csv");
  write("pay.csv", "2\n");
  assert.equal(JSON.parse(floppy("--json")).next, "floppy verify salary");

  const page = await open(report());
  assert.doesNotMatch(await page.content(), /salary|Confidential|pay\.csv/);
  assert.equal(await page.textContent("#verdict h2"), "1 warning");
  assert.equal(await page.innerText("#verdict .command code"), "floppy lint");
  assert.equal(await countText(page, "Notes"), "Notes 0 and 1 private");
  assert.match(await page.innerText("#problems"), /leaves out 1 warning in private files/);
  assert.equal(await (await open(report("--private"))).innerText("#verdict .command code"), "floppy verify salary");

  rmSync(join(cwd, ".agent-memory/MEMORY.md"));
  assert.equal(await (await open(report("--private"))).innerText("#verdict .command code"), "floppy init");
});
