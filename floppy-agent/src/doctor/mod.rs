//! `doctor`.

mod diagnosis;
mod hosts;
mod probe;

pub use diagnosis::Diagnosis;
use diagnosis::State;
use floppy_model::{Settings, count};
use floppy_ops::set_up::model;
use floppy_ops::tend::lint;
use floppy_ops::{Failure, Outcome, Refusal, Session};
use floppy_repo::{Side, Site};

/// Checks the config, the stores, the merge driver and each host, and fires the hosts' hooks.
pub fn doctor(session: &Session) -> Result<Diagnosis, Failure> {
    let (site, mut diagnosis) = (session.site()?, Diagnosis::default());
    match lint::lint(session) {
        Ok(linted) => {
            let message = format!(
                "{} at {}, with {}",
                count(linted.findings.notes(), "note"),
                site.dir().display(),
                linted.findings.tally()
            );
            diagnosis.note(
                "memory",
                if linted.failed() { State::Warning } else { State::Ok },
                message,
                "run `floppy lint`",
            );
        }
        Err(failure) => diagnosis.fail("memory", &failure),
    }
    if !site.layout().is_plain() {
        config(site, &mut diagnosis);
        git(site, &mut diagnosis);
    }
    for claim in site.claims() {
        diagnosis.note(
            "trust",
            State::Warning,
            format!("{claim} is ignored"),
            "if you know it, run `floppy trust`",
        );
    }
    for problem in site.personal().problems {
        diagnosis.note("personal settings", State::Warning, problem, "correct or remove it");
    }
    match model::check(session) {
        Some(Ok(names)) => diagnosis.note("model", State::Ok, names, ""),
        // Search goes on by words.
        Some(Err(failure)) => {
            let hint = failure.hint.as_deref().unwrap_or_default();
            diagnosis.note("model", State::Warning, &failure.message, hint);
        }
        None => {}
    }
    hosts::check(session, &mut diagnosis)?;
    Ok(diagnosis)
}

fn config(site: &Site, diagnosis: &mut Diagnosis) {
    let before = diagnosis.len();
    for problem in site.config().problems() {
        diagnosis.note(
            "config",
            State::Error,
            problem.message,
            "correct that line of .floppy/config",
        );
    }
    for doubt in site.config().doubts() {
        let (state, consequence) = if doubt.stops_sync {
            (State::Error, ", so nothing is synced")
        } else {
            (State::Warning, "")
        };
        diagnosis.note("config", state, format!("{}{consequence}", doubt.message), &doubt.help);
    }
    let settings = Settings::parse(site.config_text().map_or("", |text| text.as_str()));
    if diagnosis.len() == before {
        diagnosis.note("config", State::Ok, count(settings.iter().count(), "setting"), "");
    }
}

/// What would make notes go uncommitted with nobody the wiser.
fn wiring(site: &Site, diagnosis: &mut Diagnosis) -> Result<(), floppy_repo::Error> {
    let faults = site.wiring_faults()?;
    for fault in &faults {
        diagnosis.fail("wiring", &Refusal::of_wiring(fault).into());
    }
    // A memory that is ignored as a whole is one fault, and not one for each file.
    if faults.is_empty() {
        for file in site.ignored_files(&site.holders())? {
            diagnosis.fail("ignored", &Refusal::of_ignored(site, &file).into());
        }
    }
    Ok(())
}

fn git(site: &Site, diagnosis: &mut Diagnosis) {
    if let Err(error) = site.project().git().and_then(|git| git.position()) {
        return diagnosis.fail("git", &error.into());
    }
    if let Err(error) = wiring(site, diagnosis) {
        diagnosis.fail("wiring", &error.into());
    }
    for end in site.loose_ends(&site.holders()) {
        let Refusal { message, hint, .. } = Refusal::of_loose_end(&end);
        diagnosis.note("git", State::Warning, message, &hint);
    }
    for (side, command) in [(Side::Public, "store"), (Side::Private, "workplace")] {
        if let Ok(Some(store)) = site.store_in_use(side) {
            let (state, verb) =
                if store.is_wired() { (State::Ok, "is") } else { (State::Error, "is not") };
            diagnosis.note(
                &format!("{} store", side.name()),
                state,
                format!("{} {verb} cloned and linked", store.url()),
                &format!("run `floppy {command}`"),
            );
        }
    }
    if let Some(url) = site.offered_private_store() {
        let message = format!("{url} is named by the committed config, and is not used here");
        diagnosis.note("private store", State::Ok, message, "");
    }
    for holder in site.holders() {
        let (state, verb) = if site.has_merge_driver(&holder) {
            (State::Ok, "uses")
        } else {
            (State::Warning, "does not use")
        };
        diagnosis.note(
            "merge driver",
            state,
            format!("`git pull` in {} {verb} it", holder.holding().name()),
            "run `floppy init`, which overwrites nothing",
        );
    }
}
