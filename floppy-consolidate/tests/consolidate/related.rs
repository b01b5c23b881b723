//! Notes that are close, though nothing is proposed for them.

use floppy_consolidate::{Verdict, propose};
use floppy_testing::{memory, path};

use crate::{TWINS, decide, first, list, notes, options};

#[test]
fn two_facts_of_one_area_are_related_and_the_limit_counts_the_rest() {
    let memory = memory(&notes(&[
        (
            "ssh-tools",
            "Reach staging with the MCP tools, as the sandbox keeps plain ssh from logging in",
        ),
        (
            "ssh-restart",
            "Restart the staging server with systemd, since nohup locks the ssh session up",
        ),
        ("web/lint-first", "Run ruff and mypy on changed files before each commit"),
        ("web/lint-versions", "The hook and CI must pin one version of ruff and mypy"),
        ("lunch", "The canteen closes at two"),
    ]));
    let mut options = options(&memory);
    let pass = propose(&memory, &options);
    assert_eq!((pass.proposals.len(), pass.related.len(), pass.more_related), (0, 2, 0));
    assert_eq!(pass.related[1].notes, [path("ssh-restart.md"), path("ssh-tools.md")]);
    options.limit = Some(1);
    assert_eq!(propose(&memory, &options).more_related, 1);
    options.half = Some("web".into());
    assert_eq!(propose(&memory, &options).related, pass.related[..1]);
}

#[test]
fn a_proposed_or_declined_pair_is_not_listed_again() {
    let before = memory(TWINS);
    assert_eq!(propose(&before, &options(&before)).related, []);
    let (after, _) = decide(&before, &[first(&before, Verdict::Decline)]);
    assert_eq!(propose(&after, &options(&after)).related, []);
}

#[test]
fn two_values_clash_only_for_one_subject() {
    let ports = |old: &str, new: &str| {
        memory(&notes(&[
            (old, "The service listens on port 8081 in staging"),
            (new, "The service listens on port 3000 in staging"),
        ]))
    };
    for (old, new) in [("api/port", "web/service-port"), ("api-port", "web-port")] {
        let memory = ports(old, new);
        let pass = propose(&memory, &options(&memory));
        assert_eq!(pass.proposals, []);
        assert!(pass.related[0].reasons[0].contains("says 8081 where"));
    }
    let one_subject = ports("api/port", "api/port-moved");
    assert_eq!(list(&one_subject), ["1. rewrite api/port-moved.md, given api/port.md"]);

    let titled = "=== a.md\n---\ndescription: It listens on port 8081\n---\n# Billing\n\
        === b.md\n---\ndescription: It listens on port 3000\n---\n# Search\n";
    assert_eq!(list(&memory(titled)), [""; 0]);
    assert_eq!(list(&memory(&titled.replace("Search", "Billing"))).len(), 1);
}
