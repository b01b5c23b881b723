//! The fields and the folder that a command was given for a note.

use floppy_edit::{Fields, Whereabouts};
use floppy_model::{
    Citation, Date, DateError, Evidence, Memory, Note, NoteType, RelPath, Scope, ScopeName,
    Trigger, TriggerKind, clip, days_between, parse_date,
};
use floppy_repo::Site;

use crate::transaction::refuse_secrets;
use crate::{Failure, FailureKind, Session};

/// The fields and the folder that a command was given for a note.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    /// The fact in one line.
    pub description: Option<String>,
    /// What kind of fact it is.
    pub note_type: Option<NoteType>,
    /// How it is known.
    pub evidence: Option<Evidence>,
    /// The date of the evidence.
    pub as_of: Option<Date>,
    /// The code that it rests on, each as `PATH[:LINES]`.
    pub cite: Vec<String>,
    /// The citations to drop.
    pub uncite: Vec<String>,
    /// Where the fact came from, as `host:session-id:line`.
    pub source: Option<String>,
    /// Whether its line is in every brief.
    pub pinned: Option<bool>,
    /// When it is shown.
    pub triggers: Triggers,
    /// The note that takes its place.
    pub superseded_by: Option<String>,
    /// Its half or group.
    pub half: Option<String>,
    /// Its scope.
    pub scope: Option<ScopeName>,
}

/// The triggers that a command was given for a note, as they were typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Triggers {
    /// Globs to add.
    pub paths: Vec<String>,
    /// Commands to add.
    pub commands: Vec<String>,
    /// Texts of errors to add.
    pub errors: Vec<String>,
    /// Those to take out.
    pub dropped: Vec<String>,
}

impl Triggers {
    fn added(&self, session: &Session) -> Result<Vec<Trigger>, Failure> {
        let root = session.site()?.project().root();
        let lists = [
            (
                TriggerKind::Path,
                &self.paths,
                "give a glob such as `db/**/*.sql`; to show a note always, pin it",
            ),
            (
                TriggerKind::Command,
                &self.commands,
                "give the words of a command, such as `git push`",
            ),
            (TriggerKind::Error, &self.errors, "give a few words that the error always has"),
        ];
        let mut triggers = Vec::new();
        for (kind, typed, hint) in lists {
            for text in typed.iter().flat_map(|typed| kind.split(typed)) {
                // Agents know files by their whole paths, which hold on one machine only.
                let below =
                    RelPath::below(root, text.as_ref()).filter(|_| kind == TriggerKind::Path);
                let anchored = below.map(|path| format!("/{path}"));
                let trigger = Trigger::new(kind, anchored.as_deref().unwrap_or(text));
                triggers.push(trigger.map_err(|reason| {
                    Failure::usage(format!("`{}` is no trigger: {reason}", clip(text, 80)), hint)
                })?);
            }
        }
        Ok(triggers)
    }

    /// Refuses to drop what `note` does not have.
    pub(crate) fn require_dropped(&self, note: &Note) -> Result<(), Failure> {
        let own: Vec<&str> =
            TriggerKind::ALL.iter().flat_map(|it| note.trigger_texts(*it)).collect();
        match self.dropped.iter().find(|dropped| !own.contains(&dropped.trim())) {
            Some(dropped) => Err(Failure::not_found(
                format!("the note has no trigger `{dropped}`"),
                "`floppy show NOTE` lists its triggers",
            )),
            None => Ok(()),
        }
    }
}

impl Attributes {
    pub(crate) fn fields(&self, session: &Session) -> Result<Fields, Failure> {
        let today = session.today();
        if let Some(date) = self.as_of
            && days_between(today, date) > 1
        {
            let message = format!("`--as-of` is {date}, and today is {today}");
            return Err(Failure::usage(message, "give the day when the fact was checked"));
        }
        if let Some(source) = &self.source
            && split_source(source).is_none()
        {
            let message = format!("`{source}` is not `host:session-id:line`");
            return Err(Failure::usage(message, "copy the source that `floppy capture` prints"));
        }
        let mut fields = Fields::default();
        fields.description = self.description.clone();
        fields.note_type = self.note_type;
        fields.evidence = self.evidence;
        fields.as_of = self.as_of;
        fields.source = self.source.clone();
        fields.pinned = self.pinned;
        fields.triggers = self.triggers.added(session)?;
        fields.dropped_triggers = self.triggers.dropped.clone();
        notice_idle_globs(session, &fields.triggers)?;
        for typed in &self.cite {
            let citation = session.site()?.cite(typed)?;
            fields.cites.get_or_insert_default().push(citation.to_string());
        }
        Ok(fields)
    }

    /// `fields` for a change to `notes`, whose other citations stay.
    pub(crate) fn keeping_citations(
        &self,
        site: &Site,
        mut fields: Fields,
        memory: &Memory,
        notes: &[RelPath],
    ) -> Result<Fields, Failure> {
        if fields.cites.is_none() && self.uncite.is_empty() {
            return Ok(fields);
        }
        let mut old: Vec<OldCitation> = Vec::new();
        for note in notes.iter().filter_map(|path| memory.note(path.as_str())) {
            old.extend(note.values("cites").into_iter().map(|it| OldCitation::new(site, note, it)));
        }
        old.dedup_by(|a, b| a.stored == b.stored);
        let mut kept: Vec<&OldCitation> = old.iter().collect();
        for dropped in &self.uncite {
            // `show` prints the lines as they are now, and `verify` those that were cited too.
            let mut meant: Vec<_> = old.iter().filter(|it| is_met(&it.now, dropped)).collect();
            if meant.is_empty() {
                meant.extend(old.iter().filter(|it| is_met(it.stored, dropped)));
            }
            if meant.is_empty() {
                let message = format!("the note does not cite `{dropped}`");
                return Err(Failure::not_found(
                    message,
                    "`floppy verify NOTE` lists its citations",
                ));
            }
            kept.retain(|it| !meant.contains(it));
        }
        let added = fields.cites.unwrap_or_default();
        kept.retain(|it| !added.iter().any(|new| is_met(&it.now, new)));
        fields.cites = Some(kept.iter().map(|it| it.stored.to_owned()).chain(added).collect());
        Ok(fields)
    }

    /// The scope and the folder that were asked for.
    pub(crate) fn destination(&self, session: &Session) -> Result<Whereabouts, Failure> {
        refuse_secrets(self.half.as_deref())?;
        let scope = self.scope.map(|name| scope(session, name)).transpose()?;
        Ok(Whereabouts::new(scope, self.half.clone()))
    }
}

/// One item of a note's `cites`, and where its code is now.
#[derive(PartialEq)]
struct OldCitation<'a> {
    stored: &'a str,
    now: String,
}

impl<'a> OldCitation<'a> {
    fn new(site: &Site, note: &Note, stored: &'a str) -> Self {
        let now = stored.parse().map(|citation| site.place_now(note.scope(), &citation));
        Self { stored, now: now.unwrap_or_else(|_| stored.to_owned()) }
    }
}

/// Whether `typed` names some of the code that `item` cites.
fn is_met(item: &str, typed: &str) -> bool {
    Citation::revise_list(&[item], &[], &[typed.to_owned()]).is_empty()
}

/// A glob may be for files that are yet to come, so this is no refusal.
fn notice_idle_globs(session: &Session, triggers: &[Trigger]) -> Result<(), Failure> {
    let mut globs = triggers.to_vec();
    globs.retain(|trigger| trigger.kind() == TriggerKind::Path);
    for glob in session.site()?.project().unmatched(&globs).unwrap_or_default() {
        session
            .notice(format!("`{glob}` matches no file yet; a glob counts from the project's top"));
    }
    Ok(())
}

fn scope(session: &Session, name: ScopeName) -> Result<Scope, Failure> {
    if name == ScopeName::Project {
        return Ok(Scope::default());
    }
    let place = session.floppy_site(&format!("--scope {name}"))?.place();
    name.at(&place).ok_or_else(|| {
        let hint = "set `workplace_key` in .floppy/config.local, or in your own config";
        Failure::new(FailureKind::Config, "this workplace has no name", hint)
    })
}

/// A day in any certain spelling, or `today`.
pub fn parse_day(text: &str) -> Result<Date, DateError> {
    if text.trim().eq_ignore_ascii_case("today") {
        Ok(floppy_repo::today())
    } else {
        parse_date(text)
    }
}

/// The host, the session's id and the line. A source is never a path, which would name a machine.
pub fn split_source(source: &str) -> Option<(&str, &str, usize)> {
    let [host, id, line] = source.split(':').collect::<Vec<_>>()[..] else { return None };
    let is_name = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let line: usize = line.parse().ok()?;
    if line == 0 || !is_name(host) || !is_name(id) {
        return None;
    }
    Some((host, id, line))
}
