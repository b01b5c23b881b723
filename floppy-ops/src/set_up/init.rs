//! `init`.

use std::fmt;

use floppy_index::Tree;
use floppy_lint::Findings;
use floppy_model::{Config, Location, Plan, ROUTER_FILE, RelPath, Settings, Text, count};
use floppy_repo::{AGENTS_MARKER, Origin, Side, Site, StatusFile, Wiring, Workspace};
use serde::Serialize;

use crate::outcome::write_lines;
use crate::plumbing::store;
use crate::tend::quota;
use crate::{Failure, Outcome, Session, Written, shell_word};

const ROUTER: &str =
    "# Memory\n\nOne line for each note or half: what it holds, and when to open it.\n";
const STATUS: &str = "# Now\n\n## In progress\n\n## Next\n\n## Waiting for a person\n";

/// The settings to start with. A key that the config already has keeps its value.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `memory_dir`.
    pub memory_dir: Option<String>,
    /// `memory_language`.
    pub language: Option<String>,
    /// `public_repo`.
    pub memory_repo: Option<String>,
    /// `project_key`.
    pub memory_key: Option<String>,
    /// `memory_repo_dir`.
    pub memory_repo_dir: Option<String>,
    /// `agents_memory_dir`.
    pub agents_memory_dir: Option<String>,
}

/// What `init` set up.
#[derive(Debug, Serialize)]
pub struct Initialised {
    memory: String,
    store: Vec<String>,
    #[serde(flatten)]
    written: Written,
    next: Vec<String>,
}

/// Sets a floppy memory up in the repository. It overwrites nothing and commits nothing.
pub fn init(session: &Session, options: &Options) -> Result<Initialised, Failure> {
    if session.dir().is_some() {
        return Err(Failure::usage(
            "`--dir` names a plain folder, which needs no set-up",
            "use `--memory-dir` to say where a floppy memory goes",
        ));
    }
    let as_found = Site::trusting(session.environment(), None)?;
    as_found.project().git()?;
    session.refuse_if_read_only(&as_found)?;
    let config = config_text(session, as_found.config_text(), options)?;
    let site = Site::trusting(session.environment(), Some(config.as_str().into()))?;
    let workspace = Workspace::new(site);
    let site = workspace.site();
    let wiring = wire_store(session, site)?;

    let transaction = session.begin_in(&workspace)?;
    let mut plan = Plan::new();
    site.plan_ignoring_links(&mut plan, &wiring.links)?;
    plan.write(Location::Project(RelPath::fixed(Config::PATH)), as_found.config_text(), &config);
    plan_stubs(site, &mut plan);
    site.plan_ignoring_unshared(&mut plan)?;
    plan_agents_section(site, &mut plan)?;
    site.plan_merge_attributes(&mut plan)?;
    if !session.is_dry_run() {
        for holder in site.holders() {
            site.install_merge_driver(&holder)?;
        }
        site.exclude_any_personal()?;
        site.record_use()?;
    }
    let before = transaction.snapshot();
    let memory = before.memory().after(&plan);
    if memory.notes().next().is_some() {
        plan.then(quota::first_lock(&memory, &Tree::new(&memory)));
    }
    let written = transaction.commit(&plan, "init")?;

    let linter = session.lenient_linter(site);
    let findings = linter.check(&memory.after(&plan), &site.surroundings(&before));
    Ok(Initialised {
        memory: site.dir().display().to_string(),
        store: wiring.done,
        written,
        next: next_steps(site, &findings),
    })
}

/// Grants what the config asks for, and clones and links the public store if it names one.
fn wire_store(session: &Session, site: &Site) -> Result<Wiring, Failure> {
    let Some(store) = site.store(Side::Public)? else {
        session.imply_trust(site)?;
        return Ok(Wiring::default());
    };
    let own = site.project().root().join(site.config().memory_dir());
    let has_files = own.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    if has_files && !own.is_symlink() {
        return Err(Failure::refused(
            format!("{} holds notes, and a store would hide them", own.display()),
            "put `public_repo` and `project_key` in .floppy/config, then run `floppy store --migrate`",
        ));
    }
    session.imply_trust(site)?;
    store::wire(session, site, &store)
}

/// Starts the router and the status file, where they do not exist.
fn plan_stubs(site: &Site, plan: &mut Plan) {
    let mut stubs = vec![(Location::Memory(RelPath::fixed(ROUTER_FILE)), ROUTER)];
    if let Some(location) = site.status_location(StatusFile::Project) {
        stubs.push((location, STATUS));
    }
    for (location, text) in stubs {
        if site.path_of(&location).symlink_metadata().is_err() {
            plan.write(location, None, text);
        }
    }
}

fn next_steps(site: &Site, findings: &Findings) -> Vec<String> {
    let mut steps = Vec::new();
    let kinds: Vec<String> =
        findings.kinds().map(|kind| format!("{} {}", kind.len(), kind[0].rule())).collect();
    if findings.notes() > 0 && !kinds.is_empty() {
        let notes = count(findings.notes(), "note");
        steps.push(format!("`floppy lint` has findings in the {notes}: {}.", kinds.join(", ")));
    }
    if site.project().root().join(".floppy/run").exists() {
        steps.push(".floppy/run is no longer needed: call `floppy` itself.".to_owned());
    }
    steps.push("`floppy start` prints what an agent reads first.".to_owned());
    steps
}

fn config_text(
    session: &Session,
    current: Option<&Text>,
    options: &Options,
) -> Result<String, Failure> {
    let mut text = current.map_or(String::new(), |text| text.as_str().to_owned());
    let defaults = Config::default();
    // A new config spells its defaults out, so that they can be seen and changed.
    let or_default = |given: &Option<String>, default: &str| match (given, current) {
        (None, None) => Some(default.to_owned()),
        _ => given.clone(),
    };
    let wanted = [
        ("memory_dir", or_default(&options.memory_dir, defaults.memory_dir())),
        ("memory_language", or_default(&options.language, defaults.language())),
        ("public_repo", options.memory_repo.clone()),
        ("project_key", options.memory_key.clone()),
        ("memory_repo_dir", options.memory_repo_dir.clone()),
        ("agents_memory_dir", options.agents_memory_dir.clone()),
    ];
    for (key, value) in wanted {
        let Some(value) = value.as_deref().map(str::trim) else { continue };
        if value.is_empty() || value.contains(char::is_control) {
            return Err(Failure::usage(
                format!("the value for `{key}` must be one line of text"),
                "give it again",
            ));
        }
        match Config::parse(&text).get(key) {
            None => text = Settings::set(&text, key, value),
            Some(kept) if kept != value => {
                session.notice(format!("{} already has `{key}={kept}`, which stays", Config::PATH))
            }
            Some(_) => {}
        }
    }
    let below_top = RelPath::resolve("top", Config::parse(&text).memory_dir());
    if below_top.is_some_and(|dir| dir.as_str() == "top") {
        return Err(Failure::usage(
            "the memory cannot be the repository's top folder",
            "name a folder of its own, such as `.agent-memory`",
        ));
    }
    Ok(text)
}

/// What an agent is told about this memory. A plain folder has no status file and no wrap.
pub fn instructions(site: &Site) -> String {
    let mut text = include_str!("agents_section.md").to_owned();
    if site.origin() == Origin::Floppy {
        text += include_str!("agents_section_floppy.md");
    } else if site.origin() == Origin::Folder {
        let dir = match RelPath::below(site.project().root(), site.dir()) {
            Some(dir) => dir.to_string(),
            None => site.dir().display().to_string(),
        };
        text += &format!("- Give each command `--dir {}`.\n", shell_word(&dir));
    }
    text
}

fn plan_agents_section(site: &Site, plan: &mut Plan) -> Result<(), Failure> {
    let location = Location::Project(RelPath::fixed("AGENTS.md"));
    let current = site.read(&location)?;
    let text = current.clone().unwrap_or_default();
    if !text.as_str().contains(AGENTS_MARKER) {
        let section = format!("{AGENTS_MARKER}\n{}", instructions(site));
        plan.write(location, current.as_ref(), &text.appended(&section, 2));
    }
    Ok(())
}

impl fmt::Display for Initialised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_lines(f, &self.store)?;
        writeln!(f, "{}\nThe memory is at {}.\n{}", self.written, self.memory, self.next.join("\n"))
    }
}

impl Outcome for Initialised {
    fn failed(&self) -> bool {
        self.written.failed()
    }
}
