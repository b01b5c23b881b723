// What a session loads by itself, and where the host cuts it.

function showLoads() {
  const section = byId("loads");
  if (!memory.loads.length) section.append(element("p", "quiet", "There is no MEMORY.md, so nothing loads by itself."));
  for (const { name, loaded, lost, fills } of memory.loads) {
    const file = scroller(name, "file", fileText(loaded));
    section.append(element("h3", "", name), ...fills.map(([unit, used, cap]) => meter(unit, used, cap)), file);
    if (!lost.length) continue;
    const lines = plainText(lost).trimEnd().split("\n").length;
    const cut = element("p", "cut", `The host stops here. The agent never sees the last ${counted(lines, "line")}.`);
    file.append(cut, fileText(lost, "lost"));
    file.scrollTop = cut.offsetTop - file.clientHeight / 3;
  }
}
