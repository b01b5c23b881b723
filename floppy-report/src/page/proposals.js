// Consolidation's proposals and related notes, with the notes side by side.

const COMPARISONS_AT_FIRST = 6;

/** @type {(at: number, title?: string) => HTMLElement} */
function notePane(at, title) {
  const note = memory.notes[at];
  const text = plainText(note.body).trim() ? scroller(`The text of ${note.slug}`, "file", fileText(note.body)) : "";
  return element("article", "", element("h4", "", noteLink(at, title)), element("p", "", note.summary), element("p", "quiet", noteFacts(note)), text);
}

/** @type {(role: string, tone: string, ...panes: HTMLElement[]) => HTMLElement} */
const side = (role, tone, ...panes) => element("div", `side ${tone}`, role ? element("p", "role", role) : "", ...panes);

/**
 * One note is shown whole. The many notes of a cluster are a list that opens.
 * @type {(notes: number[]) => HTMLElement[]}
 */
function notePanes(notes) {
  if (notes.length === 1) return [notePane(notes[0])];
  return notes.map((at, position) => disclosure([memory.notes[at].slug], () => [notePane(at, memory.notes[at].path)], position === 0));
}

/** @type {(reasons: string[]) => HTMLElement} */
const reasonLine = (reasons) => element("p", "reasons", element("b", "", "Why "), ...withCode(reasons.join("; ")));

/** @type {(proposal: Proposal) => HTMLElement} */
function proposalSides({ kind, notes, replacement }) {
  const changing = notes.length > 1 ? notes.slice(0, -1) : notes;
  const role = { merge: "Folded in", delete: "Deleted" }[kind] ?? "Seems out of date";
  const sides = element("div", "sides", side(role, "goes", ...notePanes(changing)));
  if (notes.length > 1) sides.append(side("Stays", "stays", ...notePanes(notes.slice(-1))));
  if (replacement) sides.append(side("Already says it", "stays", element("h4", "", replacement.path), element("pre", "", replacement.passage ?? "")));
  return sides;
}

/** @type {(proposal: Proposal) => string} */
function effectOf({ kind, saved, needsText }) {
  const saving = saved ? `gives back ${counted(saved, "character")}` : "gives back no characters";
  if (needsText) return "A rewrite needs new text, which the review asks for. What it gives back depends on that text.";
  if (kind === "rewrite") return `Approving marks the first note as superseded by the second, and ${saving}.`;
  if (kind === "merge") return `Approving joins the texts in the note that stays, and ${saving}.`;
  return `Approving deletes the note, and ${saving}.`;
}

/** @type {(proposal: Proposal, position: number) => HTMLElement} */
function proposalItem(proposal, position) {
  const saving = element("span", "saving", proposal.saved ? `saves ${counted(proposal.saved, "character")}` : "");
  const summary = [element("span", "action", `${proposal.number}. ${proposal.action}`), saving];
  const content = () => [
    reasonLine(proposal.reasons),
    proposalSides(proposal),
    element("p", "effect", effectOf(proposal)),
    element("div", "answers", commandBox(proposal.needsText ? "Review" : "Approve", proposal.approve), commandBox("Decline", proposal.decline)),
  ];
  return disclosure(summary, content, position === 0);
}

/** @type {(related: Related) => HTMLElement} */
function relatedItem({ notes, reasons }) {
  const [first, ...others] = notes;
  const slugs = notes.map((at) => memory.notes[at].slug);
  // A note that stands alone is related to a rule file, which its reasons name.
  let names = others.length ? slugs.join(" and ") : `${slugs[0]} and a rule file`;
  if (others.length > 1) names = `${slugs[0]} and ${others.length} others`;
  const content = () => [reasonLine(reasons), element("div", "sides", side("", "", notePane(first)), others.length ? side("", "", ...notePanes(others)) : "")];
  return disclosure([element("span", "action", names)], content, false);
}

/**
 * The items, and what is left out of them.
 * @type {<T>(listing: Listing<T>, command: string, render: (item: T, position: number) => HTMLElement) => Child[]}
 */
function comparisons({ items, more, hidden }, command, render) {
  const list = element("div", "");
  const leftOut = [];
  if (more) leftOut.push(`the last ${digits(more)}`);
  if (hidden) leftOut.push(`${digits(hidden)} with private notes`);
  const notice = element("p", "quiet", `This page leaves out ${leftOut.join(" and ")}. `, element("code", "", command), " lists them all.");
  return [list, fillInSteps(list, items, COMPARISONS_AT_FIRST, render), leftOut.length ? notice : ""];
}

function showProposals() {
  if (!memory.pass) return byId("proposals").append(element("p", "quiet", "Not checked."));
  const { proposals, related, declined, command } = memory.pass;
  let opening = proposals.total ? `${counted(proposals.total, "proposal")}, best first. Nothing changes until you approve one.` : "Nothing to consolidate.";
  if (declined) opening += ` Left out as declined before: ${digits(declined)}.`;
  byId("proposals").append(element("p", "quiet", opening), ...comparisons(proposals, command, proposalItem));

  const purpose = `${counted(related.total, "group")} on one subject, closest first. Only a reader can tell whether one note repeats or outdates another.`;
  byId("related").hidden = related.total === 0;
  byId("related").append(element("p", "quiet", purpose), ...comparisons(related, command, relatedItem));
}
