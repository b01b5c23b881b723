// The elements that several parts of the page share.

/** @typedef {Node | string} Child */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Strings become text nodes, so nothing from a note is ever parsed as HTML.
 * @type {(tag: string, className: string, ...children: Child[]) => HTMLElement}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @type {(address: string, ...children: Child[]) => HTMLElement} */
const link = (address, ...children) => Object.assign(element("a", "", ...children), { href: address });

/** @type {(at: number, text?: string) => HTMLElement} */
const noteLink = (at, text = memory.notes[at].slug) => link(noteAddress(at), text);

/**
 * A file's text as it is written, with its links to notes live.
 * @type {(pieces: Piece[], className?: string) => HTMLElement}
 */
function fileText(pieces, className = "") {
  const text = element("pre", className);
  for (const piece of pieces) text.append(typeof piece === "string" ? piece : noteLink(piece[1], piece[0]));
  return text;
}

/**
 * One of floppy's own messages, with what stands between backticks as code.
 * @type {(message: string) => Child[]}
 */
const withCode = (message) => message.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", "", part) : part));

/** @type {(label: string, command: string) => HTMLElement} */
function commandBox(label, command) {
  const code = element("code", "", command);
  const copy = element("button", "plain", "Copy");
  copy.ariaLabel = `Copy ${command}`;
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(command);
      copy.textContent = "Copied";
    } catch {
      // The browser may refuse the clipboard, and the person can still copy a selection.
      getSelection()?.selectAllChildren(code);
      copy.textContent = "Selected";
    }
  };
  copy.onblur = () => (copy.textContent = "Copy");
  return element("div", "command", element("b", "", label), code, copy);
}

/**
 * A box that scrolls, also by keyboard.
 * @type {(name: string, className: string, ...children: Child[]) => HTMLElement}
 */
const scroller = (name, className, ...children) => Object.assign(element("div", className, ...children), { tabIndex: 0, role: "region", ariaLabel: name });

/**
 * A disclosure whose content is made when it is first opened.
 * @type {(summary: Child[], content: () => Child[], isOpen: boolean) => HTMLElement}
 */
function disclosure(summary, content, isOpen) {
  const details = Object.assign(element("details", "", element("summary", "", ...summary)), { open: isOpen });
  const fill = () => details.append(...content());
  if (isOpen) fill();
  else details.addEventListener("toggle", fill, { once: true });
  return details;
}

/**
 * Puts the first items into `list`. The button that it returns adds more, and says how many are left.
 * @type {<T>(list: HTMLElement, items: T[], first: number, render: (item: T, at: number) => Child) => HTMLElement}
 */
function fillInSteps(list, items, first, render) {
  const STEP = 200;
  const button = element("button", "plain more");
  let shown = 0;
  /** @type {(count: number) => void} */
  const add = (count) => {
    list.append(...items.slice(shown, shown + count).map((item, at) => render(item, shown + at)));
    shown += count;
    const left = items.length - shown;
    button.hidden = left <= 0;
    button.textContent = left > STEP ? `Show ${STEP} of the other ${digits(left)}` : `Show the other ${digits(left)}`;
  };
  button.onclick = () => add(STEP);
  add(first);
  return button;
}

/** @type {(colour: string, label: Child) => HTMLElement} */
function legendItem(colour, label) {
  const dot = element("i", "");
  dot.style.background = colour;
  return element("li", "", dot, label);
}

/** @type {(used: number, cap: ?number) => "" | Severity} */
function severityOfFill(used, cap) {
  if (cap === null || used <= cap * 0.96) return "";
  return used > cap ? "error" : "warning";
}

/** @type {(used: number, cap: number) => string} */
const percent = (used, cap) => `${Math.ceil((100 * used) / Math.max(1, cap))}%`;

/** @type {(parts: [share: number, colour: string][]) => HTMLElement} */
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
 * @type {(name: Child, used: number, cap: ?number, colour?: string) => HTMLElement}
 */
function meter(name, used, cap, colour = "var(--accent)") {
  const severity = severityOfFill(used, cap);
  const figure = cap === null ? digits(used) : `${digits(used)} of ${digits(cap)} (${percent(used, cap)})`;
  const fill = bar([[used / Math.max(1, cap ?? memory.corpus.chars), severity ? `var(--${severity})` : colour]]);
  return element("div", "meter", element("span", "", name), element("span", severity || "quiet", figure), fill);
}
