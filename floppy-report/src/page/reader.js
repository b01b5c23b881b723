// The dialog that shows one note.

const reader = /** @type {HTMLDialogElement} */ (byId("reader"));

/** @type {(note: Note) => string} */
function noteFacts(note) {
  const date = note.asOf ? `as of ${note.asOf}${note.stale ? " (stale)" : ""}` : "undated";
  return [note.type, note.evidence, date, counted(note.chars, "character"), counted(note.reads, "read")].filter(Boolean).join(" · ");
}

/** @type {(title: string, notes: number[]) => Child[]} */
function linkedNotes(title, notes) {
  if (!notes.length) return [];
  const list = element("ul", "linked");
  return [element("h3", "", `${title} ${counted(notes.length, "note")}`), list, fillInSteps(list, notes, 30, (at) => element("li", "", noteLink(at)))];
}

/** @type {(at: number) => Child[]} */
function noteContent(at) {
  const note = memory.notes[at];
  const findings = memory.lint?.findings.filter((finding) => finding.note === at) ?? [];
  const problems = element("ul", "findings");
  const moreProblems = fillInSteps(problems, findings, 3, ({ severity, rule, message }) => element("li", "", element("b", severity, rule), " ", ...withCode(message)));
  return [
    element("p", "summary", note.summary),
    element("p", "quiet", `${note.path} · ${noteFacts(note)}`),
    problems,
    moreProblems,
    note.verify ? commandBox("Drifted", note.verify) : "",
    fileText(note.body),
    ...linkedNotes("Links to", note.links),
    ...linkedNotes("Linked from", backlinks[at]),
  ];
}

/** @type {(path: string) => void} */
function openReader(path) {
  const at = notesByPath.get(path);
  const title = at === undefined ? "No such note" : memory.notes[at].slug;
  const content = at === undefined ? [element("p", "", `This page has no note at ${path}. It may have moved, or be private.`)] : noteContent(at);
  document.title = `${title} · ${pageTitle}`;
  byId("reader-title").textContent = title;
  byId("reader-text").replaceChildren(...content);
  if (!reader.open) reader.showModal();
  reader.querySelector("button")?.focus();
  reader.scrollTop = 0;
}

function closeReader() {
  document.title = pageTitle;
  reader.close();
}

function watchReader() {
  reader.onclose = () => {
    // The event comes late, and also when it was the address that closed the note.
    if (!reader.open && location.hash.startsWith(NOTE_PREFIX)) visit(pageAddress);
  };
  // The content fills the dialog, so only a press on the backdrop has the dialog as its target.
  reader.onclick = (event) => {
    if (event.target === reader) reader.close();
  };
}
