//! The commands, in the groups of the help. Each only wires arguments to one operation.

mod consolidate;
mod inbox;
mod model;
mod plumbing;
mod read;
mod reflect;
mod set_up;
mod tend;
mod values;
mod write;

use floppy_ops::Session;
use floppy_ops::read::overview;
pub(crate) use plumbing::Plumbing;
pub(crate) use read::Read;
pub(crate) use set_up::{Interface, SetUp};
pub(crate) use tend::Tend;
pub(crate) use write::Write;

use crate::ui::{Finish, Ui};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Read(Read),
    #[command(flatten)]
    Write(Box<Write>),
    #[command(flatten)]
    Tend(Tend),
    #[command(flatten)]
    SetUp(SetUp),
    #[command(flatten)]
    Plumbing(Plumbing),
}

pub(crate) fn run(
    command: Option<Command>,
    session: &Session,
    ui: &Ui,
    interface: &Interface,
) -> Finish {
    match command {
        None => ui.show(overview::overview(session)),
        Some(Command::Read(command)) => command.run(session, ui),
        Some(Command::Write(command)) => command.run(session, ui),
        Some(Command::Tend(command)) => command.run(session, ui),
        Some(Command::SetUp(command)) => command.run(session, ui, interface),
        Some(Command::Plumbing(command)) => command.run(session, ui),
    }
}
