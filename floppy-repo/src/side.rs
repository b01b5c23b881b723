//! The two stores of a project.

/// Which of a project's two stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// `public_repo`, which holds the shared scopes.
    Public,
    /// `private_repo`, which holds the private scopes.
    Private,
}

impl Side {
    /// `public` or `private`, which is also its folder in a store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Public => "public",
            Self::Private => "private",
        }
    }
}
