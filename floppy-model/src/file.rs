//! One file of a memory.

use std::sync::Arc;

use crate::{Document, Header, Layout, Note, RelPath, Role, Text, Unreadable};

/// One file of a memory, parsed. Files are independent, so they can be parsed in parallel.
#[derive(Clone, Debug)]
pub struct File {
    path: RelPath,
    role: Role,
    content: Arc<Content>,
}

#[derive(Debug)]
enum Content {
    Note(Note),
    Text(Document),
    Unread(Option<Unreadable>),
}

impl File {
    /// Parses a file from its bytes, or records why there are none.
    pub fn parse(layout: &Layout, path: RelPath, bytes: Result<Vec<u8>, Unreadable>) -> Self {
        let role = layout.role(&path);
        let content = match bytes {
            Ok(_) if role == Role::Asset => Content::Unread(None),
            bytes => match bytes.and_then(Text::decode) {
                Err(reason) => Content::Unread(Some(reason)),
                Ok(text) => match Document::parse(path.clone(), text) {
                    document if *document.header() == Header::TooLarge => {
                        Content::Unread(Some(Unreadable::FrontmatterTooLarge))
                    }
                    document if role == Role::Note => {
                        let scope = layout.scope(document.path());
                        Content::Note(Note::new(document, scope))
                    }
                    document => Content::Text(document),
                },
            },
        };
        Self { path, role, content: Arc::new(content) }
    }

    /// A file that links may lead to and that is never read, whatever its name ends in.
    pub fn attachment(path: RelPath) -> Self {
        Self { path, role: Role::Asset, content: Arc::new(Content::Unread(None)) }
    }

    /// Its path in the memory.
    pub fn path(&self) -> &RelPath {
        &self.path
    }

    /// What it is for.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The note, if it is one and could be read.
    pub fn note(&self) -> Option<&Note> {
        match &*self.content {
            Content::Note(note) => Some(note),
            _ => None,
        }
    }

    /// Its text, unless it is an asset or could not be read.
    pub fn document(&self) -> Option<&Document> {
        match &*self.content {
            Content::Note(note) => Some(note),
            Content::Text(document) => Some(document),
            Content::Unread(..) => None,
        }
    }

    /// Why it could not be read.
    pub fn unreadable(&self) -> Option<&Unreadable> {
        match &*self.content {
            Content::Unread(reason) => reason.as_ref(),
            _ => None,
        }
    }
}
