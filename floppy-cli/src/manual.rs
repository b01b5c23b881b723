//! The man page, made from the help.

/// One page in roff with every command.
pub fn manual() -> String {
    let version = env!("CARGO_PKG_VERSION");
    let mut page = format!(
        ".TH FLOPPY 1 \"\" \"floppy {version}\"\n.SH NAME\nfloppy \\- long-term memory for coding agents\n.SH SYNOPSIS\n"
    );
    page += &verbatim(crate::command());
    for (group, commands) in crate::groups() {
        page += &format!(".SH {}\n", group.to_uppercase());
        commands.into_iter().for_each(|command| describe(&mut page, "floppy", command));
    }
    page + ".SH EXIT STATUS\n0 is fine, with or without warnings. 1 is a finding or a failure. 2 is misuse, or no memory.\n"
}

fn describe(page: &mut String, parent: &str, command: clap::Command) {
    let name = format!("{parent} {}", command.get_name());
    *page += &format!(".SS {name}\n{}", verbatim(command.clone().bin_name(&name)));
    command.get_subcommands().for_each(|below| describe(page, &name, below.clone()));
}

fn verbatim(command: clap::Command) -> String {
    let help = command
        .term_width(72)
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .render_help()
        .to_string();
    let lines = help
        .trim_end()
        .lines()
        .map(|line| format!("\\&{}\n", line.trim_end().replace('\\', "\\e").replace('-', "\\-")));
    format!(".nf\n{}.fi\n", lines.collect::<String>())
}
