"use strict";
// The memory as `data.rs` writes it, and what follows from it. A note is named by its place in `memory.notes`.

/**
 * @typedef {string | [string, number]} Piece Text, or the text of a link and the note that it leads to.
 * @typedef {{slug: string, path: string, half: string, summary: string, type: ?string, evidence: ?string, asOf: ?string,
 *   stale: boolean, cites: boolean, verify: ?string, reads: number, chars: number, links: number[], body: Piece[]}} Note
 * @typedef {{tally: string, worst: string[], size: string, router: ?string, lacksRouter: boolean, inbox: number, next: string}} Verdict
 * @typedef {"error" | "warning"} Severity
 * @typedef {{rule: string, severity: Severity, place: string, message: string, help: ?string, note: ?number}} Finding
 * @typedef {{totals: Record<Severity, number>, unreadable: number, findings: Finding[], unchecked: string[], command: string}} Lint
 * @typedef {{number: number, kind: string, action: string, notes: number[], replacement: ?{path: string, passage: ?string},
 *   reasons: string[], saved: number, needsText: boolean, approve: string, decline: string}} Proposal
 * @typedef {{notes: number[], reasons: string[]}} Related
 * @typedef {{proposals: Listing<Proposal>, related: Listing<Related>, declined: number, command: string}} Pass
 * @typedef {{name: string, loaded: Piece[], lost: Piece[], fills: [string, number, number][]}} Loaded
 * @typedef {{name: ?string, chars: number, cap: ?number}} Share
 * @typedef {{date: string, chars: number, cap: ?number}} Sample
 */

/**
 * @template T
 * @typedef {{total: number, hidden: number, more: number, items: T[]}} Listing Of the total, some are private and some past the limit.
 */

/**
 * @type {{title: string, today: string, hidden: number, hasUse: boolean, verdict: ?Verdict, lint: ?Lint, pass: ?Pass,
 *   loads: Loaded[], corpus: Share, halves: Share[], history: Sample[], notes: Note[]}}
 */
const memory = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {(value: number) => string} */
const digits = (value) => value.toLocaleString("en");

/** @type {(value: number, noun: string) => string} */
const counted = (value, noun) => `${digits(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @type {(pieces: Piece[]) => string} */
const plainText = (pieces) => pieces.map((piece) => (typeof piece === "string" ? piece : piece[0])).join("");

/** @type {<T, K>(items: T[], key: (item: T) => K) => [K, T[]][]} */
function grouped(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return [...groups];
}

const allNotes = [...memory.notes.keys()];

/** @type {number[][]} */
const backlinks = allNotes.map(() => []);
for (const from of allNotes) {
  for (const to of memory.notes[from].links) backlinks[to].push(from);
}

/** The notes that are linked with each note in either direction. */
const neighbours = allNotes.map((at) => [...new Set([...memory.notes[at].links, ...backlinks[at]])]);

const EVIDENCE = ["measured", "decided", "sourced", "read"];

/**
 * What the table can be narrowed to, by its name in an address. A count and the list behind it use the same test.
 * @type {Map<string, {label: string, holds: (note: Note) => boolean}>}
 */
const STATES = new Map([
  ["drifted", { label: "Drifted", holds: (note) => note.verify !== null }],
  ["stale", { label: "Stale", holds: (note) => note.stale }],
  ["undated", { label: "Undated", holds: (note) => note.asOf === null }],
  ["unread", { label: "Never read", holds: (note) => note.reads === 0 }],
]);
for (const kind of [...EVIDENCE, null]) {
  STATES.set(kind ?? "unstated", { label: `Evidence: ${kind ?? "not stated"}`, holds: (note) => note.evidence === kind });
}

/** @type {(state: string) => number} */
const countInState = (state) => memory.notes.filter((note) => STATES.get(state)?.holds(note)).length;

const COLOURS = ["#3b82d6", "#e08a2b", "#2fa37a", "#b466cf", "#d9628f", "#2aa8c0", "#a59a2a", "#7a7ee0", "#a8734f", "#74a83c"];

/** Each half with its notes, the largest first. */
const halves = grouped(allNotes, (at) => memory.notes[at].half).sort((a, b) => b[1].length - a[1].length);
const halfColours = new Map(halves.map(([half], at) => [half, COLOURS[at] ?? `hsl(${at * 47} 35% 58%)`]));
