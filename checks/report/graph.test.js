// The graph's labels, zoom and clusters.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, boxOf, listed, open, project, screenshot } from "./browser.js";

/** @typedef {import("./browser.js").Page} Page */

const TOPICS = ["billing", "deploy", "search", "uploads"];

/**
 * The report on one flat folder whose notes link within their topic, and now and then to another.
 * @type {(notesPerTopic: number) => string}
 */
function topical(notesPerTopic) {
  const { write, report } = project();
  TOPICS.forEach((topic, position) => {
    for (let number = 0; number < notesPerTopic; number += 1) {
      const links = [0, (number * 7 + 1) % notesPerTopic].map((other) => `[[${topic}-${other}]]`);
      if (number === 5) links.push(`[[${TOPICS.at(position - 1)}-0]]`);
      write(`notes/${topic}-${number}.md`, `Fact ${number} of ${topic}. ${links.join(" ")}\n`);
    }
  });
  return `${report("--dir", "notes")}#links`;
}
const small = topical(8);

/** @type {(page: Page) => Promise<string[]>} */
const noteLabels = (page) => page.locator("#labels span:not(.cluster)").allInnerTexts();

/** @type {(page: Page, text: string) => Promise<void>} */
async function clickLabel(page, text) {
  const { x, y, width, height } = await boxOf(page, `#labels span:text-is('${text}')`);
  await page.mouse.click(x + width / 2, y + height / 2);
}

test("notes have labels that do not overlap, and a label opens its note", async () => {
  const page = await open(small);
  const boxes = await page.locator("#labels span").evaluateAll((labels) => labels.map((label) => label.getBoundingClientRect().toJSON()));
  assert.ok(boxes.length >= 24);
  boxes.forEach((a, at) => {
    for (const b of boxes.slice(at + 1)) assert.ok(a.right <= b.left + 1 || b.right <= a.left + 1 || a.bottom <= b.top + 1 || b.bottom <= a.top + 1);
  });
  await screenshot(page, "graph");
  const [name] = await noteLabels(page);
  await clickLabel(page, name);
  assert.equal(await page.innerText("#reader-title"), name);
});

test("the buttons, the keys and the wheel zoom, a drag moves, and Fit undoes it", async () => {
  const page = await open(small);
  const picture = () => page.innerHTML("#labels");
  const [fitted, labelled] = [await picture(), (await noteLabels(page)).length];
  const { x, y } = await boxOf(page, "#graph");
  const zooms = [
    () => page.click("#zoom-in"),
    () => page.press("#graph", "+"),
    async () => {
      await page.mouse.move(x + 5, y + 5);
      await page.keyboard.down("Control");
      await page.mouse.wheel(0, -300);
      await page.keyboard.up("Control");
    },
  ];
  for (const zoom of zooms) {
    await zoom();
    await page.waitForFunction((before) => document.querySelectorAll("#labels span").length < before, labelled);
    await page.click("#zoom-fit");
    assert.equal(await picture(), fitted);
  }
  await page.mouse.move(x + 300, y + 200);
  await page.mouse.down();
  await page.mouse.move(x + 400, y + 200, { steps: 4 });
  await page.mouse.up();
  assert.notEqual(await picture(), fitted);
  assert.equal(page.url(), small);
});

test("on a phone a pinch zooms, and a tap opens a note", async () => {
  const page = await open(small, PHONE);
  const { x, y, width, height } = await boxOf(page, "#graph");
  const fitted = await page.innerHTML("#labels");
  const touch = await page.context().newCDPSession(page);
  /** @type {(gap: number) => {x: number, y: number}[]} */
  const fingers = (gap) => [-gap, gap].map((offset) => ({ x: x + width / 2 + offset, y: y + height / 2 }));
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(80) });
  for (const gap of [100, 110, 120]) await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(gap) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert.notEqual(await page.innerHTML("#labels"), fitted);
  assert.equal(await page.evaluate(() => visualViewport?.scale), 1);
  const [name] = await noteLabels(page);
  const label = await boxOf(page, "#labels span");
  await page.touchscreen.tap(label.x + label.width / 2, label.y + label.height / 2);
  await page.waitForSelector(`#reader-title:text-is('${name}')`);
});

test("the arrow keys and Enter open a note", async () => {
  const page = await open(small);
  await page.press("#graph", "ArrowRight");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  assert.equal(await page.innerText("#reader-title"), "billing-1");
});

test("past 500 notes the links make named clusters, and choosing one shows its notes", async () => {
  const page = await open(topical(130));
  const clusters = await page.locator("#labels .cluster").allInnerTexts();
  assert.deepEqual(clusters.sort(), TOPICS.map((topic) => `${topic} · 130`));
  assert.deepEqual(await noteLabels(page), []);
  await screenshot(page, "clusters");
  await clickLabel(page, "search · 130");
  await clickLabel(page, "search-0");
  assert.equal(await page.innerText("#reader-title"), "search-0");
});

test("ten thousand notes load, and those without links are clustered by folder", async () => {
  const { write, report } = project();
  for (let number = 0; number < 10_000; number += 1) write(`many/half-${number % 8}/note-${number}.md`, `Fact number ${number}.\n`);
  const page = await open(report("--dir", "many"));
  assert.equal(await page.locator("#labels .cluster", { hasText: /^half-\d · 1,250$/ }).count(), 8);
  assert.equal((await listed(page)).length, 50);
  assert.equal(await page.innerText("#more-rows"), "Show 200 of the other 9,950");
  await page.fill("#filter", "number 9999.");
  assert.deepEqual(await listed(page), ["note-9999"]);
});
