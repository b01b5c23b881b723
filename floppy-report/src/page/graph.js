// The link graph: what a pointer and the keys do with it, and its legend.

const ZOOM_STEP = 1.6;

/**
 * The note or the cluster at a place on the screen.
 * @type {(drawing: Drawing, place: Point) => {note?: number, cluster?: Disc}}
 */
function targetAt(drawing, place) {
  const REACH = 12;
  const { camera, layout, placed, labels } = drawing;
  if (drawing.showsNotes) {
    const near = allNotes.filter((at) => distanceBetween(placed[at], place) < REACH);
    near.sort((a, b) => distanceBetween(placed[a], place) - distanceBetween(placed[b], place));
    if (near.length) return { note: near[0] };
  }
  const label = labels.find((box) => overlaps(box, { left: place.x, right: place.x, top: place.y, bottom: place.y }));
  if (label || drawing.showsNotes) return label ?? {};
  return { cluster: layout.clusters.find((cluster) => distanceBetween(camera.toScreen(cluster), place) < cluster.radius * camera.scale) };
}

function showLegend() {
  const links = memory.notes.reduce((sum, note) => sum + note.links.length, 0);
  const unlinked = neighbours.filter((linked) => !linked.length).length;
  const clustered = isClustered ? " A circle is a cluster, and only the strongest ties between clusters are drawn." : "";
  byId("graph-summary").textContent = `${counted(links, "link")} between notes, and ${counted(unlinked, "note")} with none.${clustered}`;
  const item = (/** @type {[string, number[]]} */ [half, members]) => legendItem(halfColours.get(half) ?? "", link(filterAddress({ half }), `${half} ${digits(members.length)}`));
  byId("legend").after(fillInSteps(byId("legend"), halves, 20, item));
}

function showGraph() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("graph"));
  const layout = layOut(canvas.clientWidth / canvas.clientHeight || 1);
  const discs = isClustered ? layout.clusters : layout.points.map((point) => ({ ...point, radius: 0 }));
  const order = isClustered ? layout.clusters.flatMap((cluster) => cluster.members) : halves.flatMap(([, members]) => members);
  /** @type {?number} */
  let pointed = null;

  function redraw() {
    drawing.draw(pointed);
    const hint = !drawing.showsNotes ? "Choose a cluster, or zoom in, to see its notes." : "Point at a note, or use the arrow keys. Scroll or pinch to zoom.";
    const text = pointed === null ? hint : `${memory.notes[pointed].slug}: ${memory.notes[pointed].summary}`;
    // A screen reader speaks each change.
    if (byId("pointed").textContent !== text) byId("pointed").textContent = text;
  }
  const camera = new Camera(canvas, discs, redraw);
  const drawing = new Drawing(canvas, layout, camera);

  /** @type {(centre: Point, scale: number) => void} */
  const lookClosely = (centre, scale) => camera.look(centre, Math.max(scale, DETAIL_SCALE, camera.fitScale * ZOOM_STEP));

  /** @type {(step: number) => void} */
  function pointAtNext(step) {
    if (!order.length) return;
    pointed = pointed === null ? order[0] : order[(order.indexOf(pointed) + step + order.length) % order.length];
    if (drawing.showsNotes && camera.sees(drawing.placed[pointed])) redraw();
    else lookClosely(layout.points[pointed], camera.scale);
  }

  /** @type {(note: ?number) => void} */
  function point(note) {
    if (note === pointed) return;
    pointed = note;
    redraw();
  }

  canvas.onmousemove = (event) => {
    if (event.buttons) return;
    const { note, cluster } = targetAt(drawing, { x: event.offsetX, y: event.offsetY });
    canvas.style.cursor = note !== undefined || cluster ? "pointer" : "";
    point(note ?? null);
  };
  canvas.onmouseleave = () => point(null);
  canvas.onclick = (event) => {
    if (camera.wasDragged) return;
    const { note, cluster } = targetAt(drawing, { x: event.offsetX, y: event.offsetY });
    if (note !== undefined) visit(noteAddress(note));
    else if (cluster) lookClosely(cluster, Math.min(camera.width, camera.height) / (2.2 * cluster.radius));
  };

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowRight: () => pointAtNext(1),
    ArrowDown: () => pointAtNext(1),
    ArrowLeft: () => pointAtNext(-1),
    ArrowUp: () => pointAtNext(-1),
    Enter: () => pointed !== null && visit(noteAddress(pointed)),
    "+": () => camera.zoom(ZOOM_STEP),
    "=": () => camera.zoom(ZOOM_STEP),
    "-": () => camera.zoom(1 / ZOOM_STEP),
    0: () => camera.fit(),
  };
  canvas.onkeydown = (event) => {
    // With a modifier, these keys are the browser's zoom and its Back.
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
  byId("zoom-in").onclick = keys["+"];
  byId("zoom-out").onclick = keys["-"];
  byId("zoom-fit").onclick = keys[0];

  camera.fit();
  new ResizeObserver(() => camera.width !== canvas.clientWidth && camera.fit()).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
}
