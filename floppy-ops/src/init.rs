//! `init`.

use std::fmt;

use floppy_model::{Config, Location, Plan, ROUTER_FILE, RelPath, Settings, Text, count};
use floppy_repo::{AGENTS_MARKER, Holding, Project, Side, Site, StatusFile};
use serde::Serialize;

use crate::{Failure, Outcome, Session, Written, lint, quota, stores, trust};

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
    let config = config_text(session, as_found.config_text(), options)?;
    let site = &Site::trusting(session.environment(), Some(config.as_str().into()))?;
    let store = site.store(Side::Public)?;
    let own_dir = site.project().root().join(site.config().memory_dir());
    if store.is_some()
        && !own_dir.is_symlink()
        && own_dir.read_dir().is_ok_and(|mut entries| entries.next().is_some())
    {
        let message = format!("{} holds notes, and a store would hide them", own_dir.display());
        return Err(Failure::refused(
            message,
            "put `public_repo` and `project_key` in .floppy/config, then run `floppy store --migrate`",
        ));
    }
    trust::imply(session, site)?;
    let linked = match store {
        Some(store) => stores::wire(session, site, &store)?,
        None => stores::Linked::default(),
    };
    // The store's links may lead to more.
    trust::imply(session, site)?;

    let pending = session.begin(site)?;
    let mut plan = linked.ignore_links(site)?;
    plan.write(Location::Project(RelPath::fixed(Config::PATH)), as_found.config_text(), &config);
    let stubs = [
        (Some(Location::Memory(RelPath::fixed(ROUTER_FILE))), ROUTER),
        (site.status_location(StatusFile::Project), STATUS),
    ];
    for (location, text) in stubs {
        if let Some(location) =
            location.filter(|location| site.path_of(location).symlink_metadata().is_err())
        {
            plan.write(location, None, text);
        }
    }
    ignore_unshared(site, &mut plan)?;
    agents_section(site, &mut plan)?;
    for holder in site.holders() {
        for line in
            site.merge_attributes(&holder).iter().filter(|_| holder.holding() == Holding::Code)
        {
            stores::add_line(site, &mut plan, &holder.git().root().join(".gitattributes"), line)?;
        }
        if !session.is_dry_run() {
            site.install_merge_driver(&holder)?;
        }
    }
    let memory = site.load().after(&plan);
    if memory.notes().next().is_some() {
        plan.then(quota::first_lock(&memory));
    }
    let written = pending.commit(&plan, "init")?;

    let findings = lint::findings(session, site, &memory.after(&plan));
    let kinds = findings
        .kinds()
        .map(|kind| format!("{} {}", kind.len(), kind[0].rule()))
        .collect::<Vec<_>>()
        .join(", ");
    let has_forwarder = site.project().root().join(".floppy/run").exists();
    let next = [
        (findings.notes() > 0 && !kinds.is_empty()).then(|| {
            format!(
                "`floppy lint` has findings in the {}: {kinds}.",
                count(findings.notes(), "note")
            )
        }),
        has_forwarder.then(|| ".floppy/run is no longer needed: call `floppy` itself.".to_owned()),
        Some("`floppy start` prints what an agent reads first.".to_owned()),
    ];
    Ok(Initialised {
        memory: site.dir().display().to_string(),
        store: linked.done,
        written,
        next: next.into_iter().flatten().collect(),
    })
}

fn config_text(
    session: &Session,
    current: Option<&Text>,
    options: &Options,
) -> Result<String, Failure> {
    let mut text = current.map_or(String::new(), |text| text.as_str().to_owned());
    let defaults = Config::default();
    let or_default = |given: &Option<String>, default: &str| {
        given.clone().or_else(|| current.is_none().then(|| default.to_owned()))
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
    if RelPath::resolve("root", Config::parse(&text).memory_dir())
        .is_some_and(|dir| dir.as_str() == "root")
    {
        return Err(Failure::usage(
            "the memory cannot be the repository's top folder",
            "name a folder of its own, such as `.agent-memory`",
        ));
    }
    Ok(text)
}

/// Keeps the private and common scopes out of the repository that holds the memory.
pub(crate) fn ignore_unshared(site: &Site, plan: &mut Plan) -> Result<(), Failure> {
    let own_name = RelPath::new(site.config().memory_dir()).ok();
    if let Some(name) = own_name
        .filter(|_| site.is_external() && !site.config().memory_dir().starts_with(['~', '$']))
    {
        stores::ignore(site, plan, site.project(), &name, "")?;
    }
    let holder = Project::around(site.dir());
    for (scope, ending) in [(site.config().private_dir(), ""), ("common", "/")] {
        if let Some(path) = RelPath::below(holder.root(), &site.dir().join(scope)) {
            stores::ignore(site, plan, &holder, &path, ending)?;
        }
    }
    Ok(())
}

/// What an agent is told about this memory. A plain folder has no status file and no wrap.
pub fn instructions(site: &Site) -> String {
    let all = include_str!("agents_section.md");
    if !site.layout().is_plain() {
        return all.to_owned();
    }
    let usable = all
        .split_inclusive('\n')
        .filter(|line| !line.contains("floppy now") && !line.contains("floppy wrap"));
    let folder = (site.origin() == floppy_repo::Origin::Folder).then(|| {
        let dir = RelPath::below(site.project().root(), site.dir())
            .map_or(site.dir().display().to_string(), |dir| dir.to_string());
        format!("- Give each command `--dir {}`.\n", crate::shell_word(&dir))
    });
    usable.collect::<String>() + &folder.unwrap_or_default()
}

fn agents_section(site: &Site, plan: &mut Plan) -> Result<(), Failure> {
    let location = Location::Project(RelPath::fixed("AGENTS.md"));
    let current = site.read(&location)?;
    let text = current.clone().unwrap_or_default();
    if !text.as_str().contains(AGENTS_MARKER) {
        plan.write(
            location,
            current.as_ref(),
            &text.appended(&format!("{AGENTS_MARKER}\n{}", instructions(site)), 2),
        );
    }
    Ok(())
}

impl fmt::Display for Initialised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.store.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        writeln!(f, "{}\nThe memory is at {}.\n{}", self.written, self.memory, self.next.join("\n"))
    }
}

impl Outcome for Initialised {
    fn failed(&self) -> bool {
        self.written.failed()
    }
}
