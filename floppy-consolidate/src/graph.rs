//! What the links between notes say of a pair.

use floppy_model::{LinkGraph, Memory, Note, RelPath};
use foldhash::HashMap;
use petgraph::unionfind::UnionFind;

/// A note with more links than this joins everything, and so says nothing of a pair.
const HUB_LINKS: usize = 12;
const CLUSTER_NOTES_MAX: usize = 8;

/// The memory's link graph, narrowed to the notes of one pass. A note is its position among them.
pub(crate) struct Links<'a> {
    graph: &'a LinkGraph,
    paths: Vec<&'a RelPath>,
    numbers: HashMap<&'a RelPath, usize>,
    /// Each note's neighbours in either direction, in order.
    neighbours: Vec<Vec<usize>>,
    clusters: Vec<usize>,
    cluster_sizes: Vec<usize>,
}

pub(crate) struct Overlap {
    /// How many of the two link to the other.
    pub(crate) direct: usize,
    pub(crate) shared: usize,
    /// The size of the small cluster that both are in.
    pub(crate) cluster: Option<usize>,
}

impl<'a> Links<'a> {
    /// `notes` are in path order.
    pub(crate) fn new(memory: &'a Memory, notes: &[&'a Note]) -> Self {
        let graph = memory.link_graph();
        let paths: Vec<&RelPath> = notes.iter().map(|note| note.path()).collect();
        let numbers: HashMap<&RelPath, usize> = paths.iter().copied().zip(0..).collect();
        let mut neighbours: Vec<Vec<usize>> = Vec::new();
        for path in &paths {
            let linked = graph.neighbours(path);
            neighbours.push(linked.iter().filter_map(|path| numbers.get(path).copied()).collect());
        }
        let clusters = clusters(&neighbours);
        let mut cluster_sizes = vec![0; notes.len()];
        for cluster in &clusters {
            cluster_sizes[*cluster] += 1;
        }
        Self { graph, paths, numbers, neighbours, clusters, cluster_sizes }
    }

    /// Each pair of linked notes once, with the lower number first.
    pub(crate) fn pairs(&self) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        for (note, neighbours) in self.neighbours.iter().enumerate() {
            let later = neighbours.iter().filter(|other| **other > note);
            pairs.extend(later.map(|other| (note, *other)));
        }
        pairs
    }

    /// How many other notes of the pass link to this one.
    pub(crate) fn backlinks(&self, note: usize) -> usize {
        let path = self.paths[note];
        let linking = self.graph.backlinks(path);
        linking.into_iter().filter(|from| *from != path && self.numbers.contains_key(from)).count()
    }

    pub(crate) fn overlap(&self, a: usize, b: usize) -> Overlap {
        let mut few = &self.neighbours[a];
        let mut many = &self.neighbours[b];
        if few.len() > many.len() {
            std::mem::swap(&mut few, &mut many);
        }
        let shared = few.iter().filter(|note| many.binary_search(note).is_ok()).count();
        let forward = self.graph.has_link(self.paths[a], self.paths[b]);
        let backward = self.graph.has_link(self.paths[b], self.paths[a]);
        Overlap {
            direct: usize::from(forward) + usize::from(backward),
            shared,
            cluster: self.small_cluster(a, b),
        }
    }

    fn small_cluster(&self, a: usize, b: usize) -> Option<usize> {
        let size = self.cluster_sizes[self.clusters[a]];
        if self.clusters[a] == self.clusters[b] && (3..=CLUSTER_NOTES_MAX).contains(&size) {
            return Some(size);
        }
        None
    }
}

/// For each note, a label that it shares with the notes that links join it to. Hubs join nothing.
fn clusters(neighbours: &[Vec<usize>]) -> Vec<usize> {
    let is_hub = |note: usize| neighbours[note].len() > HUB_LINKS;
    let mut joined = UnionFind::new(neighbours.len());
    for (note, others) in neighbours.iter().enumerate() {
        for other in others {
            if !is_hub(note) && !is_hub(*other) {
                joined.union(note, *other);
            }
        }
    }
    joined.into_labeling()
}
