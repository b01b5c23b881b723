// The summary, the sizes and what needs tending.

/** @type {(used: number, cap: ?number) => string} */
const band = (used, cap) => (cap === null || used <= cap * 0.96 ? "" : used > cap ? "error" : "warning");

/** @type {(parts: [number, string][]) => HTMLElement} */
function bar(parts) {
  const pieces = parts.map(([share, colour]) => {
    const piece = element("div", "");
    Object.assign(piece.style, { width: `${Math.min(100, share * 100)}%`, background: colour });
    return piece;
  });
  return element("div", "bar", ...pieces);
}

/**
 * Without a cap, the bar is a share of the whole corpus.
 * @type {(name: string, used: number, cap: ?number, colour?: string) => HTMLElement}
 */
function meter(name, used, cap, colour = "var(--accent)") {
  const state = band(used, cap);
  const figure = cap === null ? digits(used) : `${digits(used)} of ${digits(cap)} (${Math.ceil((100 * used) / Math.max(1, cap))}%)`;
  const fill = { error: "var(--bad)", warning: "var(--warn)" }[state] ?? colour;
  return element("div", "meter", element("span", "", name), element("span", state || "quiet", figure), bar([[used / Math.max(1, cap ?? memory.corpus.chars), fill]]));
}

function showTiles() {
  const { notes, corpus, findings, proposals } = memory;
  /** @type {(name: string, value: number | undefined, state: string) => [string, string, string]} */
  const tally = (name, value, state) => [name, value === undefined ? "–" : digits(value), value ? state : ""];
  /** @type {(severity: string) => number | undefined} */
  const found = (severity) => findings?.filter((finding) => finding.severity === severity).length;
  const tiles = [
    tally("Notes", notes.length, ""),
    corpus.cap === null ? tally("Characters", corpus.chars, "") : ["Quota used", `${Math.ceil((100 * corpus.chars) / Math.max(1, corpus.cap))}%`, band(corpus.chars, corpus.cap)],
    tally("Errors", found("error"), "error"),
    tally("Warnings", found("warning"), "warning"),
    tally("Drifted", notes.filter((note) => note.drifted).length, "error"),
    tally("Stale", notes.filter((note) => note.stale).length, "warning"),
    tally("Proposals", proposals?.length, ""),
  ];
  byId("tiles").append(...tiles.map(([name, value, state]) => element("div", "", element("dt", "", name), element("dd", state, value))));
  document.title = byId("title").textContent = `The memory of ${memory.title}`;
  byId("subtitle").textContent = memory.today + (memory.hidden ? `, without ${counted(memory.hidden, "private note")}` : "");
}

function showHistory() {
  const samples = [...memory.history, { date: "now", chars: memory.corpus.chars, cap: memory.corpus.cap }];
  if (samples.length < 2) return byId("history").append(element("p", "quiet", "Git has no history of this memory."));
  const top = Math.max(1, ...samples.flatMap((sample) => [sample.chars, sample.cap ?? 0]));
  /** @type {(tag: string, attributes: Record<string, string | number>, text?: string) => SVGElement} */
  const shape = (tag, attributes, text = "") => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
    made.textContent = text;
    return made;
  };
  /** @type {(at: number) => number} */
  const x = (at) => (420 * at) / (samples.length - 1);
  /** @type {(value: number) => number} */
  const y = (value) => 110 - (92 * value) / top;
  const corpus = samples.map((sample, at) => `${x(at)},${y(sample.chars)}`).join(" ");
  const ceiling = samples.flatMap(({ cap }, at) => (cap === null ? [] : [`${x(at)},${y(cap)}`, `${Math.min(420, x(at + 1))},${y(cap)}`])).join(" ");
  const chart = shape("svg", { viewBox: "0 0 420 126", role: "img", "aria-label": `From ${digits(samples[0].chars)} characters on ${samples[0].date} to ${digits(memory.corpus.chars)} now` });
  chart.append(
    shape("polygon", { points: `0,110 ${corpus} 420,110`, fill: "var(--accent)", opacity: 0.15 }),
    shape("polyline", { points: corpus, fill: "none", stroke: "var(--accent)", "stroke-width": 2 }),
    shape("polyline", { points: ceiling, fill: "none", stroke: "var(--quiet)", "stroke-dasharray": "4 3" }),
    shape("text", { x: 420, y: 11, "text-anchor": "end" }, `${digits(top)} characters`),
    shape("text", { x: 0, y: 123 }, samples[0].date),
    shape("text", { x: 210, y: 123, "text-anchor": "middle" }, "by commit"),
    shape("text", { x: 420, y: 123, "text-anchor": "end" }, "now"),
  );
  byId("history").append(chart);
}

function showSize() {
  const shares = [...memory.halves].sort((a, b) => b.chars - a.chars);
  byId("halves").append(meter("All characters", memory.corpus.chars, memory.corpus.cap), ...shares.map(({ name, chars, cap }) => meter(name ?? "", chars, cap, halfColours.get(name ?? ""))));
  const kinds = ["measured", "decided", "sourced", "read", null].map((kind, at) => ({
    name: kind ?? "not stated",
    colour: [COLOURS[2], COLOURS[0], COLOURS[3], COLOURS[1], "var(--quiet)"][at],
    notes: memory.notes.filter((note) => note.evidence === kind).length,
  }));
  const legend = kinds.filter((kind) => kind.notes).map((kind) => legendItem(kind.colour, `${kind.name} ${digits(kind.notes)}`));
  byId("evidence").append(bar(kinds.map((kind) => [kind.notes / Math.max(1, memory.notes.length), kind.colour])), element("ul", "legend", ...legend));
}

function showLoads() {
  if (!memory.loads.length) byId("loads").append(element("p", "quiet", "There is no MEMORY.md, so nothing loads by itself."));
  for (const { name, loaded, lost, fills } of memory.loads) {
    const cut = element("p", "cut", `The host stops here. The agent never sees the last ${counted(lost.trimEnd().split("\n").length, "line")}.`);
    const file = element("div", "file", element("pre", "", loaded), ...(lost ? [cut, element("pre", "lost", lost)] : []));
    Object.assign(file, { tabIndex: 0, role: "region", ariaLabel: name });
    byId("loads").append(element("h3", "", name), ...fills.map(([unit, used, cap]) => meter(unit, used, cap)), file);
    if (lost) file.scrollTop = cut.offsetTop - 90;
  }
}

function showTending() {
  const LISTED = 100;
  /** @type {(finding: Finding) => HTMLElement} */
  const item = ({ note, path, line, message, help }) =>
    element("li", "", note === null ? (path ?? "") : noteButton(note), `${line ? `:${line}` : ""} ${message}`, element("div", "quiet", help ?? ""));
  const kinds = grouped(memory.findings ?? [], (finding) => `${finding.severity} ${finding.rule}`).map(([, all], at) => {
    const rest = all.length > LISTED ? element("li", "quiet", `and ${digits(all.length - LISTED)} more: floppy lint --all`) : "";
    const summary = element("summary", "", element("span", all[0].severity, all[0].severity), ` ${all[0].rule}, ${digits(all.length)}`);
    return Object.assign(element("details", "", summary, element("ul", "", ...all.slice(0, LISTED).map(item), rest)), { open: at < 3 && all.length <= 3 });
  });
  const proposals = (memory.proposals ?? []).map(({ id, kind, notes, reasons, saved }) => {
    const summary = `${kind} ${notes.map((at) => memory.notes[at].slug).join({ merge: " into ", delete: ", replaced by " }[kind] ?? ", given ")}`;
    const lines = [...reasons, `gives back up to ${counted(saved, "character")}`, `floppy consolidate --review lists it as ${id}`].map((reason) => element("li", "", reason));
    return element("details", "", element("summary", "", summary), element("ul", "", ...notes.map((at) => element("li", "", noteButton(at))), ...lines));
  });
  byId("findings").append(...kinds, kinds.length ? "" : element("p", "quiet", memory.findings ? "No problems." : "Not checked."));
  byId("proposals").append(...proposals, proposals.length ? "" : element("p", "quiet", memory.proposals ? "Nothing to consolidate." : "Not checked."));
}

showTiles();
showSize();
showHistory();
showTending();
showLoads();
showNotes();
showGraph();
