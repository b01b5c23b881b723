//! Any folder of `.md` or `.mdc` files. It is the format of a folder that no other recognises.

use crate::importer::Importer;

pub(super) struct Markdown;

impl Importer for Markdown {}
