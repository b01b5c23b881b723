// Draws the graph: its dots and lines on a canvas, so that ten thousand notes stay quick, and its labels as text over that.

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 * @typedef {Box & {note?: number, cluster?: Disc}} Label
 */

/** From this many pixels a unit, a cluster shows the names and links of its notes. */
const DETAIL_SCALE = 11;
/** Among clusters, only this many of the notes in sight are tried for a label. */
const LABELS_MAX = 80;
const LABEL_HEIGHT = 16;
const LABEL_CHARACTERS_MAX = 30;

/** @type {(a: Box, b: Box) => boolean} */
const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

class Drawing {
  /**
   * Where each note is on the screen.
   * @type {Point[]}
   */
  placed = [];
  /** @type {Label[]} */
  labels = [];
  /** The notes that most deserve a large dot and a label come first. */
  byWeight = [...allNotes].sort((a, b) => Drawing.weight(b) - Drawing.weight(a));

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Layout} layout
   * @param {Camera} camera
   */
  constructor(canvas, layout, camera) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.layout = layout;
    this.camera = camera;
  }

  /** @type {(at: number) => number} */
  static weight(at) {
    return neighbours[at].length + memory.notes[at].reads;
  }

  get showsNotes() {
    return !isClustered || (this.camera.isZoomed && this.camera.scale >= DETAIL_SCALE);
  }

  /** @type {(name: string) => string} */
  colour(name) {
    return getComputedStyle(this.canvas).getPropertyValue(`--${name}`);
  }

  /** @type {(at: number) => number} */
  radius(at) {
    return Math.min(4, this.camera.scale * 0.36) * (1 + Math.min(1, Math.log2(1 + Drawing.weight(at)) / 5));
  }

  /** @type {(from: Point, to: Point) => void} */
  line(from, to) {
    this.pen.beginPath();
    this.pen.moveTo(from.x, from.y);
    this.pen.lineTo(to.x, to.y);
    this.pen.stroke();
  }

  /** @type {(centre: Point, radius: number, stroke: ?string, fill: ?string) => void} */
  circle({ x, y }, radius, stroke, fill) {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    if (fill) Object.assign(this.pen, { fillStyle: fill }).fill();
    if (stroke) Object.assign(this.pen, { strokeStyle: stroke }).stroke();
  }

  /** @type {(pointed: ?number) => void} */
  draw(pointed) {
    const { canvas, camera, pen } = this;
    [canvas.width, canvas.height] = [camera.width * devicePixelRatio, camera.height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.placed = this.layout.points.map((point) => camera.toScreen(point));
    const seen = this.byWeight.filter((at) => camera.sees(this.placed[at]));
    this.drawClusters();
    if (this.showsNotes) this.drawLinks(seen);
    if (pointed !== null) {
      [pen.strokeStyle, pen.lineWidth] = [this.colour("ink"), 1.25];
      for (const other of neighbours[pointed]) this.line(this.placed[pointed], this.placed[other]);
      this.circle(this.placed[pointed], this.radius(pointed) + 2.5, this.colour("ink"), this.colour("card"));
    }
    this.drawNotes(seen);
    this.drawLabels(seen, pointed);
  }

  drawClusters() {
    const { camera, pen } = this;
    const { clusters, bridges } = this.layout;
    [pen.strokeStyle, pen.globalAlpha] = [this.colour("quiet"), 0.3];
    for (const [from, to, weight] of bridges) {
      pen.lineWidth = 0.5 + (3.5 * weight) / bridges[0][2];
      this.line(camera.toScreen(clusters[from]), camera.toScreen(clusters[to]));
    }
    [pen.globalAlpha, pen.lineWidth] = [1, 1];
    for (const cluster of clusters) this.circle(camera.toScreen(cluster), cluster.radius * camera.scale, this.colour("line"), this.colour("page"));
  }

  /** @type {(seen: number[]) => void} */
  drawLinks(seen) {
    const { camera, pen, placed } = this;
    let links = (isClustered ? seen : allNotes).flatMap((from) => memory.notes[from].links.map((to) => [from, to]));
    // Among clusters, a line that leaves the screen only hides the others.
    if (isClustered) links = links.filter(([, to]) => camera.sees(placed[to]));
    [pen.strokeStyle, pen.lineWidth, pen.globalAlpha] = [this.colour("quiet"), 1, Math.max(0.06, Math.min(0.35, 90 / links.length))];
    for (const [from, to] of links) this.line(placed[from], placed[to]);
    pen.globalAlpha = 1;
  }

  /** @type {(seen: number[]) => void} */
  drawNotes(seen) {
    const [hollow, ring] = [this.colour("card"), this.colour("error")];
    this.pen.lineWidth = Math.min(1.6, this.camera.scale / 4);
    for (const at of seen) {
      const note = memory.notes[at];
      const colour = halfColours.get(note.half) ?? null;
      this.circle(this.placed[at], this.radius(at), note.stale ? colour : null, note.stale ? hollow : colour);
      if (note.verify) this.circle(this.placed[at], this.radius(at) + 3, ring, null);
    }
  }

  /**
   * Adds a label in the first of `places` that is inside the graph and covers none of `taken`.
   * @type {(text: string, className: string, places: (width: number) => Point[], taken: Box[]) => ?Box}
   */
  addLabel(text, className, places, taken) {
    const width = this.pen.measureText(text).width + 8;
    for (const { x, y } of places(width)) {
      const box = { left: x, top: y, right: x + width, bottom: y + LABEL_HEIGHT };
      const isInside = this.camera.sees({ x, y }) && this.camera.sees({ x: box.right, y: box.bottom });
      if (!isInside || taken.some((other) => overlaps(box, other))) continue;
      const label = element("span", className, text);
      label.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
      byId("labels").append(label);
      taken.push(box);
      return box;
    }
    return null;
  }

  /**
   * Names as many clusters and notes as have room, the largest first.
   * @type {(seen: number[], pointed: ?number) => void}
   */
  drawLabels(seen, pointed) {
    const { camera, pen, placed } = this;
    const { fontSize, fontFamily } = getComputedStyle(byId("labels"));
    /** @type {(text: string) => string} */
    const shortened = (text) => (text.length > LABEL_CHARACTERS_MAX ? `${text.slice(0, LABEL_CHARACTERS_MAX - 1)}…` : text);
    /** @type {Box[]} */
    const taken = [];
    this.labels = [];
    byId("labels").replaceChildren();

    pen.font = `600 ${fontSize} ${fontFamily}`;
    for (const cluster of this.layout.clusters) {
      const { x, y } = camera.toScreen(cluster);
      const radius = cluster.radius * camera.scale;
      const rows = this.showsNotes ? [y - radius, y + radius] : [y, y - LABEL_HEIGHT, y + LABEL_HEIGHT];
      const places = (/** @type {number} */ width) => rows.map((row) => ({ x: x - width / 2, y: row - LABEL_HEIGHT / 2 }));
      const box = this.addLabel(`${shortened(cluster.name)} · ${digits(cluster.members.length)}`, "cluster", places, taken);
      if (box) this.labels.push({ ...box, cluster });
    }
    if (!this.showsNotes) return;

    pen.font = `${fontSize} ${fontFamily}`;
    /** @type {(at: number) => Box} */
    const dot = (at) => {
      const [{ x, y }, radius] = [placed[at], this.radius(at)];
      return { left: x - radius, top: y - radius, right: x + radius, bottom: y + radius };
    };
    // Labels keep off the dots. A cluster has no room between them, so there only the labelled ones stay clear.
    if (!isClustered) taken.push(...seen.map(dot));
    for (const note of seen.slice(0, isClustered ? LABELS_MAX : undefined)) {
      if (this.labels.some((label) => overlaps(label, dot(note)))) continue;
      const [{ x, y }, gap] = [placed[note], this.radius(note) + 2];
      const places = (/** @type {number} */ width) => [
        { x: x + gap, y: y - LABEL_HEIGHT / 2 },
        { x: x - gap - width, y: y - LABEL_HEIGHT / 2 },
        { x: x - width / 2, y: y + gap },
        { x: x - width / 2, y: y - gap - LABEL_HEIGHT },
      ];
      const isFaint = pointed !== null && note !== pointed && !neighbours[pointed].includes(note);
      const box = this.addLabel(shortened(memory.notes[note].slug), isFaint ? "faint" : "", places, taken);
      if (!box) continue;
      this.labels.push({ ...box, note });
      taken.push(dot(note));
    }
  }
}
