// The quota by half, the corpus over time, and the mix of evidence.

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

function showHalves() {
  const list = element("div", "", meter("All characters", memory.corpus.chars, memory.corpus.cap));
  // A lone half with no cap would only repeat the total.
  const shares = memory.halves.filter((half) => memory.halves.length > 1 || half.cap !== null).sort((a, b) => b.chars - a.chars);
  const more = fillInSteps(list, shares, 7, ({ name, chars, cap }) => {
    const half = name ?? "";
    const colour = halfColours.get(half);
    // A half of private notes has no colour, and no rows to link to.
    return meter(colour ? link(filterAddress({ half }), half) : half, chars, cap, colour);
  });
  byId("halves").append(list, more);
}

function showEvidence() {
  const colours = [COLOURS[2], COLOURS[0], COLOURS[3], COLOURS[1], "var(--quiet)"];
  const kinds = [...EVIDENCE, "unstated"].map((state, at) => ({ state, colour: colours[at], notes: countInState(state) })).filter((kind) => kind.notes);
  const legend = kinds.map(({ state, colour, notes }) => legendItem(colour, link(filterAddress({ state }), `${state} ${digits(notes)}`)));
  byId("evidence").append(bar(kinds.map(({ notes, colour }) => [notes / memory.notes.length, colour])), element("ul", "legend", ...legend));
}
