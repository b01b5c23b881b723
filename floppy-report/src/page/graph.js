// The link graph, on a canvas so that ten thousand notes stay quick.

/** @typedef {{x: number, y: number}} Point */

/** The push between notes compares every pair, so a larger memory keeps its spirals. */
const RELAXED_NOTES_MAX = 500;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** @type {(centre: Point, radius: number, angle: number) => Point} */
const around = (centre, radius, angle) => ({ x: centre.x + radius * Math.cos(angle), y: centre.y + radius * Math.sin(angle) });

/**
 * Each half is a spiral of its notes, at the first place on a wider spiral where it has room.
 * @type {() => Point[]}
 */
function layOut() {
  /** @type {(Point & {radius: number})[]} */
  const discs = [];
  /** @type {Point[][]} */
  const [points, homes] = [[], []];
  let step = 0;
  for (const [, members] of halves) {
    const radius = Math.sqrt(members.length) * 1.08 + 0.6;
    const place = () => {
      const { x, y } = around({ x: 0, y: 0 }, Math.sqrt(step) * 0.5, step * GOLDEN_ANGLE);
      return { x: x * 1.7, y, radius };
    };
    if (discs.length < 50) step = 0;
    let disc = place();
    while (discs.some((other) => Math.hypot(other.x - disc.x, other.y - disc.y) < other.radius + radius)) {
      step += 1;
      disc = place();
    }
    discs.push(disc);
    members.forEach((note, at) => {
      [points[note], homes[note]] = [around(disc, Math.sqrt(at + 0.5), at * GOLDEN_ANGLE), disc];
    });
  }
  for (let heat = points.length > RELAXED_NOTES_MAX ? 0 : 0.6; heat > 0.02; heat *= 0.98) {
    /** @type {(point: Point, other: Point, share: number) => void} */
    const pull = (point, other, share) => {
      point.x += (other.x - point.x) * share * heat;
      point.y += (other.y - point.y) * share * heat;
    };
    points.forEach((point, at) => {
      pull(point, homes[at], 0.1);
      for (const other of points) {
        const square = (other.x - point.x) ** 2 + (other.y - point.y) ** 2;
        if (square < 16) pull(point, other, -0.45 / (square + 0.1));
      }
      for (const linked of memory.notes[at].links) {
        const share = (homes[at] === homes[linked] ? 0.2 : 0.03) / Math.sqrt(memory.notes[at].links.length);
        pull(point, points[linked], share);
        pull(points[linked], point, share);
      }
    });
  }
  return points;
}

function showGraph() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("graph"));
  const [points, backdrop, order] = [layOut(), document.createElement("canvas"), halves.flatMap(([, members]) => members)];
  /** @type {Point[]} */
  let placed = [];
  let [pointed, unit] = [-1, 1];

  /** @type {(name: string) => string} */
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(name);
  /** @type {(at: number) => number} */
  const radius = (at) => unit * (1 + Math.min(1.3, Math.log2(1 + memory.notes[at].reads) / 3));
  /** @type {(target: HTMLCanvasElement) => CanvasRenderingContext2D} */
  const blank = (target) => {
    [target.width, target.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    const pen = /** @type {CanvasRenderingContext2D} */ (target.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    return pen;
  };
  /** @type {(pen: CanvasRenderingContext2D, from: number, to: number) => void} */
  const line = (pen, from, to) => {
    pen.beginPath();
    pen.moveTo(placed[from].x, placed[from].y);
    pen.lineTo(placed[to].x, placed[to].y);
    pen.stroke();
  };
  /** @type {(pen: CanvasRenderingContext2D, at: number, margin: number, stroke: string, fill?: string) => void} */
  const dot = (pen, at, margin, stroke, fill) => {
    pen.beginPath();
    pen.arc(placed[at].x, placed[at].y, radius(at) + margin, 0, 2 * Math.PI);
    [pen.strokeStyle, pen.fillStyle] = [stroke, fill ?? "transparent"];
    pen.fill();
    pen.stroke();
  };

  function drawAll() {
    const [width, height, margin] = [canvas.clientWidth, canvas.clientHeight, 18];
    /** @type {(axis: "x" | "y", room: number) => (point: Point) => number} */
    const fitted = (axis, room) => {
      const [low, high] = points.reduce(([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [-3, 3]);
      return (point) => margin + ((point[axis] - low) / (high - low)) * (room - 2 * margin);
    };
    const [x, y, pen, card, bad] = [fitted("x", width), fitted("y", height), blank(backdrop), colour("--card"), colour("--bad")];
    placed = points.map((point) => ({ x: x(point), y: y(point) }));
    unit = Math.min(4.5, Math.sqrt((width * height) / (points.length + 1)) / 6);
    const links = memory.notes.flatMap((note, from) => note.links.map((to) => [from, to]));
    // Past some thousands they are only a haze, so a sample stands for them.
    const every = Math.ceil(links.length / 2500);
    [pen.strokeStyle, pen.globalAlpha] = [colour("--quiet"), Math.max(0.04, Math.min(0.35, 45 / links.length))];
    links.forEach(([from, to], at) => at % every === 0 && line(pen, from, to));
    [pen.globalAlpha, pen.lineWidth] = [1, Math.min(1.6, unit / 2)];
    memory.notes.forEach((note, at) => {
      const own = halfColours.get(note.half) ?? "";
      dot(pen, at, 0, own, note.stale ? card : own);
      if (note.drifted) dot(pen, at, 3.5, bad);
    });
    point(pointed);
  }

  /** @type {(at: number) => void} */
  function point(at) {
    const [pen, note] = [blank(canvas), memory.notes[at]];
    pen.drawImage(backdrop, 0, 0, canvas.clientWidth, canvas.clientHeight);
    pointed = at;
    canvas.style.cursor = note ? "pointer" : "";
    byId("pointed").replaceChildren(note ? `${note.slug} — ${note.summary}` : element("span", "quiet", "Point at a note, or use the arrow keys."));
    if (!note) return;
    [pen.strokeStyle, pen.lineWidth] = [colour("--ink"), 1.5];
    [...note.links, ...backlinks(at)].forEach((other) => line(pen, at, other));
    dot(pen, at, 2, colour("--ink"), halfColours.get(note.half));
  }

  /** @type {(event: MouseEvent) => number} */
  const nearest = (event) => {
    const distances = placed.map(({ x, y }) => Math.hypot(x - event.offsetX, y - event.offsetY));
    return distances.reduce((best, distance, at) => (distance < (distances[best] ?? 16) ? at : best), -1);
  };
  canvas.onmousemove = (event) => nearest(event) === pointed || point(nearest(event));
  canvas.onclick = (event) => openNote(nearest(event));
  canvas.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (step) point(order.at((order.indexOf(pointed) + step) % order.length) ?? -1);
    if (event.key === "Enter") openNote(pointed);
    if (step || event.key === "Enter") event.preventDefault();
  };
  new ResizeObserver(drawAll).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").onchange = drawAll;

  const named = halves.slice(0, 12).map(([half]) => legendItem(halfColours.get(half) ?? "", half));
  byId("legend").append(...named, halves.length > named.length ? element("li", "quiet", `and ${halves.length - named.length} more`) : "");
}
