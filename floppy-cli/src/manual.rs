//! The help of every command, and the man page made from it.

const WIDTH: usize = 72;

/// One page in roff with every command.
pub fn manual() -> String {
    let version = env!("CARGO_PKG_VERSION");
    let mut page = format!(
        ".TH FLOPPY 1 \"\" \"floppy {version}\"\n.SH NAME\nfloppy \\- long-term memory for coding agents\n.SH SYNOPSIS\n"
    );
    page += &verbatim(&help(crate::command(), WIDTH));
    for (group, commands) in reference(WIDTH) {
        page += &format!(".SH {}\n", group.to_uppercase());
        page.extend(commands.iter().map(|(name, help)| format!(".SS {name}\n{}", verbatim(help))));
    }
    page + ".SH EXIT STATUS\n0 is fine, with or without warnings. 1 is a finding or a failure. 2 is misuse, or no memory.\n"
}

/// Each group of the help, with the full name and the help of each command and subcommand in it.
pub fn reference(width: usize) -> Vec<(&'static str, Vec<(String, String)>)> {
    fn describe(parent: &str, command: &clap::Command, width: usize) -> Vec<(String, String)> {
        let name = format!("{parent} {}", command.get_name());
        let mut all = vec![(name.clone(), help(command.clone().bin_name(&name), width))];
        all.extend(command.get_subcommands().flat_map(|below| describe(&name, below, width)));
        all
    }
    let described = |commands: Vec<clap::Command>| {
        commands.iter().flat_map(|command| describe("floppy", command, width)).collect()
    };
    crate::groups().into_iter().map(|(group, commands)| (group, described(commands))).collect()
}

/// One command's help, with no space at the end of a line.
pub fn help(command: clap::Command, width: usize) -> String {
    let text = command
        .term_width(width)
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .render_help()
        .to_string();
    text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

fn verbatim(help: &str) -> String {
    let lines =
        help.lines().map(|line| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-")));
    format!(".nf\n{}.fi\n", lines.collect::<String>())
}
