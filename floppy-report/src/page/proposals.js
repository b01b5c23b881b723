// Consolidation's proposals and related notes, with the notes side by side.

const COMPARISONS_AT_FIRST = 8;

/** @type {(at: number) => HTMLElement} */
function notePane(at) {
  const note = memory.notes[at];
  const text = plainText(note.body).trim() ? scroller(`The text of ${note.slug}`, "file", fileText(note.body)) : "";
  return element("article", "", element("h4", "", noteLink(at)), element("p", "", note.summary), element("p", "quiet", noteFacts(note)), text);
}

/** @type {(role: string, tone: string, ...panes: HTMLElement[]) => HTMLElement} */
const side = (role, tone, ...panes) => element("div", `side ${tone}`, role ? element("p", "role", role) : "", ...panes);

/**
 * One note is shown whole. The many notes of a cluster are a list that opens.
 * @type {(notes: number[]) => HTMLElement[]}
 */
function notePanes(notes) {
  if (notes.length === 1) return [notePane(notes[0])];
  return notes.map((at, position) => disclosure([memory.notes[at].slug], () => [notePane(at)], position === 0));
}

/** @type {(reasons: string[]) => HTMLElement} */
const reasonLine = (reasons) => element("p", "reasons", element("b", "", "Why "), ...withCode(reasons.join("; ")));

/** @type {(proposal: Proposal) => HTMLElement} */
function proposalSides({ kind, notes, replacement }) {
  const changing = notes.length > 1 ? notes.slice(0, -1) : notes;
  const role = { merge: "Folded in", delete: "Deleted" }[kind] ?? "Seems out of date";
  const sides = element("div", "sides", side(role, "goes", ...notePanes(changing)));
  if (notes.length > 1) sides.append(side("Stays", "stays", ...notePanes(notes.slice(-1))));
  if (replacement) sides.append(side("Already says it", "stays", element("h4", "", replacement), element("p", "quiet", "This file is in the project, outside the memory.")));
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

function showProposals() {
  const { pass } = memory;
  const section = byId("proposals");
  if (!pass) return section.append(element("p", "quiet", "Not checked."));
  const opening = pass.total ? `${counted(pass.total, "proposal")}, best first. Nothing changes until you approve one.` : "Nothing to consolidate.";
  const declined = pass.declined ? ` Left out as declined before: ${digits(pass.declined)}.` : "";
  const list = element("div", "");
  section.append(element("p", "quiet", opening, declined), list, fillInSteps(list, pass.proposals, COMPARISONS_AT_FIRST, proposalItem));

  const leftOut = [];
  if (pass.more) leftOut.push(`the last ${digits(pass.more)}`);
  if (pass.hidden) leftOut.push(`${digits(pass.hidden)} on private notes`);
  if (leftOut.length) section.append(element("p", "quiet", `This page leaves out ${leftOut.join(" and ")}. `, element("code", "", pass.command), " lists them all."));
}

/** @type {(related: Related) => HTMLElement} */
function relatedItem({ notes, reasons }) {
  const slugs = notes.map((at) => memory.notes[at].slug);
  const names = slugs.length > 2 ? `${slugs[0]} and ${slugs.length - 1} others` : slugs.join(" and ");
  const content = () => [reasonLine(reasons), element("div", "sides", side("", "", notePane(notes[0])), side("", "", ...notePanes(notes.slice(1))))];
  return disclosure([element("span", "action", names)], content, false);
}

function showRelated() {
  const { related, relatedHidden } = memory.pass ?? { related: [], relatedHidden: 0 };
  const section = byId("related");
  section.hidden = related.length + relatedHidden === 0;
  const opening = "These notes share a subject, and only a reader can tell whether one repeats or outdates another.";
  const hidden = relatedHidden ? ` Left out for their private notes: ${digits(relatedHidden)}.` : "";
  const list = element("div", "");
  section.append(element("p", "quiet", opening, hidden), list, fillInSteps(list, related, COMPARISONS_AT_FIRST, relatedItem));
}
