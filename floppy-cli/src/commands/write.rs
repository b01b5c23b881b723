//! The commands that change a memory.

use floppy_agent::capture;
use floppy_edit::Revision;
use floppy_ops::write::edit::{Links, Target};
use floppy_ops::write::now::{Change, Which};
use floppy_ops::write::{add, edit, halves, now, undo, wrap};
use floppy_ops::{Attributes, Failure, Session};

use super::values::{FieldArgs, PlaceArgs};
use crate::input;
use crate::ui::{Finish, Ui};

#[derive(clap::Subcommand)]
pub(crate) enum Write {
    /// Save one fact as a note, with its pointer
    #[command(mut_arg("description", |arg| arg.required_unless_present("from")))]
    Add {
        /// A slug, or a title in any language
        slug: String,
        /// Bring the note here as it is on this branch, at this commit or in this work tree
        #[arg(long, value_name = "BRANCH")]
        from: Option<String>,
        #[command(flatten)]
        fields: FieldArgs,
    },
    /// Change a note (with no option, in $EDITOR), or describe a half (a top-level folder of notes)
    Edit(EditArgs),
    /// Rename or move a note, many notes or a half (a top-level folder of notes), and repair the links
    Mv {
        #[command(flatten)]
        note: NoteArgs,
        /// Its new name, or a half to merge it into; or more notes, and then --half or HALF/
        #[arg(value_name = "NAME")]
        others: Vec<String>,
        #[command(flatten)]
        place: PlaceArgs,
    },
    /// Remove a note and its pointer
    Rm {
        #[command(flatten)]
        note: NoteArgs,
        /// Where its links should lead from now on
        #[arg(long, value_name = "NOTE|PATH|URL")]
        replaced_by: Option<String>,
        /// Remove it though it is linked, and make the links plain text
        #[arg(long, conflicts_with = "replaced_by")]
        force: bool,
    },
    /// Fold notes into one; without --body their texts are joined
    Merge {
        /// The notes that go
        #[arg(required = true, value_name = "NOTE")]
        notes: Vec<String>,
        /// The note that stays
        #[arg(long, value_name = "NOTE")]
        into: String,
        /// Refuse if the note that stays no longer has this rev
        #[arg(long, value_name = "REV")]
        if_rev: Option<String>,
        #[command(flatten)]
        fields: FieldArgs,
    },
    /// Print the status file, or change one section of it
    Now {
        #[command(subcommand)]
        action: Option<NowAction>,
        /// The personal status file
        #[arg(long, global = true)]
        personal: bool,
        /// This branch's own status file, which no other branch changes
        #[arg(long, global = true)]
        branch: bool,
    },
    /// List the moments in a transcript that may be worth a note
    Capture {
        /// A session's .jsonl file, or OpenCode's database or export; without it, those that the hooks have seen
        transcript: Option<std::path::PathBuf>,
        /// The most candidates
        #[arg(short = 'n', long, value_name = "N", default_value_t = capture::USUAL_LIMIT)]
        limit: std::num::NonZeroUsize,
        /// Mark the transcripts as reviewed, as far as the last digest read them
        #[arg(long)]
        done: bool,
        /// Include what is marked as reviewed
        #[arg(long, conflicts_with = "done")]
        all: bool,
    },
    /// Take back the last write, or the one with this id
    Undo {
        /// An operation's id
        id: Option<String>,
        /// List the operations
        #[arg(long, conflicts_with = "id")]
        list: bool,
    },
    /// Check, commit and sync the memory and the status files
    Wrap {
        #[command(flatten)]
        commit: super::plumbing::CommitArgs,
        /// Sync even if that pushes or pulls other work
        #[arg(long, conflicts_with = "no_push")]
        push: bool,
    },
}

#[derive(clap::Args)]
pub(crate) struct NoteArgs {
    /// A slug or a path
    note: String,
    /// Refuse if the note no longer has the rev that `show` printed
    #[arg(long, value_name = "REV")]
    if_rev: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct EditArgs {
    #[command(flatten)]
    note: NoteArgs,
    /// Add a paragraph or a list item; - reads stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    append: Option<String>,
    /// Replace a text that occurs once in the body, the description or each
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], allow_hyphen_values = true)]
    replace: Vec<String>,
    /// Replace every occurrence
    #[arg(long, requires = "replace")]
    all: bool,
    /// Drop its citations of this file, or of these lines
    #[arg(long, value_name = "PATH[:LINES]")]
    uncite: Vec<String>,
    /// Take out the trigger with this glob or text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    drop_trigger: Vec<String>,
    /// Keep it, and mark it as replaced by this note, which takes its pin and triggers
    #[arg(long, value_name = "NOTE")]
    superseded_by: Option<String>,
    /// Make a note of each of its top sections; it keeps its opening and lists them
    #[arg(long, conflicts_with = "editor")]
    split: bool,
    /// For a half: what the router calls it. -d gives its line there
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// Open $VISUAL or $EDITOR even without a terminal
    #[arg(long, conflicts_with_all = ["append", "replace", "body", "description"])]
    editor: bool,
    #[command(flatten)]
    fields: FieldArgs,
}

#[derive(clap::Subcommand)]
pub(crate) enum NowAction {
    /// Give a section a new text, adding the section if need be
    Set(SectionArgs),
    /// Add to the end of a section
    Append(SectionArgs),
    /// Remove a section
    Rm {
        /// Its heading
        section: String,
    },
    /// Remove the status files of the branches that are merged or gone
    Clear,
}

#[derive(clap::Args)]
pub(crate) struct SectionArgs {
    /// Its heading
    section: String,
    /// Markdown; - reads stdin
    #[arg(allow_hyphen_values = true)]
    text: String,
}

impl Write {
    pub(crate) fn run(self, session: &Session, ui: &Ui) -> Finish {
        match self {
            Self::Add { slug, from, fields } => {
                let (body, attributes) = fields.read()?;
                match from {
                    None => {
                        ui.show(add::add(session, &slug, &body.unwrap_or_default(), &attributes))
                    }
                    Some(_) if body.is_some() || attributes != Attributes::default() => {
                        let hint = "bring it first, and then change it with `floppy edit`";
                        Err(Failure::usage("`--from` brings a note as it is", hint))
                    }
                    Some(place) => ui.show(add::bring(session, &slug, &place)),
                }
            }
            Self::Edit(args) => args.run(session, ui),
            Self::Mv { note, others, place } => {
                let attributes =
                    Attributes { half: place.half, scope: place.scope, ..Attributes::default() };
                ui.show(halves::mv(session, note.target(), &others, &attributes))
            }
            Self::Rm { note, replaced_by, force } => {
                let links = match &replaced_by {
                    Some(successor) => Links::Repoint(successor),
                    None if force => Links::Unlink,
                    None => Links::Refuse,
                };
                ui.show(edit::rm(session, note.target(), links))
            }
            Self::Merge { notes, into, if_rev, fields } => {
                let (body, attributes) = fields.read()?;
                let into = Target { name: &into, if_rev: if_rev.as_deref() };
                ui.show(edit::merge(session, &notes, into, body.as_deref(), &attributes))
            }
            Self::Now { action, personal, branch } => {
                let which = Which::of(personal, branch)?;
                let (section, change) = match action {
                    None => return ui.show(now::read(session, which)),
                    Some(NowAction::Clear) if personal => {
                        let hint = "remove a section with `floppy now --personal rm SECTION`";
                        return Err(Failure::usage(
                            "`clear` is for the statuses of branches",
                            hint,
                        ));
                    }
                    Some(NowAction::Clear) => return ui.show(now::clear(session)),
                    Some(NowAction::Set(args)) => {
                        (args.section, Change::Set(input::text(args.text)?))
                    }
                    Some(NowAction::Append(args)) => {
                        (args.section, Change::Append(input::text(args.text)?))
                    }
                    Some(NowAction::Rm { section }) => (section, Change::Remove),
                };
                ui.show(now::change(session, which, &section, &change, None))
            }
            Self::Capture { transcript, done: true, .. } => {
                ui.show(capture::mark_done(session, transcript.as_deref()))
            }
            Self::Capture { transcript, limit, all, .. } => {
                ui.show(capture::capture(session, transcript.as_deref(), limit.get(), all))
            }
            Self::Wrap { commit, push } => ui.show(wrap::wrap(session, &commit.request(push)?)),
            Self::Undo { list: true, .. } => ui.show(undo::list(session)),
            Self::Undo { id, .. } => ui.show(undo::undo(session, id.as_deref())),
        }
    }
}

impl NoteArgs {
    fn target(&self) -> Target<'_> {
        Target { name: &self.note, if_rev: self.if_rev.as_deref() }
    }
}

impl EditArgs {
    fn run(self, session: &Session, ui: &Ui) -> Finish {
        let mut revision = Revision::default();
        let (body, mut attributes) = self.fields.read()?;
        attributes.uncite = self.uncite;
        attributes.triggers.dropped = self.drop_trigger;
        attributes.superseded_by = self.superseded_by;
        revision.body = body;
        revision.append = self.append.map(input::text).transpose()?;
        revision.replace = self
            .replace
            .as_chunks()
            .0
            .iter()
            .map(|[old, new]| (old.clone(), new.clone()))
            .collect();
        revision.everywhere = self.all;
        if self.split {
            if edit::is_change(&revision, &attributes) || self.title.is_some() {
                return Err(Failure::usage(
                    "`--split` takes no other change",
                    "make them one after the other",
                ));
            }
            return ui.show(halves::split_note(session, self.note.target()));
        }
        match halves::half_named(session, &self.note.note)? {
            Some(half) => {
                return ui.show(halves::describe(
                    session,
                    &half,
                    self.title,
                    &revision,
                    &attributes,
                ));
            }
            None if self.title.is_some() => {
                let message = format!("`--title` is for a half, and `{}` is none", self.note.note);
                return Err(Failure::usage(
                    message,
                    "`floppy index` lists them, and `floppy mv` renames a note",
                ));
            }
            None => {}
        }
        let may_open_editor = self.editor || input::is_at_terminal();
        if edit::is_change(&revision, &attributes) || !may_open_editor {
            return ui.show(edit::edit(session, self.note.target(), revision, &attributes));
        }
        let checkout = edit::check_out(session, self.note.target())?;
        input::open_editor(&checkout.file)?;
        ui.show(edit::check_in(session, &checkout))
    }
}
