// Groups the notes of a large memory by their links, and those with few links by their folders.

/**
 * @typedef {{name: string, members: number[]}} Cluster Its best linked notes come first.
 * @typedef {Map<number, number>[]} WeightedGraph For each node, the weight of its edge to each neighbour.
 */

/**
 * One level of the Louvain method: each node joins the neighbouring community that it is most tied to, beyond chance.
 * @type {(graph: WeightedGraph) => number[]}
 */
function joinCommunities(graph) {
  const ROUNDS_MAX = 8;
  const degrees = graph.map((edges) => [...edges.values()].reduce((sum, weight) => sum + weight, 0));
  const total = degrees.reduce((sum, degree) => sum + degree, 0);
  const communities = [...graph.keys()];
  const communityDegrees = [...degrees];
  let hasMoved = total > 0;
  for (let round = 0; hasMoved && round < ROUNDS_MAX; round += 1) {
    hasMoved = false;
    graph.forEach((edges, node) => {
      const own = communities[node];
      communityDegrees[own] -= degrees[node];
      const ties = new Map([[own, 0]]);
      for (const [other, weight] of edges) {
        if (other !== node) ties.set(communities[other], (ties.get(communities[other]) ?? 0) + weight);
      }
      let bestGain = -Infinity;
      for (const [community, weight] of ties) {
        const gain = weight - (communityDegrees[community] * degrees[node]) / total;
        if (gain > bestGain) [bestGain, communities[node]] = [gain, community];
      }
      communityDegrees[communities[node]] += degrees[node];
      hasMoved ||= communities[node] !== own;
    });
  }
  return communities;
}

/**
 * The graph whose nodes are these groups of notes, with the number of links as weights.
 * @type {(groups: number[][]) => WeightedGraph}
 */
function graphOfGroups(groups) {
  const groupOf = new Int32Array(allNotes.length);
  groups.forEach((members, group) => members.forEach((at) => (groupOf[at] = group)));
  return groups.map((members) => {
    /** @type {Map<number, number>} */
    const edges = new Map();
    for (const other of members.flatMap((at) => neighbours[at])) edges.set(groupOf[other], (edges.get(groupOf[other]) ?? 0) + 1);
    return edges;
  });
}

/** @type {() => number[][]} */
function linkCommunities() {
  let groups = allNotes.map((at) => [at]);
  while (true) {
    const communities = joinCommunities(graphOfGroups(groups));
    const joined = grouped([...groups.keys()], (group) => communities[group]);
    if (joined.length === groups.length) return groups;
    groups = joined.map(([, parts]) => parts.flatMap((part) => groups[part]));
  }
}

/** @type {(at: number) => string} */
const folderOf = (at) => memory.notes[at].path.split("/").slice(0, -1).join("/");

/**
 * What a cluster with this note could be named for: its half, its folder, and the words of its slug.
 * @type {(at: number) => string[]}
 */
function topicsOf(at) {
  const { half, slug } = memory.notes[at];
  const words = slug.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  return [...new Set([half, folderOf(at), ...words])].filter(Boolean);
}

/** @type {(notes: number[]) => Map<string, number>} */
const topicCounts = (notes) => new Map(grouped(notes.flatMap(topicsOf), (topic) => topic).map(([topic, uses]) => [topic, uses.length]));

/**
 * The topic that many of `members` have and few other notes do, if there is one.
 * @type {(members: number[], everywhere: Map<string, number>) => ?string}
 */
function ownTopic(members, everywhere) {
  let [best, bestFit] = [/** @type {?string} */ (null), 0.25];
  for (const [topic, count] of topicCounts(members)) {
    const fit = (count / members.length) * (count / (everywhere.get(topic) ?? count));
    if (count > members.length / 3 && fit > bestFit) [best, bestFit] = [topic, fit];
  }
  return best;
}

/**
 * A cluster is named for one or two topics, or else for its best linked note.
 * @type {(members: number[], everywhere: Map<string, number>) => string}
 */
function clusterName(members, everywhere) {
  const first = ownTopic(members, everywhere);
  if (!first) return `around ${memory.notes[members[0]].slug}`;
  const others = members.filter((at) => !topicsOf(at).includes(first));
  const second = others.length > members.length / 4 ? ownTopic(others, everywhere) : null;
  return second ? `${first}, ${second}` : first;
}

/**
 * The clusters, largest first. Each note is in one.
 * @type {() => Cluster[]}
 */
function findClusters() {
  const smallest = Math.max(6, allNotes.length / 200);
  const everywhere = topicCounts(allNotes);
  /** @type {(notes: number[]) => number[]} */
  const bestLinkedFirst = (notes) => notes.sort((a, b) => neighbours[b].length - neighbours[a].length);
  const communities = linkCommunities().map(bestLinkedFirst);
  const clusters = communities.filter((members) => members.length >= smallest).map((members) => ({ name: clusterName(members, everywhere), members }));

  // The other notes go by their folder, its top folder, or the first word of their slug.
  const suffix = clusters.length ? " (loose)" : "";
  /** @type {((at: number) => string)[]} */
  const fallbacks = [folderOf, (at) => folderOf(at).split("/")[0], (at) => memory.notes[at].slug.match(/^\p{L}+/u)?.[0] ?? ""];
  let rest = communities.filter((members) => members.length < smallest).flat();
  for (const fallback of fallbacks) {
    const groups = grouped(rest, fallback);
    rest = [];
    for (const [name, members] of groups) {
      if (!name || members.length < smallest) rest = rest.concat(members);
      else clusters.push({ name: name + suffix, members });
    }
  }
  if (rest.length) clusters.push({ name: "other notes", members: rest });
  return clusters.sort((a, b) => b.members.length - a.members.length);
}
