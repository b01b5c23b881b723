// A note's address and links, and the filter.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, isOnScreen, listed, note, open, project, screenshot } from "./browser.js";

const HOSTILE = `</script><script>alert(1)</script><img src=x onerror=alert(2)> [go](javascript:alert(3)) [out](https://example.com) <!--`;

const { write, report } = project();
write("notes/a-long-story.md", note("How the move went", `${"Many words on other things. ".repeat(40)}We changed a port.`));
write("notes/b-export.md", note("The export runs at night"));
write("notes/c-staging.md", note("Staging has its own port", "Ünïcode first. See [[port|the port]], [the odd one](<odd/50% ü.md>), `[[b-export]]`, [[nowhere]] and [[salary]]."));
write("notes/hostile.md", note("Markup", `[[port]] ${HOSTILE}`));
write("notes/odd/50% ü.md", note("An awkward name"));
write("notes/port.md", note("It is 5433"));
write("notes/private/salary.md", note("Confidential"));
const url = report("--dir", "notes");

/** @type {(page: import("./browser.js").Page) => Promise<?string>} */
const openNote = async (page) => ((await page.isVisible("#reader")) ? page.innerText("#reader-title") : null);

test("a note's address opens it, and Back and Forward retrace its links", async () => {
  const page = await open(`${url}#notes`);
  const scrolled = await page.evaluate(() => scrollY);
  await page.click("#rows a:text('c-staging')");
  assert.equal(page.url(), `${url}#note/c-staging.md`);
  await screenshot(page, "note");
  await page.click("#reader pre a:has-text('the odd one')");
  assert.equal(await openNote(page), "50% ü");
  assert.equal(await openNote(await open(page.url(), PHONE)), "50% ü");
  await page.goBack();
  assert.equal(await openNote(page), "c-staging");
  await page.goBack();
  assert.equal(await openNote(page), null);
  assert.equal(await page.evaluate(() => scrollY), scrolled);
  await page.goForward();
  assert.equal(await openNote(page), "c-staging");
  await page.keyboard.press("Escape");
  await page.waitForURL(`${url}#notes`);
});

test("an address that names no note says so", async () => {
  for (const path of ["private/salary.md", "100%"]) assert.equal(await openNote(await open(`${url}#note/${path}`)), "No such note");
});

test("only links to shown notes are live, and markup stays text", async () => {
  const page = await open(`${url}#note/c-staging.md`);
  assert.deepEqual(await page.locator("#reader pre a").allInnerTexts(), ["[[port|the port]]", "[the odd one](<odd/50% ü.md>)"]);
  await page.click("#reader pre a");
  assert.equal(await openNote(page), "port");
  await page.click("#reader .linked a:text('hostile')");
  assert.equal(await page.innerText("#reader pre"), `[[port]] ${HOSTILE}\n`);
  assert.equal(await page.locator("img, a:not([href^='#'])").count(), 0);
});

test("the filter ranks a name over a description, a body and part of a word", async () => {
  const page = await open(url);
  await page.fill("#filter", "port");
  const order = await listed(page);
  assert.deepEqual(order.slice(0, 2), ["port", "c-staging"]);
  assert.ok(order.indexOf("hostile") < order.indexOf("a-long-story") && order.indexOf("hostile") < order.indexOf("b-export"));
  assert.match(await page.innerText("#rows tr:has-text('a-long-story')"), /We changed a port/);
  await page.click("#columns .name button");
  assert.deepEqual(await listed(page), [...order].sort());
  await page.fill("#filter", "night (zebra");
  assert.deepEqual(await listed(page), ["b-export"]);
  assert.match(await page.innerText("#shown"), /None has all the words/);
});

test("the rows agree with the filter's box after Back and a reload", async () => {
  const page = await open(url);
  /** @type {(query: string, rows: number) => Promise<void>} */
  const expect = async (query, rows) => assert.deepEqual([await page.inputValue("#filter"), (await listed(page)).length], [query, rows]);
  await page.keyboard.press("/");
  await page.keyboard.type("night");
  await page.click("#rows a");
  await page.goBack();
  await expect("night", 1);
  await page.click("#counts a[href='#notes']");
  await expect("", 6);
  await page.goBack();
  await expect("night", 1);
  await page.goto("about:blank");
  await page.goBack();
  await expect("night", 1);
  await page.reload();
  await expect("night", 1);
  // All the typing was one step.
  await page.goBack();
  assert.equal(page.url(), url);
  await expect("", 6);
});

test("the keyboard alone finds a note, follows its link and comes back to its row", async () => {
  const page = await open(url);
  /** @type {(selector: string) => Promise<void>} */
  const tabTo = async (selector) => {
    for (let tabs = 0; !(await page.isVisible(`${selector}:focus`)); tabs += 1) {
      assert.ok(tabs < 20, `Tab does not reach ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await page.keyboard.press("/");
  await page.keyboard.type("onerror");
  assert.ok(await isOnScreen(page, "#rows"));
  await tabTo("#rows a");
  await page.keyboard.press("Enter");
  await tabTo("#reader pre a");
  await page.keyboard.press("Enter");
  assert.equal(await openNote(page), "port");
  await page.keyboard.press("Escape");
  await page.waitForURL(`${url}#notes?q=onerror`);
  assert.equal(await page.innerText(":focus"), "hostile");
});
