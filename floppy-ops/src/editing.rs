//! What the commands that change notes share.

use std::fmt;

use floppy_edit::{EditError, Editor, Fields, Whereabouts};
use floppy_model::{
    Audience, Date, Evidence, Memory, NoteType, Plan, RelPath, Scope, Subject, Validity,
    days_between,
};
use floppy_repo::{Side, Site};
use floppy_text::find_secrets;
use serde::Serialize;

use crate::write::secret_refusal;
use crate::{Failure, FailureKind, Outcome, Session, Written, aftermath, drift, init};

/// The fields and the place that a command was given for a note.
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
    /// Its half or group.
    pub half: Option<String>,
    /// The name of its scope.
    pub scope: Option<String>,
}

impl Attributes {
    pub(crate) fn fields(&self, session: &Session) -> Result<Fields, Failure> {
        if let Some(date) = self.as_of.filter(|date| days_between(session.today(), *date) > 1) {
            return Err(Failure::usage(
                format!("`--as-of` is {date}, and today is {}", session.today()),
                "give the day when the fact was checked",
            ));
        }
        let mut fields = Fields::default();
        (fields.description, fields.note_type) = (self.description.clone(), self.note_type);
        (fields.evidence, fields.as_of) = (self.evidence, self.as_of);
        let pinned =
            self.cite.iter().map(|typed| Ok(drift::pin(session.site()?, typed)?.to_string()));
        fields.cites =
            Some(pinned.collect::<Result<Vec<_>, Failure>>()?).filter(|cites| !cites.is_empty());
        if let Some(source) = self.source.as_deref().filter(|source| split_source(source).is_none())
        {
            return Err(Failure::usage(
                format!("`{source}` is not `host:session-id:line`"),
                "copy the source that `floppy capture` prints",
            ));
        }
        fields.source = self.source.clone();
        Ok(fields)
    }

    /// `fields` for a change to `notes`, whose other citations stay.
    pub(crate) fn keeping_citations(
        &self,
        fields: &Fields,
        memory: &Memory,
        notes: &[RelPath],
    ) -> Result<Fields, Failure> {
        let mut old: Vec<&str> = notes
            .iter()
            .filter_map(|path| memory.note(path.as_str()))
            .flat_map(|note| note.values("cites"))
            .collect();
        old.dedup();
        if let Some(unknown) = self
            .uncite
            .iter()
            .find(|place| drift::joined(&old, &[], &[(*place).clone()]).len() == old.len())
        {
            return Err(Failure::not_found(
                format!("the note does not cite `{unknown}`"),
                "`floppy verify NOTE` lists its citations",
            ));
        }
        let mut fields = fields.clone();
        if fields.cites.is_some() || !self.uncite.is_empty() {
            fields.cites =
                Some(drift::joined(&old, &fields.cites.unwrap_or_default(), &self.uncite));
        }
        Ok(fields)
    }

    pub(crate) fn whereabouts(&self, session: &Session) -> Result<Whereabouts, Failure> {
        refuse_secrets(self.half.as_deref())?;
        Ok(Whereabouts::new(
            self.scope.as_deref().map(|name| scope(session, name)).transpose()?,
            self.half.clone(),
        ))
    }
}

/// The names of the scopes.
pub const SCOPES: [&str; 6] =
    ["project", "private", "workplace", "machine", "common", "common-private"];

/// The host, the session's id and the line. A source is never a path, which would name a machine.
pub fn split_source(source: &str) -> Option<(&str, &str, usize)> {
    let [host, id, line] = source.split(':').collect::<Vec<_>>()[..] else { return None };
    let is_name = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    Some((host, id, line.parse().ok().filter(|line| *line > 0 && is_name(host) && is_name(id))?))
}

fn scope(session: &Session, name: &str) -> Result<Scope, Failure> {
    if name == "project" {
        return Ok(Scope::default());
    }
    let place = session.floppy_site(&format!("--scope {name}"))?.place();
    let no_key = || {
        Failure::new(
            FailureKind::Config,
            "this workplace has no name",
            "set `workplace_key` in .floppy/config",
        )
    };
    let (audience, subject, validity) = match name {
        "private" => (Audience::Private, Subject::Project, Validity::Everywhere),
        "machine" => {
            (Audience::Private, Subject::Project, Validity::Machine(place.machine().to_owned()))
        }
        "workplace" => (
            Audience::Private,
            Subject::Project,
            Validity::Workplace(place.workplace().ok_or_else(no_key)?.to_owned()),
        ),
        "common" => (Audience::Shared, Subject::Common, Validity::Everywhere),
        "common-private" => (Audience::Private, Subject::Common, Validity::Everywhere),
        _ => {
            return Err(Failure::usage(
                format!("no scope is named `{name}`"),
                "use project, private, workplace, machine, common or common-private",
            ));
        }
    };
    Ok(Scope { audience, subject, validity })
}

/// For texts that are changed before they are stored, after which a secret would not be seen.
pub(crate) fn refuse_secrets<'t>(texts: impl IntoIterator<Item = &'t str>) -> Result<(), Failure> {
    texts
        .into_iter()
        .flat_map(find_secrets)
        .next()
        .map_or(Ok(()), |secret| Err(secret_refusal(secret.kind)))
}

/// A write, what it gave, and what its author should know.
#[derive(Debug, Serialize)]
pub struct Edited<T> {
    #[serde(flatten)]
    pub(crate) written: Written,
    /// What the command has to say besides.
    #[serde(flatten)]
    pub detail: T,
    pub(crate) warnings: Vec<String>,
}

impl Session {
    /// Plans under the lock, applies the plan, and checks what it touched.
    pub(crate) fn edit<T>(
        &self,
        label: &str,
        steps: impl FnOnce(&Site, &mut Editor) -> Result<T, Failure>,
    ) -> Result<Edited<T>, Failure> {
        let site = self.site()?;
        let pending = self.begin(site)?;
        let memory = site.load();
        let mut editor = Editor::new(&memory);
        for (location, text) in self.statuses(site) {
            if let Ok(text) = text {
                editor = editor.with_status(location, text);
            }
        }
        let detail = steps(site, &mut editor)?;
        let mut plan = editor.plan().clone();
        self.keep_out_of_git(site, &mut plan)?;
        let written = pending.commit(&plan, label)?;
        drop(pending);
        let warnings = aftermath::warnings(self, site, &memory, &editor, &plan);
        Ok(Edited { written, detail, warnings })
    }

    /// Adds the ignore rules that a write to a private or common scope needs.
    pub(crate) fn keep_out_of_git(&self, site: &Site, plan: &mut Plan) -> Result<(), Failure> {
        let created = plan
            .changes()
            .filter(|change| change.before().is_none())
            .filter_map(|change| change.location().in_memory());
        let scopes: Vec<Scope> = created
            .map(|path| site.layout().scope(path))
            .filter(|scope| !scope.is_corpus())
            .collect();
        if scopes.iter().any(Scope::is_private)
            && site
                .store(Side::Private)
                .is_ok_and(|store| store.is_some_and(|store| !store.is_wired()))
        {
            self.notice("the private store is not set up here, so this stays on this machine: run `floppy workplace --migrate-local`");
        }
        if scopes.is_empty() { Ok(()) } else { init::ignore_unshared(site, plan) }
    }
}

impl<T: fmt::Display> fmt::Display for Edited<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.written, self.detail)?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {warning}"))
    }
}

impl<T: fmt::Display + Serialize> Outcome for Edited<T> {
    fn failed(&self) -> bool {
        self.written.failed()
    }
}

impl From<EditError> for Failure {
    fn from(error: EditError) -> Self {
        use FailureKind::{NotFound, Refused, Usage};
        let (kind, hint) = match &error {
            EditError::BadSlug(_) => (Usage, "give a few words, such as `staging-port`; `--half` names a folder".to_owned()),
            EditError::BadHalf(_) => (Usage, "give `HALF` or `HALF/GROUP` inside the memory; `--scope` chooses a scope".to_owned()),
            EditError::Empty(_) => (Usage, "give some text".to_owned()),
            EditError::Occupied(path) => (Refused, format!("pick another slug, or change that note with `floppy edit {}`", path.stem())),
            EditError::Duplicate(path) => (Refused, format!("nothing needs saving; to rename or move it, use `floppy mv {}`", path.stem())),
            EditError::Missing(_) => (NotFound, "`floppy index` shows the indexes".to_owned()),
            EditError::NoMatch(path) => (NotFound, format!("copy the text exactly from `floppy show {}`", path.stem())),
            EditError::Ambiguous(..) => (Refused, "give more of the text around it, or replace each with `--all`".to_owned()),
            EditError::Linked { .. } => (Refused, "say what takes its place with `--replaced-by`, or make the links plain text with `--force`".to_owned()),
            EditError::Itself(_) => (Usage, "name another note".to_owned()),
            EditError::Private(path) => (Refused, format!("if it may be shared, first run `floppy mv {} --scope project`", path.stem())),
            EditError::NoSection(_) => (NotFound, "`floppy now` prints the file".to_owned()),
            EditError::Unclosed => (Refused, "close it, in the text or in the file".to_owned()),
            EditError::Unreadable(..) => (Refused, "keep the fact short, and point at the long text".to_owned()),
            _ => (Refused, "`floppy lint` says how to mend it".to_owned()),
        };
        Self::new(kind, error, hint)
    }
}
