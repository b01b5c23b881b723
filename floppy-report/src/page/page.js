// Fills the page.

showVerdict();
showCounts();
showProblems();
showProposals();
showLoads();
showHalves();
showHistory();
showEvidence();
showLegend();
showNotes();
watchReader();
watchAddress();
// The layout of the graph takes longest, so the verdict is painted first.
requestAnimationFrame(() => setTimeout(showGraph));
