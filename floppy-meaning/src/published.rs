//! The models that are known by name, pinned to the bytes that were measured.

pub(crate) const CONFIG_FILE: &str = "config.json";
pub(crate) const TOKENIZER_FILE: &str = "tokenizer.json";
pub(crate) const WEIGHTS_FILE: &str = "model.safetensors";
pub(crate) const FILES: [&str; 3] = [CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE];

/// A model on Hugging Face, at one commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Published {
    /// What a person calls it.
    pub name: &'static str,
    /// Its repository on the hub.
    pub repository: &'static str,
    pub(crate) commit: &'static str,
    /// The size and the SHA-256 of each of [`FILES`].
    pub(crate) files: [(u64, &'static str); 3],
}

/// Every model that is known by name.
pub const PUBLISHED: [Published; 3] = [ENGLISH, MULTILINGUAL, RERANKER];

/// The embedding model for English.
pub const ENGLISH: Published = Published {
    name: "english",
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    commit: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: [
        (612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        (466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        (90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    ],
};

/// The embedding model for about fifty languages.
pub const MULTILINGUAL: Published = Published {
    name: "multilingual",
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    commit: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files: [
        (645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
        (9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        (470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
    ],
};

/// The reranker for English.
pub const RERANKER: Published = Published {
    name: "reranker",
    repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
    commit: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    files: [
        (794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"),
        (711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
        (90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
    ],
};

impl Published {
    /// The model with this name or repository.
    pub fn named(name: &str) -> Option<Self> {
        PUBLISHED.into_iter().find(|known| {
            let model = known.repository.rsplit('/').next().unwrap_or_default();
            [known.name, known.repository, model].iter().any(|it| it.eq_ignore_ascii_case(name))
        })
    }

    /// The size of its files in bytes.
    pub fn size(&self) -> u64 {
        self.files.iter().map(|(size, _)| size).sum()
    }
}
