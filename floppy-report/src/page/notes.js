// The table of notes, and the dialog that reads one.

const ROWS_AT_ONCE = 50;

/** @type {(at: number) => number[]} */
const backlinks = (at) => [...memory.notes.keys()].filter((other) => memory.notes[other].links.includes(at));

/** @type {(at: number) => HTMLElement} */
function noteButton(at) {
  const button = element("button", "", memory.notes[at].slug);
  button.onclick = () => openNote(at);
  return button;
}

/** @type {(at: number) => void} */
function openNote(at) {
  const [note, dialog] = [memory.notes[at], /** @type {HTMLDialogElement} */ (byId("reader"))];
  if (!note) return;
  const facts = [note.path, note.type, note.evidence, note.asOf ? `as of ${note.asOf}` : "undated", counted(note.reads, "read")];
  /** @type {(label: string, others: number[]) => HTMLElement | string} */
  const linked = (label, others) => (others.length ? element("p", "quiet", label, ...others.slice(0, 200).map(noteButton)) : "");
  byId("reader-title").textContent = note.slug;
  byId("reader-text").replaceChildren(
    element("p", "", note.summary),
    element("p", "quiet", facts.filter(Boolean).join(" · ")),
    note.drifted ? element("p", "error", `The code that it cites has changed. Run: floppy verify ${note.slug}`) : "",
    element("pre", "", note.body),
    linked("Links to", note.links),
    linked("Linked from", backlinks(at)),
  );
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("button")?.focus();
}

function showNotes() {
  const [filter, half, state] = ["filter", "half", "state"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));
  /** @type {[string, (note: Note) => string | number][]} */
  const columns = [
    ["Note", (note) => note.slug],
    ["Half", (note) => note.half],
    ["Evidence", (note) => note.evidence ?? ""],
    ["As of", (note) => note.asOf ?? ""],
    ["Reads", (note) => note.reads],
    ["Characters", (note) => note.chars],
  ];
  /** @type {Record<string, (note: Note) => boolean>} */
  const states = { "": () => true, drifted: (note) => note.drifted, stale: (note) => note.stale, unread: (note) => !note.reads, undated: (note) => !note.asOf };
  /** @type {string[]} */
  const texts = [];
  let [sortedBy, direction, shown] = [0, 1, ROWS_AT_ONCE];

  /** @type {(at: number) => HTMLElement} */
  const row = (at) => {
    const note = memory.notes[at];
    const marks = [note.drifted ? element("span", "error", "drifted") : "", note.stale ? element("span", "warning", "stale") : ""];
    const cells = columns.slice(1).map(([, value]) => element("td", "", value(note).toLocaleString("en") || "–"));
    return element("tr", "", element("td", "", noteButton(at), ...marks, element("div", "quiet", note.summary)), ...cells);
  };

  function refresh() {
    const [words, key] = [filter.value.toLowerCase().split(/\s+/).filter(Boolean), columns[sortedBy][1]];
    const matching = [...memory.notes.keys()].filter((at) => {
      const note = memory.notes[at];
      const text = () => (texts[at] ??= `${note.path} ${note.summary} ${note.body}`.toLowerCase());
      return (!half.value || note.half === half.value) && states[state.value](note) && words.every((word) => text().includes(word));
    });
    matching.sort((a, b) => direction * (Number(key(memory.notes[a]) > key(memory.notes[b])) - Number(key(memory.notes[a]) < key(memory.notes[b]))));
    byId("rows").replaceChildren(...matching.slice(0, shown).map(row));
    byId("shown").textContent = `${digits(Math.min(shown, matching.length))} of ${counted(matching.length, "note")}`;
    byId("more").hidden = matching.length <= shown;
    [...byId("columns").children].forEach((heading, at) => heading.setAttribute("aria-sort", at !== sortedBy ? "none" : direction > 0 ? "ascending" : "descending"));
  }

  columns.forEach(([name], at) => {
    const button = element("button", "", name);
    button.onclick = () => {
      [sortedBy, direction] = [at, at === sortedBy ? -direction : at > 2 ? -1 : 1];
      refresh();
    };
    byId("columns").append(element("th", "", button));
  });
  half.append(...halves.map(([name]) => new Option(name, name)));
  for (const control of [filter, half, state]) {
    control.oninput = () => {
      shown = ROWS_AT_ONCE;
      refresh();
    };
  }
  byId("more").onclick = () => {
    shown += 4 * ROWS_AT_ONCE;
    refresh();
  };
  document.onkeydown = (event) => {
    if (event.key !== "/" || document.activeElement === filter) return;
    event.preventDefault();
    filter.focus();
  };
  refresh();
}
