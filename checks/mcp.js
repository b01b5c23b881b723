// Calls every tool and prompt through the official MCP client.

import assert from "node:assert/strict";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { binary, scratch } from "./scratch.js";

const { cwd, env, write, git } = scratch();
const client = new Client({ name: "check", version: "1" });
await client.connect(new StdioClientTransport({ command: binary, args: ["mcp"], cwd, env }));

const { tools } = await client.listTools();
const uncalled = new Set(tools.map((tool) => tool.name));

/** @type {(name: string, given: Record<string, unknown>, expected: RegExp) => Promise<string>} */
async function call(name, given, expected) {
  const result = await client.callTool({ name, arguments: given });
  const text = JSON.stringify(result.content);
  assert.ok(!result.isError, text);
  uncalled.delete(name);
  const found = text.match(expected);
  assert.ok(found, `${name}: ${text}`);
  return found[1] ?? "";
}

const fact = "The build cache needs forty gigabytes of disk";
await call("start", {}, /Project status/);
await Promise.all([
  call("add", { slug: "cache-size", description: fact, evidence: "measured" }, /created/),
  call("add", { slug: "cache-disk", description: `${fact} space` }, /created/),
  call("add", { slug: "port", description: "Staging listens on 5433" }, /created/),
]);
await call("search", { query: "staging" }, /5433/);
await call("search", { query: "staging", evidence: "measured", limit: "5" }, /No note matches/);
const read = await call("read", { notes: ["port"] }, /rev (\w{12})/);
await call("edit", { note: "port", rev: read, description: "Staging listens on 6543" }, /changed/);
const moved = await call("move_or_remove", { note: "port", slug: "staging-port" }, /rev (\w{12})/);
await call("move_or_remove", { note: "staging-port", remove: true, rev: moved }, /removed/);
write("db.py", "PORT = 5433\n");
await call("add", { slug: "db-port", description: "The port is fixed in code", cite: ["db.py"] }, /created/);
write("db.py", "PORT = 6543\n");
git("add", "db.py");
git("commit", "--quiet", "--message", "Move the port");
await call("verify", {}, /db\.py: changed/);
const confirmed = await call("verify", { note: "db-port", confirm: true }, /rev (\w{12})/);
await call("edit", { note: "db-port", rev: confirmed, body: "No variable sets it." }, /changed/);
await call("now", { action: "set", section: "Next", text: "Ship it." }, /changed/);
const said = { type: "user", message: { content: "We never deploy on Fridays, whatever the reason." } };
write("../day.jsonl", `${JSON.stringify(said)}\n`);
await call("capture", { transcript: "../day.jsonl" }, /Fridays/);
const proposal = await call("consolidate", {}, /id (\w{8})/);
await call("consolidate", { approve: proposal }, /1 applied/);
await call("wrap", { message: "A day's notes" }, /Committed/);
assert.equal(git("status", "--short"), "");
assert.deepEqual([...uncalled], []);
assert.equal((await client.callTool({ name: "read", arguments: {} })).isError, true);

const { prompts } = await client.listPrompts();
for (const { name } of prompts) {
  assert.match(JSON.stringify(await client.getPrompt({ name })), /floppy /);
}
await client.close();
console.log(`MCP: ${tools.length} tools in ${JSON.stringify({ tools }).length} characters, and ${prompts.length} prompts`);
