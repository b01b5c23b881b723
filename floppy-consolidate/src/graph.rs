//! What the links between notes say of a pair.

use floppy_model::{Memory, Note};
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;

/// A note with more links than this joins everything, and so says nothing of a pair.
const HUB_LINKS: usize = 12;
const CLUSTER_NOTES_MAX: usize = 8;

pub(crate) struct Links {
    graph: DiGraph<(), ()>,
    /// Each note's neighbours in either direction, in order.
    neighbours: Vec<Vec<usize>>,
    clusters: Vec<usize>,
    cluster_sizes: Vec<usize>,
}

pub(crate) struct Overlap {
    /// How many of the two link to the other.
    pub(crate) direct: usize,
    pub(crate) shared: usize,
    /// From 0 to 1. A shared neighbour counts for less the more links it has.
    pub(crate) strength: f32,
    /// The size of the small cluster that both are in.
    pub(crate) cluster: Option<usize>,
}

impl Links {
    /// `notes` are in path order.
    pub(crate) fn new(memory: &Memory, notes: &[&Note]) -> Self {
        let mut graph = DiGraph::new();
        let nodes: Vec<NodeIndex> = notes.iter().map(|_| graph.add_node(())).collect();
        for (from, note) in notes.iter().enumerate() {
            let linked =
                note.links().iter().filter_map(|link| memory.linked_note(note.path(), link));
            let mut linked: Vec<usize> = linked
                .filter_map(|other| {
                    notes.binary_search_by_key(&other.path(), |note| note.path()).ok()
                })
                .collect();
            linked.sort_unstable();
            linked.dedup();
            graph.extend_with_edges(
                linked.into_iter().filter(|to| *to != from).map(|to| (nodes[from], nodes[to])),
            );
        }
        let around = |node: &NodeIndex| {
            let mut around: Vec<usize> =
                graph.neighbors_undirected(*node).map(NodeIndex::index).collect();
            around.sort_unstable();
            around.dedup();
            around
        };
        let neighbours: Vec<Vec<usize>> = nodes.iter().map(around).collect();
        let mut joined = UnionFind::new(notes.len());
        for edge in graph.raw_edges() {
            let ends = [edge.source().index(), edge.target().index()];
            if ends.iter().all(|end| neighbours[*end].len() <= HUB_LINKS) {
                joined.union(ends[0], ends[1]);
            }
        }
        let (clusters, mut cluster_sizes) = (joined.into_labeling(), vec![0; notes.len()]);
        clusters.iter().for_each(|cluster| cluster_sizes[*cluster] += 1);
        Self { graph, neighbours, clusters, cluster_sizes }
    }

    /// Each link, from one note to another.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.graph.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index()))
    }

    pub(crate) fn backlinks(&self, note: usize) -> usize {
        self.graph.neighbors_directed(NodeIndex::new(note), Incoming).count()
    }

    pub(crate) fn overlap(&self, a: usize, b: usize) -> Overlap {
        let [few, many] =
            if self.neighbours[a].len() <= self.neighbours[b].len() { [a, b] } else { [b, a] }
                .map(|note| &self.neighbours[note]);
        let shared: Vec<usize> =
            few.iter().copied().filter(|note| many.binary_search(note).is_ok()).collect();
        let weight: f32 =
            shared.iter().map(|note| 1.0 / (self.neighbours[*note].len() as f32).ln()).sum();
        let size = self.cluster_sizes[self.clusters[a]];
        Overlap {
            direct: [(a, b), (b, a)]
                .iter()
                .filter(|(from, to)| {
                    self.graph.contains_edge(NodeIndex::new(*from), NodeIndex::new(*to))
                })
                .count(),
            shared: shared.len(),
            strength: (weight / (many.len() as f32 + 1.0).sqrt()).min(1.0),
            cluster: (self.clusters[a] == self.clusters[b]
                && (3..=CLUSTER_NOTES_MAX).contains(&size))
            .then_some(size),
        }
    }
}
