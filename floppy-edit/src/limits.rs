//! How full an index may be when floppy arranges it.

use floppy_index::{Index, Load};
use floppy_model::Memory;
use floppy_quota::{Band, Fill, Quota};
use floppy_topics::Limit;

/// The ceiling on pointers where no quota says otherwise.
const POINTERS_USUAL: usize = 40;

/// When an index of `memory` is full, and the size that leaves it room to grow.
pub fn index_limit(memory: &Memory) -> Limit {
    let cap = Quota::of(memory).and_then(|quota| quota.pointers_max()).unwrap_or(POINTERS_USUAL);
    // However high the ceiling is, a reader picks well only from a short list.
    let size = (cap.min(POINTERS_USUAL) * 3 / 4).max(3);
    Limit { full: (cap * 96 / 100).max(size), size }
}

/// Whether a router with this text is within three quarters of what the host loads.
pub(crate) fn has_room(memory: &Memory, router: &str) -> bool {
    router_fills(memory, router).iter().all(|fill| fill.used * 4 <= fill.cap * 3)
}

/// Whether `index` is nearly at a ceiling, or over it.
pub(crate) fn is_full(memory: &Memory, index: &Index) -> bool {
    let cap = Quota::of(memory).and_then(|quota| quota.pointers_max());
    let mut fills = Vec::from_iter(cap.map(|cap| Fill::new(index.entries().count(), cap)));
    if index.is_router() {
        fills.extend(router_fills(memory, index.document().as_str()));
    }
    fills.iter().any(|fill| fill.band() != Band::Clear)
}

fn router_fills(memory: &Memory, router: &str) -> [Fill; 3] {
    let load = Load::by_host(router);
    [
        Fill::new(load.chars, memory.config().index_chars_max()),
        Fill::new(load.lines, Load::LINES_MAX),
        Fill::new(load.units, Load::UNITS_MAX),
    ]
}
