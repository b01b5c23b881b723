// Proposals: the notes side by side, the saving, the commands and the count.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, boxOf, note, open, project, screenshot } from "./browser.js";

const DIR = "our notes";
const SHARED = "The build cache in `/var/cache/build` needs forty gigabytes of disk, and `prune-cache.sh` empties it each night.";

/** A plain folder where two notes say much the same. */
function withDuplicates() {
  const made = project();
  made.write(`${DIR}/cache-size.md`, note("The build cache needs forty gigabytes of disk", `${SHARED}\n\nRunners have sixty.`));
  made.write(`${DIR}/cache-disk.md`, note("The build cache needs forty gigabytes of disk space", `${SHARED}\n\nLaptops keep less.`));
  made.write(`${DIR}/refunds.md`, note("A refund shows as pending for ten minutes"));
  return made;
}

/** @type {(page: import("./browser.js").Page, label: string) => Promise<string>} */
const command = (page, label) => page.locator("#proposals .command", { hasText: label }).first().locator("code").innerText();

test("a proposal shows its notes side by side, and one above the other on a phone", async () => {
  const url = `${withDuplicates().report("--dir", DIR)}#proposals`;
  const page = await open(url);
  const [goes, stays] = [await boxOf(page, ".goes"), await boxOf(page, ".stays")];
  assert.equal(goes.y, stays.y);
  assert.ok(goes.x + goes.width <= stays.x);
  const texts = await page.locator("#proposals .side pre").allInnerTexts();
  assert.deepEqual(texts.map((text) => text.trim().split("\n").at(-1)).sort(), ["Laptops keep less.", "Runners have sixty."]);
  await screenshot(page, "proposal");
  const phone = await open(url, PHONE);
  assert.equal((await boxOf(phone, ".goes")).x, (await boxOf(phone, ".stays")).x);
});

test("the approve command gives back exactly the saving that is shown", async () => {
  const { cwd, report, paste } = withDuplicates();
  const characters = () => {
    const notes = readdirSync(join(cwd, DIR)).filter((name) => name.endsWith(".md"));
    return notes.map((name) => readFileSync(join(cwd, DIR, name), "utf8")).join("").length;
  };
  const page = await open(report("--dir", DIR));
  const before = characters();
  assert.match(paste(await command(page, "Approve")), /1 applied/);
  const saved = before - characters();
  assert.ok(saved > 0);
  assert.equal(await page.innerText("#proposals .saving"), `saves ${saved} characters`);
  assert.match(await page.innerText("#proposals .effect"), new RegExp(`gives back ${saved} characters`));
});

test("the decline command keeps the proposal from coming back, and that is counted", async () => {
  const { report, paste } = withDuplicates();
  assert.match(paste(await command(await open(report("--dir", DIR)), "Decline")), /1 declined/);
  assert.match(await (await open(report("--dir", DIR))).innerText("#proposals"), /Nothing to consolidate.*declined before: 1/);
});

test("a cluster shows each note that is folded in, beside the one that stays", async () => {
  const { write, report, paste } = withDuplicates();
  write(`${DIR}/cache-space.md`, note("The build cache needs forty gigabytes of free disk", SHARED));
  const page = await open(report("--dir", DIR));
  const names = [...(await page.locator(".goes summary").allInnerTexts()), await page.innerText(".stays h4")];
  assert.deepEqual(names.sort(), ["cache-disk", "cache-size", "cache-space"]);
  assert.match(paste(await command(page, "Approve")), /1 applied/);
});

test("a note that a rule file covers is shown beside that file's words", async () => {
  const { write, floppy, report, paste } = project();
  write("CLAUDE.md", `# Builds\n\n${SHARED}\n`);
  floppy("add", "cache-size", "-d", "The build cache needs forty gigabytes of disk", "--body", SHARED);
  const page = await open(report());
  assert.equal(await page.innerText(".goes h4"), "cache-size");
  assert.equal(await page.innerText(".stays h4"), "CLAUDE.md");
  assert.equal(await page.innerText(".stays pre"), SHARED);
  assert.match(paste(await command(page, "Approve")), /1 applied/);
});

test("related notes come after the proposals, side by side and with no command", async () => {
  const { write, floppy, report } = withDuplicates();
  write(`${DIR}/refund-mail.md`, note("Customers get a mail about a pending refund", "The mail of a refund goes out through the queue, and names the order."));
  const { related } = JSON.parse(floppy("consolidate", "--json", "--dir", DIR));
  const page = await open(report("--dir", DIR));
  assert.ok((await boxOf(page, "#related")).y > (await boxOf(page, "#proposals")).y);
  await page.click("#related summary");
  await page.waitForSelector("#related .sides");
  assert.deepEqual((await page.locator("#related h4").allInnerTexts()).map((slug) => `${slug}.md`), related[0].notes);
  assert.equal(await page.locator("#related .command").count(), 0);
});

test("a proposal with a private note is counted and not shown", async () => {
  const { write, report } = project();
  for (const name of ["bonus", "salary"]) write(`${DIR}/private/${name}.md`, note("The build cache needs forty gigabytes of disk", SHARED));
  const page = await open(report("--dir", DIR));
  assert.match(await page.innerText("#proposals"), /leaves out 1 with private notes/);
  assert.doesNotMatch(await page.content(), /bonus|salary|gigabytes/);
});

test("the count is of all the proposals, and the page says how many it leaves out", async () => {
  const { write, floppy, report, paste } = project();
  for (let pair = 0; pair < 230; pair += 1) {
    const name = String(pair).replace(/\d/g, (digit) => "bcdfghjklm"[Number(digit)]);
    const fact = ["alder", "birch", "cedar", "hazel", "larch", "maple"].map((word) => name + word).join(" ");
    write(`many/${name}alder.md`, note(fact, fact));
    write(`many/${name}birch.md`, note(fact, fact));
  }
  const { proposals, more } = JSON.parse(floppy("consolidate", "--json", "--dir", "many"));
  const total = proposals.length + more;
  assert.ok(total > 200);

  const page = await open(report("--dir", "many"));
  assert.equal(await page.innerText("#counts a[href='#proposals'] strong"), String(total));
  await page.click("#proposals > button");
  assert.equal(await page.locator("#proposals .action").count(), 200);
  assert.match(await page.innerText("#proposals > p:last-child"), new RegExp(`leaves out the last ${total - 200}\\.`));
  assert.match(paste(await page.innerText("#proposals > p:last-child code")), new RegExp(`${total} proposals`));
});
