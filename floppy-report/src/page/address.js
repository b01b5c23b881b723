// The part of the address after `#` says what is shown: a section, the table's filter, or a note over the page.

/** @typedef {{q: string, half: string, state: string, sort: string}} Filter */

const NOTE_PREFIX = "#note/";
const notesByPath = new Map(allNotes.map((at) => [memory.notes[at].path, at]));

/** The last address that was not a note's. Closing a note goes back to it. */
let pageAddress = "#";

/** @type {(at: number) => string} */
const noteAddress = (at) => NOTE_PREFIX + memory.notes[at].path.split("/").map(encodeURIComponent).join("/");

/** @type {(filter: Partial<Filter>) => string} */
function filterAddress(filter) {
  const query = new URLSearchParams(Object.entries(filter).filter(([, value]) => value)).toString();
  return query ? `#notes?${query}` : "#notes";
}

/** @type {(address: string) => Filter} */
function filterOf(address) {
  const query = new URLSearchParams(address.startsWith("#notes?") ? address.slice("#notes?".length) : "");
  return { q: query.get("q") ?? "", half: query.get("half") ?? "", state: query.get("state") ?? "", sort: query.get("sort") ?? "" };
}

/** @type {(address: string) => string} */
function notePathOf(address) {
  const path = address.slice(NOTE_PREFIX.length);
  try {
    return decodeURIComponent(path);
  } catch {
    // Someone typed a path with a bare `%`.
    return path;
  }
}

/** Makes the page agree with its address. */
function followAddress() {
  if (location.hash.startsWith(NOTE_PREFIX)) {
    openReader(notePathOf(location.hash));
  } else {
    pageAddress = location.hash || "#";
    closeReader();
  }
  showFiltered(filterOf(pageAddress));
}

function goToSection() {
  const section = document.getElementById(location.hash.slice(1).split("?")[0]);
  if (!section) return;
  section.scrollIntoView();
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
}

/**
 * Shows `address` as a new step in the history, or in place of the present one.
 * @type {(address: string, isNewStep?: boolean) => void}
 */
function visit(address, isNewStep = address !== location.hash) {
  if (isNewStep) history.pushState("seen", "", address);
  else history.replaceState("seen", "", address);
  followAddress();
}

function watchAddress() {
  // On Back and on a reload the browser restores the scroll, so only a new address moves the page.
  const arrive = () => {
    const isNew = history.state === null;
    history.replaceState("seen", "");
    followAddress();
    if (isNew) goToSection();
  };
  addEventListener("popstate", arrive);
  document.addEventListener("click", (event) => {
    const address = event.target instanceof Element ? event.target.closest("a")?.getAttribute("href") : null;
    if (!address || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    visit(address);
    goToSection();
  });
  arrive();
}
