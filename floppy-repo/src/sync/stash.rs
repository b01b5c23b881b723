//! The stash that a killed sync of floppy 0.1.0 may have left. No sync makes one now.

use crate::Holder;

const STASH: &str = "floppy sync";

impl Holder {
    /// The stash in which a sync that was killed left uncommitted changes.
    pub fn stranded_stash(&self) -> Option<String> {
        let listed = self.git().run(&["stash", "list", "--format=%gd %gs"]).ok()?;
        Some(
            listed
                .lines()
                .find(|line| line.ends_with(&format!(": {STASH}")))?
                .split(' ')
                .next()?
                .to_owned(),
        )
    }

    /// Brings those changes back, if they were made on this commit and so cannot conflict. Whether it did.
    pub fn restore_stash(&self) -> bool {
        let fits =
            |stash: &String| self.git().resolve(&format!("{stash}^")) == self.git().resolve("HEAD");
        self.stranded_stash().filter(fits).is_some_and(|stash| {
            self.git().succeeds(&["stash", "pop", "--quiet", "--index", &stash])
        })
    }
}
