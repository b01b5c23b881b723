//! Which files link to which.

use std::collections::VecDeque;

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::path::RelPath;

/// The links between the files of a memory. [`Memory::link_graph`](crate::Memory::link_graph) gives it.
///
/// Every file is a node: notes, indexes, status files and attachments. Several links from one
/// file to another are one edge, and a link that leads nowhere is none. Lists come in path order.
///
/// ```
/// use floppy_model::{Layout, Memory, RelPath};
///
/// let memory = Memory::from_texts(Layout::plain(), [
///     ("deploy.md", "Check the [[port]] first."),
///     ("port.md", "Staging listens on 5433."),
/// ])?;
/// let backlinks = memory.link_graph().backlinks(&RelPath::new("port.md")?);
/// assert_eq!(backlinks, [&RelPath::new("deploy.md")?]);
/// # Ok::<(), floppy_model::PathError>(())
/// ```
#[derive(Clone, Debug)]
pub struct LinkGraph {
    /// The nodes are in path order, so a path is found by binary search.
    graph: DiGraph<RelPath, ()>,
}

/// A file in the neighbourhood of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reached<'a> {
    /// The file.
    pub path: &'a RelPath,
    /// The file before it on a shortest way from the start.
    pub from: &'a RelPath,
    /// How many links lie between it and the start.
    pub depth: usize,
}

impl LinkGraph {
    /// `paths` are in order, and each link is a pair of positions among them.
    pub(crate) fn new(paths: Vec<RelPath>, mut links: Vec<(usize, usize)>) -> Self {
        links.sort_unstable();
        links.dedup();
        let mut graph = DiGraph::with_capacity(paths.len(), links.len());
        for path in paths {
            graph.add_node(path);
        }
        for (from, to) in links {
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
        }
        Self { graph }
    }

    /// The files that `path` links to. It is among them if it links to itself.
    pub fn outgoing(&self, path: &RelPath) -> Vec<&RelPath> {
        match self.node(path) {
            Some(node) => self.paths(self.graph.neighbors_directed(node, Outgoing)),
            None => Vec::new(),
        }
    }

    /// The files that link to `path`. It is among them if it links to itself.
    pub fn backlinks(&self, path: &RelPath) -> Vec<&RelPath> {
        match self.node(path) {
            Some(node) => self.paths(self.graph.neighbors_directed(node, Incoming)),
            None => Vec::new(),
        }
    }

    /// The other files that are linked with `path` in either direction.
    pub fn neighbours(&self, path: &RelPath) -> Vec<&RelPath> {
        let Some(node) = self.node(path) else { return Vec::new() };
        self.paths(self.graph.neighbors_undirected(node).filter(|other| *other != node))
    }

    /// Whether the file `from` links to the file `to`.
    pub fn has_link(&self, from: &RelPath, to: &RelPath) -> bool {
        match (self.node(from), self.node(to)) {
            (Some(from), Some(to)) => self.graph.contains_edge(from, to),
            _ => false,
        }
    }

    /// The files within `depth` links of `start` in either direction, nearest first.
    ///
    /// A file that `admits` refuses is left out, and no way leads through it.
    pub fn neighbourhood(
        &self,
        start: &RelPath,
        depth: usize,
        admits: impl Fn(&RelPath) -> bool,
    ) -> Vec<Reached<'_>> {
        let Some(start) = self.node(start) else { return Vec::new() };
        let mut is_seen = vec![false; self.graph.node_count()];
        is_seen[start.index()] = true;
        let mut pending = VecDeque::from([(start, 0)]);
        let mut reached = Vec::new();
        while let Some((from, distance)) = pending.pop_front() {
            if distance == depth {
                break;
            }
            for node in in_order(self.graph.neighbors_undirected(from)) {
                let path = &self.graph[node];
                if is_seen[node.index()] || !admits(path) {
                    continue;
                }
                is_seen[node.index()] = true;
                reached.push(Reached { path, from: &self.graph[from], depth: distance + 1 });
                pending.push_back((node, distance + 1));
            }
        }
        reached
    }

    fn node(&self, path: &RelPath) -> Option<NodeIndex> {
        let found = self.graph.raw_nodes().binary_search_by(|node| node.weight.cmp(path));
        found.ok().map(NodeIndex::new)
    }

    fn paths(&self, nodes: impl Iterator<Item = NodeIndex>) -> Vec<&RelPath> {
        in_order(nodes).into_iter().map(|node| &self.graph[node]).collect()
    }
}

fn in_order(nodes: impl Iterator<Item = NodeIndex>) -> Vec<NodeIndex> {
    let mut nodes: Vec<NodeIndex> = nodes.collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}
