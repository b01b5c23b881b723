// Lint's findings, by rule, and what it could not check.

/** @type {(lint: Lint, severity: Severity) => Finding[]} */
const findingsOf = (lint, severity) => lint.findings.filter((finding) => finding.severity === severity);

/** @type {(help: ?string) => Child} */
const helpLine = (help) => (help ? element("p", "help", ...withCode(help)) : "");

/** @type {(findings: Finding[]) => Child[]} */
function findingList(findings) {
  const sharesHelp = findings.every((finding) => finding.help === findings[0].help);
  const list = element("ul", "findings");
  const more = fillInSteps(list, findings, 5, ({ note, place, message, help }) => {
    const where = note === null ? element("b", "", place) : noteLink(note, place);
    return element("li", "", where, " ", ...withCode(message), sharesHelp ? "" : helpLine(help));
  });
  return [list, sharesHelp ? helpLine(findings[0].help) : "", more];
}

function showProblems() {
  const RULES_OPEN = 3;
  const { lint } = memory;
  const section = byId("problems");
  if (!lint) return section.append(element("p", "quiet", "Not checked."));
  if (lint.totals.error + lint.totals.warning === 0) section.append(element("p", "quiet", "Lint finds no problems."));

  let rulesShown = 0;
  for (const severity of /** @type {Severity[]} */ (["error", "warning"])) {
    if (!lint.totals[severity]) continue;
    const shown = findingsOf(lint, severity);
    const group = element("div", "", element("h3", severity, counted(lint.totals[severity], severity)));
    group.id = `${severity}s`;
    for (const [rule, findings] of grouped(shown, (finding) => finding.rule)) {
      const summary = [element("b", "", rule), element("span", `badge ${severity}`, digits(findings.length))];
      group.append(disclosure(summary, () => findingList(findings), rulesShown < RULES_OPEN));
      rulesShown += 1;
    }
    const hidden = lint.totals[severity] - shown.length;
    if (hidden) group.append(element("p", "quiet", `This page leaves out ${counted(hidden, severity)} in private files. `, element("code", "", lint.command), " lists them all."));
    section.append(group);
  }

  if (lint.unchecked.length) {
    const list = element("ul", "findings", ...lint.unchecked.map((reason) => element("li", "", ...withCode(reason))));
    section.append(Object.assign(element("div", "", element("h3", "", "Not checked"), list), { id: "unchecked" }));
  }
}
