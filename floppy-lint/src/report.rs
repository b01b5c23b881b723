//! Where a rule puts what it finds.

use std::borrow::Cow;
use std::ops::Range;

use floppy_model::{Document, Location, Text};
use floppy_text::{is_unprintable, mask_secrets, printable};

use crate::diagnostic::Excerpt;

/// A fault as a rule states it. The engine adds the rule's name and level.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) location: Option<Location>,
    pub(crate) excerpt: Option<Excerpt>,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) command: Option<String>,
    pub(crate) mild: bool,
    pub(crate) measure: Option<(String, usize)>,
    /// The file whose path decides its level, if that is not the one that it is shown in.
    pub(crate) subject: Option<Location>,
}

impl Finding {
    /// Says what to do next.
    pub fn help(&mut self, help: impl AsRef<str>) -> &mut Self {
        self.help = Some(safe(help.as_ref()));
        self
    }

    /// Says that one floppy command is the next step. `rest` goes on with the help's sentence.
    pub fn run_next(&mut self, arguments: &str, rest: &str) -> &mut Self {
        self.command = Some(safe(arguments));
        self.help(format!("run `floppy {arguments}`{rest}"))
    }

    /// Marks it as a ceiling on `subject`, whose use is `used`. [`Findings::since`](crate::Findings::since)
    /// then keeps it only if that has grown.
    pub fn measuring(&mut self, subject: &str, used: usize) -> &mut Self {
        self.measure = Some((subject.to_owned(), used));
        self
    }

    /// Gives it the level that is set for a note, although it is shown in another file.
    pub(crate) fn about(&mut self, note: &Document) -> &mut Self {
        self.subject = Some(note.path().into());
        self
    }

    /// If `mild`, keeps it a warning even where its rule is an error.
    pub fn mild_if(&mut self, mild: bool) -> &mut Self {
        self.mild = mild;
        self
    }
}

/// Collects one rule's findings.
#[derive(Debug, Default)]
pub struct Report {
    pub(crate) findings: Vec<Finding>,
    pub(crate) unchecked: Vec<String>,
    /// The last file quoted from, and its text with secrets masked if it had any.
    masked: Option<(Location, Option<String>)>,
}

impl Report {
    /// A fault at some bytes of a file in the memory.
    pub fn at(
        &mut self,
        document: &Document,
        span: Range<usize>,
        message: impl AsRef<str>,
    ) -> &mut Finding {
        self.in_text(document.path().into(), document.text(), span, message)
    }

    /// A fault at some bytes of any file.
    pub fn in_text(
        &mut self,
        location: Location,
        text: &Text,
        span: Range<usize>,
        message: impl AsRef<str>,
    ) -> &mut Finding {
        if self.masked.as_ref().is_none_or(|(last, _)| *last != location) {
            let masked = match mask_secrets(text.as_str()) {
                Cow::Owned(masked) => Some(masked),
                Cow::Borrowed(_) => None,
            };
            self.masked = Some((location.clone(), masked));
        }
        let masked = self.masked.as_ref().and_then(|(_, masked)| masked.as_deref());
        let excerpt = excerpt(text, masked.unwrap_or(text.as_str()), span);
        self.push(Some(location), Some(excerpt), message.as_ref())
    }

    /// A fault of a whole file.
    pub fn in_file(
        &mut self,
        location: impl Into<Location>,
        message: impl AsRef<str>,
    ) -> &mut Finding {
        self.push(Some(location.into()), None, message.as_ref())
    }

    /// A fault of the whole memory.
    pub fn overall(&mut self, message: impl AsRef<str>) -> &mut Finding {
        self.push(None, None, message.as_ref())
    }

    /// Says what the rule could not look at, and why.
    pub fn unchecked(&mut self, reason: impl Into<String>) {
        self.unchecked.push(reason.into());
    }

    /// How many findings it holds.
    pub(crate) fn len(&self) -> usize {
        self.findings.len()
    }

    fn push(
        &mut self,
        location: Option<Location>,
        excerpt: Option<Excerpt>,
        message: &str,
    ) -> &mut Finding {
        self.findings.push_mut(Finding {
            location,
            excerpt,
            message: safe(message),
            help: None,
            command: None,
            mild: false,
            measure: None,
            subject: None,
        })
    }
}

pub(crate) fn safe(text: &str) -> String {
    printable(&mask_secrets(text)).replace('\n', " ")
}

/// A window on the line where `span` starts, so that a huge line costs little.
fn excerpt(text: &Text, shown: &str, span: Range<usize>) -> Excerpt {
    const LEAD: usize = 60;
    const MARKED: usize = 110;
    const TRAIL: usize = 30;
    let start = shown.floor_char_boundary(span.start);
    let span = start..shown.floor_char_boundary(span.end).max(start);
    let line = text.line_span(start);
    let start = start.min(line.end);
    let ahead = |from: usize, to: usize, chars: usize| {
        shown[from..to].char_indices().nth(chars).map_or(to, |(at, _)| from + at)
    };
    let from = shown[line.start..start]
        .char_indices()
        .nth_back(LEAD)
        .map_or(line.start, |(at, _)| line.start + at);
    let end = ahead(start, span.end.clamp(start, line.end), MARKED);
    let to = ahead(end, line.end, TRAIL);
    let [lead, marked, trail] = [from..start, start..end, end..to]
        .map(|part| shown[part].replace(is_unprintable, "\u{fffd}"));
    let ellipsis = |cut: bool| if cut { "…" } else { "" };
    let lead = format!("{}{lead}", ellipsis(from > line.start));
    Excerpt {
        position: text.position(start),
        end: text.position(span.end),
        span,
        marked: lead.len()..lead.len() + marked.len(),
        text: format!("{lead}{marked}{trail}{}", ellipsis(to < line.end)),
    }
}
