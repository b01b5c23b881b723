"use strict";
// The memory, and the helpers that every part of the page shares.

/**
 * @typedef {{slug: string, path: string, half: string, summary: string, type: ?string, evidence: ?string,
 *   asOf: ?string, stale: boolean, drifted: boolean, reads: number, chars: number, links: number[], body: string}} Note
 * @typedef {{name: ?string, notes: number, chars: number, cap: ?number}} Share
 * @typedef {{rule: string, severity: string, path: ?string, line: ?number, message: string, help: ?string, note: ?number}} Finding
 * @typedef {{id: string, kind: string, notes: number[], reasons: string[], saved: number}} Proposal
 * @typedef {{name: string, loaded: string, lost: string, fills: [string, number, number][]}} Loaded
 * @typedef {{date: string, chars: number, cap: ?number}} Sample
 */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @type {{title: string, today: string, hidden: number, loads: Loaded[], corpus: Share, halves: Share[],
 *   history: Sample[], notes: Note[], findings: ?Finding[], proposals: ?Proposal[]}}
 */
const memory = JSON.parse(byId("data").textContent ?? "");

/**
 * Strings become text nodes, so nothing from a note is ever parsed as HTML.
 * @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {(value: number) => string} */
const digits = (value) => value.toLocaleString("en");

/** @type {(value: number, noun: string) => string} */
const counted = (value, noun) => `${digits(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @type {<T>(items: T[], key: (item: T) => string) => [string, T[]][]} */
function grouped(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return [...groups];
}

const COLOURS = ["#3b82d6", "#e08a2b", "#2fa37a", "#b466cf", "#d9628f", "#2aa8c0", "#a59a2a", "#7a7ee0", "#a8734f", "#74a83c"];

/** Each half with the numbers of its notes, the largest first. */
const halves = grouped([...memory.notes.keys()], (at) => memory.notes[at].half).sort((a, b) => b[1].length - a[1].length);
const halfColours = new Map(halves.map(([half], at) => [half, COLOURS[at] ?? `hsl(${at * 47} 35% 58%)`]));

/** @type {(colour: string, label: string) => HTMLElement} */
function legendItem(colour, label) {
  const dot = element("i", "");
  dot.style.background = colour;
  return element("li", "", dot, label);
}
