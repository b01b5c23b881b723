//! The file in which loose facts are reviewed.

use floppy_model::Text;
use serde::{Deserialize, Serialize};

use crate::{Fact, Format, SourceError};

const GUIDE: &str = "\
# Nobody has selected these facts yet. Set `decision` to \"approve\" for each that cost work, outlives
# its task and cannot be read from the repository. You may change `text`, `slug` and `type`; the
# type \"user\" stays private. Then run `floppy import --apply` with this file.
";

/// A review file with these facts, none of them answered.
pub fn write_review(facts: &[Fact], format: Format) -> String {
    let review = Review { format: format.to_string(), fact: facts.to_vec() };
    format!("{GUIDE}\n{}", toml::to_string(&review).unwrap_or_default())
}

/// The facts in a review file, and the format that they came from.
pub fn read_review(text: &Text) -> Result<(Vec<Fact>, Format), SourceError> {
    let line = |error: &toml::de::Error| error.span().map(|span| text.position(span.start).line);
    let review: Review = toml::from_str(text.as_str())
        .map_err(|error| SourceError::new(line(&error), error.message()))?;
    for fact in &review.fact {
        let answer = fact.decision.trim().to_lowercase();
        if !answer.is_empty() && !fact.is_approved() && !answer.starts_with("decline") {
            let found = format!("the decision on `{}` is `{}`", fact.slug, fact.decision);
            return Err(SourceError::new(None, found + ", and not \"approve\" or \"decline\""));
        }
    }
    Ok((review.fact, review.format.parse()?))
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Review {
    format: String,
    #[serde(default)]
    fact: Vec<Fact>,
}
