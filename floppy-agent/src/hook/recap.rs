//! What follows the brief: the moments that a compaction has dropped, and what earlier sessions left.

use floppy_model::count;

use super::Hook;
use crate::capture;
use crate::moments::Moment;

/// The last line of the transcript that was handed back.
const HANDED: &str = "handed";

impl Hook<'_> {
    /// The best unsaved moments since the compaction before this one.
    pub(super) fn hand_back(&self) -> Vec<String> {
        let Some(own) = self.seen_session().filter(|_| self.may_quote_transcripts()) else {
            return Vec::new();
        };
        let handed = self.marks.position(HANDED).unwrap_or(0) as usize;
        let Some((moments, end)) =
            capture::dropped_moments(self.session, &own, handed, self.deadline())
        else {
            return Vec::new();
        };
        self.marks.swap_position(HANDED, end as u64);
        if moments.is_empty() {
            return Vec::new();
        }
        let add = self.session.command("add SLUG -d TEXT --source SOURCE");
        let mut lines = vec![format!(
            "Said before the compaction, and in no note. `{add}` keeps one that outlives the task:"
        )];
        lines.extend(moments.iter().map(|moment| format!("- {}", quoted(moment))));
        lines
    }

    /// How many other transcripts wait for a review, if any do.
    pub(super) fn unreviewed_count(&self) -> Option<String> {
        let own = self.seen_session();
        let waiting =
            capture::unreviewed_besides(self.site, self.session.environment(), own.as_ref());
        let capture = self.session.command("capture");
        (waiting > 0).then(|| {
            let waiting = count(waiting, "unreviewed transcript");
            format!("{waiting}: `{capture}` lists what may be worth a note.")
        })
    }

    /// A taste of those transcripts.
    pub(super) fn best_unreviewed(&self) -> Option<String> {
        if !self.may_quote_transcripts() {
            return None;
        }
        let own = self.seen_session();
        let best = capture::best_unreviewed(self.session, own.as_ref(), self.deadline())?;
        Some(format!("- The best line is {}", quoted(&best)))
    }

    fn may_quote_transcripts(&self) -> bool {
        self.is_on("transcripts") && self.may_nudge()
    }
}

fn quoted(moment: &Moment) -> String {
    let said = format!("{} {}: “{}”", moment.source(), moment.role.name(), moment.text());
    match &moment.answers {
        Some(answered) => format!("{said}, in reply to “{answered}”"),
        None => said,
    }
}
