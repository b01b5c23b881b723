// The table of notes. Its controls only change the address, and the address fills the controls and the rows.

/** @typedef {{key: string, title: string, value: (note: Note) => string | number, startsHigh?: boolean}} Column */

const ROWS_AT_FIRST = 50;

/** @type {Column[]} */
const COLUMNS = [
  { key: "name", title: "Note", value: (note) => note.slug },
  { key: "half", title: "Half", value: (note) => note.half },
  { key: "evidence", title: "Evidence", value: (note) => note.evidence ?? "" },
  { key: "date", title: "As of", value: (note) => note.asOf ?? "", startsHigh: true },
  { key: "reads", title: "Reads", value: (note) => note.reads, startsHigh: true },
  { key: "size", title: "Characters", value: (note) => note.chars, startsHigh: true },
];

/** A column that is empty for every note is left out. */
const columns = COLUMNS.filter((column) => memory.notes.some(column.value));
const [queryBox, halfBox, stateBox] = ["filter", "half", "state"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));

/** The address of the rows that are shown. They stay as they are, with the focus, while a note is read. */
let rowsAddress = "";

/** @type {(at: number, pattern: ?RegExp) => HTMLElement} */
function noteRow(at, pattern) {
  const note = memory.notes[at];
  const name = element("td", "", link(noteAddress(at), ...highlighted(note.slug, pattern)));
  if (note.verify) name.append(element("span", "badge error", "drifted"));
  if (note.stale) name.append(element("span", "badge warning", "stale"));
  name.append(element("div", "quiet", ...highlighted(gistOf(note, pattern), pattern)));
  const cells = columns.slice(1).map(({ key, value }) => element("td", key, value(note).toLocaleString("en") || "–"));
  return element("tr", "", name, ...cells);
}

/**
 * `sort` is a column's key, with `-` before it for the highest first. Any other text leaves the order as it is.
 * @type {(notes: number[], sort: string) => void}
 */
function sortNotes(notes, sort) {
  const direction = sort.startsWith("-") ? -1 : 1;
  const sortedBy = columns.find(({ key }) => key === sort.replace(/^-/, ""));
  columns.forEach((column, at) => {
    const order = direction > 0 ? "ascending" : "descending";
    byId("columns").children[at].ariaSort = column === sortedBy ? order : "none";
  });
  if (!sortedBy) return;
  notes.sort((a, b) => {
    const [first, second] = [sortedBy.value(memory.notes[a]), sortedBy.value(memory.notes[b])];
    if (first === second) return 0;
    return first > second ? direction : -direction;
  });
}

/** @type {(filter: Filter) => void} */
function showFiltered(filter) {
  const half = halfColours.has(filter.half) ? filter.half : "";
  const state = STATES.get(filter.state);
  if (queryBox.value !== filter.q) queryBox.value = filter.q;
  halfBox.value = half;
  stateBox.value = state ? filter.state : "";
  if (rowsAddress === filterAddress(filter)) return;
  rowsAddress = filterAddress(filter);

  const candidates = allNotes.filter((at) => (!half || memory.notes[at].half === half) && (!state || state.holds(memory.notes[at])));
  const pattern = wordsOf(filter.q).length ? patternOf(filter.q) : null;
  const { notes, hasAll } = pattern ? ranked(candidates, filter.q) : { notes: candidates, hasAll: true };
  sortNotes(notes, filter.sort || (pattern ? "" : "name"));

  let summary = counted(allNotes.length, "note");
  if (pattern || half || state) summary = `${digits(notes.length)} of ${summary}`;
  if (pattern && !filter.sort && notes.length > 1) summary += ", best match first";
  if (!hasAll && notes.length) summary += ". None has all the words.";
  byId("shown").textContent = summary;
  byId("rows").replaceChildren();
  byId("more-rows").replaceChildren(fillInSteps(byId("rows"), notes, ROWS_AT_FIRST, (at) => noteRow(at, pattern)));
}

/**
 * All the typing in one visit to the table is one step in the history.
 * @type {(change: Partial<Filter>) => void}
 */
const changeFilter = (change) => visit(filterAddress({ ...filterOf(pageAddress), ...change }), !pageAddress.startsWith("#notes"));

function showNotes() {
  for (const { key, title, startsHigh } of columns) {
    const button = element("button", "", title);
    const heading = element("th", key, button);
    button.onclick = () => {
      const isHighFirst = heading.ariaSort === "none" ? startsHigh : heading.ariaSort === "ascending";
      changeFilter({ sort: isHighFirst ? `-${key}` : key });
    };
    byId("columns").append(heading);
  }
  for (const [half] of halves) halfBox.append(new Option(half, half));
  for (const [state, { label }] of STATES) stateBox.append(new Option(label, state));
  queryBox.oninput = () => changeFilter({ q: queryBox.value, sort: "" });
  halfBox.oninput = () => changeFilter({ half: halfBox.value });
  stateBox.oninput = () => changeFilter({ state: stateBox.value });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || document.activeElement === queryBox || reader.open) return;
    event.preventDefault();
    // The step comes before the scroll, so that Back returns to where the key was pressed.
    changeFilter({});
    byId("notes").scrollIntoView();
    queryBox.focus();
  });
}
