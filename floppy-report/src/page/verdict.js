// The first screen: the verdict, the next command and the counts.

/** @typedef {{name: string, value: ?(number | string), detail: string, address: string, tone?: string}} Count */

const pageTitle = `The memory of ${memory.title}`;

function showVerdict() {
  const { verdict, lint } = memory;
  byId("title").textContent = pageTitle;
  byId("subtitle").textContent = memory.today + (memory.hidden ? `, without ${counted(memory.hidden, "private note")}` : "");
  if (!verdict || !lint) {
    byId("judgment").append(element("h2", "", "Not checked"));
    return;
  }
  let tone = "fine";
  if (lint.totals.warning) tone = "warning";
  if (lint.totals.error || verdict.lacksRouter) tone = "error";
  byId("verdict").dataset.tone = tone;
  byId("judgment").append(
    element("h2", tone, verdict.lacksRouter ? "there is no MEMORY.md" : verdict.tally),
    element("ul", "worst", ...verdict.worst.map((line) => element("li", "", ...withCode(line)))),
    commandBox("Next", verdict.next),
  );

  /** @type {(name: string, value: Child) => void} */
  const measure = (name, value) => byId("measures").append(element("dt", "", name), element("dd", "", value));
  measure("Size", verdict.size);
  if (verdict.router) measure("Router", verdict.router);
  if (verdict.inbox) measure("Inbox", counted(verdict.inbox, "change"));
  if (lint.unchecked.length) measure("Skipped", link("#unchecked", counted(lint.unchecked.length, "check")));
}

/** @type {(severity: Severity, name: string) => Count} */
function findingCount(severity, name) {
  const { lint } = memory;
  if (!lint) return { name, value: null, detail: "not checked", address: "#problems" };
  const [total, shown] = [lint.totals[severity], findingsOf(lint, severity)];
  const kinds = new Set(shown.map((finding) => finding.rule)).size;
  let detail = total ? `of ${counted(kinds, "kind")}` : "";
  if (total > shown.length) detail = `${digits(total - shown.length)} private`;
  return { name, value: total, detail, address: total ? `#${severity}s` : "#problems", tone: severity };
}

/** @type {() => Count[]} */
function counts() {
  const { notes, corpus, lint, pass } = memory;
  const undated = countInState("undated");
  const dated = notes.length - undated;
  const citing = notes.filter((note) => note.cites).length;
  const leftOut = [];
  if (memory.hidden) leftOut.push(`${digits(memory.hidden)} private`);
  if (lint?.unreadable) leftOut.push(`${digits(lint.unreadable)} unreadable`);
  let driftDetail = citing ? `of ${digits(citing)} citing code` : "none cites code";
  if (!memory.hasUse) driftDetail = "not checked";

  // Where there is nothing to check, a count is a dash: zero would read as a pass.
  return [
    findingCount("error", "Errors"),
    findingCount("warning", "Warnings"),
    { name: "Proposals", value: pass?.proposals.total ?? null, detail: pass ? "" : "not checked", address: "#proposals" },
    { name: "Drifted", value: citing && memory.hasUse ? countInState("drifted") : null, detail: driftDetail, address: filterAddress({ state: "drifted" }), tone: "warning" },
    { name: "Stale", value: dated ? countInState("stale") : null, detail: dated ? `of ${digits(dated)} dated` : "none is dated", address: filterAddress({ state: "stale" }), tone: "warning" },
    { name: "Undated", value: undated, detail: undated ? "age unknown" : "", address: filterAddress({ state: "undated" }) },
    { name: "Notes", value: notes.length, detail: leftOut.length ? `and ${leftOut.join(", ")}` : "", address: "#notes" },
    {
      name: "Quota",
      value: corpus.cap === null ? null : percent(corpus.chars, corpus.cap),
      detail: corpus.cap === null ? "none is set" : `of ${digits(corpus.cap)}`,
      address: "#size",
      tone: severityOfFill(corpus.chars, corpus.cap),
    },
  ];
}

function showCounts() {
  for (const { name, value, detail, address, tone } of counts()) {
    const figure = element("strong", value ? (tone ?? "") : "nothing", value?.toLocaleString("en") ?? "–");
    byId("counts").append(element("li", "", link(address, element("span", "", name), figure, element("small", "", detail))));
  }
}
