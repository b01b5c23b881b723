// Places the notes on a plane, in units of about the room that one note needs. The same memory gives the same picture.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {radius: number}} Disc
 * @typedef {[from: number, to: number, weight: number]} Edge
 * @typedef {{points: Point[], clusters: (Cluster & Disc)[], bridges: Edge[]}} Layout Bridges are the links between clusters.
 */

/** The push between notes compares every pair, and more dots than this are a haze, so a larger memory is drawn as clusters. */
const UNCLUSTERED_NOTES_MAX = 500;
const isClustered = allNotes.length > UNCLUSTERED_NOTES_MAX;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** @type {(a: Point, b: Point) => number} */
const distanceBetween = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * The least and the greatest coordinate that the discs cover. It is never empty.
 * @type {(discs: Disc[], axis: "x" | "y") => [number, number]}
 */
const extentOf = (discs, axis) => [Math.min(-2, ...discs.map((disc) => disc[axis] - disc.radius)), Math.max(2, ...discs.map((disc) => disc[axis] + disc.radius))];

/**
 * A place on a spiral that fills a disc evenly from its centre.
 * @type {(position: number, spacing: number) => Point}
 */
function onSpiral(position, spacing) {
  const radius = spacing * Math.sqrt(position + 0.5);
  return { x: radius * Math.cos(position * GOLDEN_ANGLE), y: radius * Math.sin(position * GOLDEN_ANGLE) };
}

/**
 * Moves `point` towards `target` by a share of the way, or away from it if the share is negative.
 * @type {(point: Point, target: Point, share: number) => void}
 */
function pull(point, target, share) {
  point.x += (target.x - point.x) * share;
  point.y += (target.y - point.y) * share;
}

/**
 * Calls `step` with less and less heat, and draws the points to the middle in a shape that is `aspect` times as wide as high.
 * @type {(points: Point[], aspect: number, gravity: number, step: (heat: number) => void) => void}
 */
function settle(points, aspect, gravity, step) {
  for (let heat = 1; heat > 0.01; heat *= 0.975) {
    for (const point of points) {
      point.x *= 1 - (gravity * heat) / aspect;
      point.y *= 1 - gravity * heat * aspect;
    }
    step(heat);
  }
}

/**
 * Links and a shared half pull notes together, and all notes push each other away.
 * @type {(aspect: number) => Layout}
 */
function layOutNotes(aspect) {
  /** @type {Point[]} */
  const points = [];
  halves.forEach(([, members], position) => {
    const home = onSpiral(position, Math.sqrt(allNotes.length / halves.length));
    members.forEach((at, place) => {
      const { x, y } = onSpiral(place, 1);
      points[at] = { x: (home.x + x) * aspect, y: home.y + y };
    });
  });
  settle(points, aspect ** 0.6, 0.06, (heat) => {
    for (const [, members] of halves.length > 1 ? halves : []) {
      const centre = { x: 0, y: 0 };
      members.forEach((at, seen) => pull(centre, points[at], 1 / (seen + 1)));
      for (const at of members) pull(points[at], centre, 0.1 * heat);
    }
    points.forEach((point, at) => {
      for (const other of points) {
        // The second push does not cool, and keeps notes apart however many links join them.
        const square = (other.x - point.x) ** 2 + (other.y - point.y) ** 2;
        pull(point, other, -(0.12 * heat) / (square + 0.05) - (square < 2 ? 0.06 * (2 - square) : 0));
      }
      for (const other of neighbours[at]) pull(point, points[other], (0.3 * heat) / neighbours[at].length ** 0.7);
    });
  });
  return { points, clusters: [], bridges: [] };
}

/**
 * Each cluster is a spiral of its notes, and linked clusters lie near each other.
 * @type {(aspect: number) => Layout}
 */
function layOutClusters(aspect) {
  const found = findClusters();
  const gap = Math.sqrt(allNotes.length) / 9;
  const clusters = found.map((cluster, position) => {
    const { x, y } = onSpiral(position, 2 * Math.sqrt(allNotes.length / found.length));
    return { ...cluster, x: x * aspect, y: y / aspect, radius: Math.sqrt(cluster.members.length) + 1 };
  });
  /** @type {Edge[]} */
  const bridges = [];
  graphOfGroups(found.map((cluster) => cluster.members)).forEach((edges, from) => {
    for (const [to, weight] of edges) if (from < to) bridges.push([from, to, weight]);
  });
  bridges.sort((a, b) => b[2] - a[2]);
  // Only the strongest are kept: a line between every two clusters would say nothing.
  bridges.splice(2 * clusters.length);

  settle(clusters, aspect, 0.05, (heat) => {
    for (const [from, to, weight] of bridges) {
      const share = (0.02 * heat * weight) / bridges[0][2];
      pull(clusters[from], clusters[to], share);
      pull(clusters[to], clusters[from], share);
    }
    for (const cluster of clusters) {
      for (const other of clusters) {
        const distance = distanceBetween(cluster, other);
        const overlap = cluster.radius + other.radius + gap - distance;
        if (overlap > 0 && distance > 0) pull(cluster, other, (-0.5 * overlap) / distance);
      }
    }
  });

  // Spreading them to the shape of the picture makes room for their labels.
  /** @type {(axis: "x" | "y") => number} */
  const length = (axis) => {
    const [low, high] = extentOf(clusters, axis);
    return high - low;
  };
  const stretch = (aspect * length("y")) / length("x");

  /** @type {Point[]} */
  const points = [];
  for (const cluster of clusters) {
    if (stretch > 1) cluster.x *= stretch;
    else cluster.y /= stretch;
    cluster.members.forEach((at, place) => {
      const { x, y } = onSpiral(place, 1);
      points[at] = { x: cluster.x + x, y: cluster.y + y };
    });
  }
  return { points, clusters, bridges };
}

/** @type {(aspect: number) => Layout} */
const layOut = (aspect) => (isClustered ? layOutClusters(aspect) : layOutNotes(aspect));
