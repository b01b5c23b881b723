//! Finds credentials by their shape.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};

/// On a line with this text, nothing counts as a secret.
pub const ALLOW_MARKER: &str = "floppy:allow-secret";

/// A credential in some text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Secret {
    /// What it looks like, such as `GitHub token`.
    pub kind: &'static str,
    /// The bytes that must not be shown.
    pub span: Range<usize>,
}

/// One kind of credential. The pattern's group is the part to hide.
struct Shape {
    kind: &'static str,
    /// Text that any match contains. A pattern is compiled only once one of these is seen.
    cues: &'static [&'static str],
    pattern: &'static str,
    is_real: fn(&str) -> bool,
}

const fn token(kind: &'static str, cues: &'static [&'static str], pattern: &'static str) -> Shape {
    Shape { kind, cues, pattern, is_real: looks_random }
}

const SHAPES: [Shape; 16] = [
    token(
        "GitHub token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"(?:\bgh[pousr]_|github_pat_)(\w{30,})",
    ),
    token("GitLab token", &["glpat-"], r"glpat-([\w-]{20,})"),
    token("API key", &["sk-"], r"\bsk-((?:ant|proj|svcacct|admin|or)-[\w-]{24,}|[A-Za-z0-9]{32,})"),
    token("Stripe key", &["k_live_", "whsec_"], r"\b(?:[sr]k_live|whsec)_([A-Za-z0-9]{16,})"),
    token("AWS access key", &["AKIA", "ASIA"], r"\bA[KS]IA([A-Z0-9]{16})\b"),
    token("Google key", &["AIza", "GOCSPX-", "ya29."], r"\b(?:AIza|GOCSPX-|ya29\.)([\w-]{28,})"),
    token("Slack token", &["xox", "xapp-"], r"\b(?:xox[abeprs]|xapp)-([A-Za-z0-9-]{20,})"),
    token("Slack webhook", &["hooks.slack.com"], r"hooks\.slack\.com/services/([\w/]{40,})"),
    token(
        "package registry token",
        &["npm_", "pypi-AgE", "dckr_pat_"],
        r"\b(?:npm_|pypi-|dckr_pat_)([A-Za-z0-9]{36}\b|AgE[\w-]{40,}|[\w-]{27}\b)",
    ),
    token("Hugging Face token", &["hf_"], r"\bhf_([A-Za-z0-9]{34,})"),
    token("JSON web token", &[".eyJ"], r"\beyJ([\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,})"),
    Shape {
        kind: "private key",
        cues: &["PRIVATE KEY"],
        pattern: r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n|[\w-]+: [^\n]*)*([A-Za-z0-9+/]{20,}(?:[A-Za-z0-9+/=]|(?:\s|\\[rn])+[A-Za-z0-9+/=]{16}|\s+[A-Za-z0-9+/]+=)*)",
        is_real: |_| true,
    },
    Shape {
        kind: "password in a URL",
        cues: &["://"],
        pattern: r#"://[^\s/:@"'`]*:([^\s/@"`]+)@[\w\[]"#,
        is_real: |password| !is_placeholder(password),
    },
    Shape {
        kind: "bearer token",
        cues: &["Bearer "],
        pattern: r"Bearer ([\w.~+/=-]{24,})",
        is_real: |value| looks_generated(value) || is_long_hex(value),
    },
    // The name of a variable says so plainly that less is asked of its value.
    Shape {
        kind: "credential",
        cues: &["PASSWORD", "SECRET", "TOKEN", "_KEY"],
        pattern: r#"(?:PASSWORD|SECRET|TOKEN|(?:API|ACCESS|SECRET)_KEY)=["']?([A-Za-z0-9][A-Za-z0-9!#%&*+@^]{9,})(?:["'\s\x60,;)]|\.\s|\.?\z)"#,
        is_real: |value| is_long_hex(value) || is_mixed(value) && looks_random(value),
    },
    Shape {
        kind: "credential",
        cues: &[
            "KEY", "TOKEN", "SECRET", "PASSW", "_key", "Key", "apikey", "token", "Token", "secret",
            "Secret", "passw", "Passw",
        ],
        pattern: r#"(?i:(?:api|access|secret|private)[_-]?key|token|secret|passw(?:or)?d)["']? ?[=:] ?["']?([\w+/=-]{20,})"#,
        is_real: looks_generated,
    },
];

fn compile(pattern: &str) -> Regex {
    // Credentials are ASCII, and Unicode classes take milliseconds to compile.
    RegexBuilder::new(pattern).unicode(false).build().expect("the patterns are constants")
}

/// The credentials in `text`, in order.
///
/// Commit hashes, placeholders, `$VARIABLES` and lines with [`ALLOW_MARKER`] pass.
pub fn find_secrets(text: &str) -> Vec<Secret> {
    static ANY_CUE: LazyLock<Regex> = LazyLock::new(|| {
        let cues = SHAPES.iter().flat_map(|shape| shape.cues).map(|cue| regex::escape(cue));
        compile(&cues.collect::<Vec<_>>().join("|"))
    });
    static PATTERNS: [OnceLock<Regex>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];
    let mut found = Vec::new();
    if !ANY_CUE.is_match(text.as_bytes()) {
        return found;
    }
    let allowed = allowed_lines(text);
    for (shape, pattern) in SHAPES.iter().zip(&PATTERNS) {
        if !shape.cues.iter().any(|cue| text.contains(cue)) {
            continue;
        }
        for captures in
            pattern.get_or_init(|| compile(shape.pattern)).captures_iter(text.as_bytes())
        {
            let (start, Some(hidden)) = (captures.get_match().start(), captures.get(1)) else {
                continue;
            };
            let line = allowed.get(allowed.partition_point(|line| line.end <= start));
            if !line.is_some_and(|line| line.contains(&start))
                && text.get(hidden.range()).is_some_and(shape.is_real)
            {
                found.push(Secret { kind: shape.kind, span: hidden.range() });
            }
        }
    }
    // Where two shapes match one credential, the one with a provider's prefix names it.
    found.sort_by_key(|secret| secret.span.end);
    found.dedup_by(|later, earlier| {
        later.span.start < earlier.span.end && later.span.end == earlier.span.end
    });
    found.sort_by_key(|secret| secret.span.start);
    found
}

/// `text` with a `*` for each byte of a credential, so that offsets and lines stay as they were.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for Secret { span, .. } in find_secrets(text) {
        let hide = |byte: u8| if byte.is_ascii_whitespace() { char::from(byte) } else { '*' };
        let stars: String = text[span.clone()].bytes().map(hide).collect();
        masked.to_mut().replace_range(span, &stars);
    }
    masked
}

fn allowed_lines(text: &str) -> Vec<Range<usize>> {
    if !text.contains(ALLOW_MARKER) {
        return Vec::new();
    }
    let mut end = 0;
    let lines = text.split_inclusive('\n').filter_map(|line| {
        end += line.len();
        line.contains(ALLOW_MARKER).then_some(end - line.len()..end)
    });
    lines.collect()
}

/// Whether the part after a provider's prefix is a value, and not `xxxx` or `your_token_here`.
fn looks_random(value: &str) -> bool {
    let distinct = value.bytes().fold(0_u128, |seen, byte| seen | 1 << (byte & 0x7f)).count_ones();
    let lower = value.to_ascii_lowercase();
    let is_words = value.contains(['_', '-']) && !value.contains(|c: char| c.is_ascii_digit());
    distinct >= 8
        && !is_words
        && !["example", "xxxxx", "your", "placeholder", "redacted"]
            .iter()
            .any(|word| lower.contains(word))
}

/// Whether a value with no telling prefix was made by a machine. Names and hashes were not.
fn looks_generated(value: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());

    let switches =
        value.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    is_mixed(value) && switches * 5 >= value.len() * 2 && looks_random(value)
}

fn is_mixed(value: &str) -> bool {
    [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase]
        .iter()
        .all(|class| value.as_bytes().iter().any(class))
}

fn is_long_hex(value: &str) -> bool {
    let digits = value.trim_end_matches('.');
    digits.len() >= 32
        && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        && looks_random(digits)
}

fn is_placeholder(password: &str) -> bool {
    const STAND_INS: [&str; 18] = [
        "password",
        "passwd",
        "pass",
        "pwd",
        "pw",
        "secret",
        "token",
        "changeme",
        "postgres",
        "root",
        "admin",
        "guest",
        "test",
        "user",
        "bar",
        "redacted",
        "mypassword",
        "x-oauth-basic",
    ];
    let lower = password.to_lowercase();
    let is_name =
        password.contains('_') && password.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    is_name
        || password.len() < 3
        || password.starts_with(['$', '<', '{', '[', '(', '…'])
        || password.starts_with('%') && password.ends_with(['%', 's'])
        || lower.chars().all(|c| "x*.".contains(c))
        || ["your", "example"].iter().any(|word| lower.contains(word))
        || STAND_INS.contains(&lower.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANDOM: &str = "Zx81mQp0Lw7Rt3Vb9Kd2Hs6Nf4Jc5Yg0AeUi";

    fn kinds(text: &str) -> Vec<&'static str> {
        find_secrets(text).into_iter().map(|secret| secret.kind).collect()
    }

    #[test]
    fn each_shape_is_found_once_and_hidden() {
        for (kind, text) in [
            ("GitHub token", format!("export API_TOKEN=ghp_{RANDOM}")),
            ("credential", format!("DB_PASSWORD={}", &RANDOM[..13])),
            ("bearer token", format!("Bearer {}", "9f8e7d6c5b4a3210".repeat(2))),
            ("GitLab token", format!("glpat-{RANDOM}")),
            ("API key", format!("key `sk-ant-api03-{RANDOM}`")),
            ("Stripe key", format!("sk_live_{RANDOM}")),
            ("AWS access key", format!("AKIA{}", RANDOM[..16].to_uppercase())),
            ("Google key", format!("AIza{RANDOM}")),
            ("Slack token", format!("xoxb-1234-{RANDOM}")),
            ("Slack webhook", format!("https://hooks.slack.com/services/T01/B02/{RANDOM}")),
            ("package registry token", format!("npm_{RANDOM}")),
            ("Hugging Face token", format!("hf_{RANDOM}")),
            ("JSON web token", format!("eyJhbGciOiJI.eyJzdWIiOiIx.{RANDOM}")),
            ("private key", format!("-----BEGIN RSA PRIVATE KEY-----\n{RANDOM}\n{RANDOM}==\n")),
            ("password in a URL", format!("redis://:{RANDOM}@cache:6379")),
            ("bearer token", format!("Authorization: Bearer {RANDOM}")),
            ("credential", format!("aws_secret_access_key = {RANDOM}")),
        ] {
            assert_eq!(kinds(&text), [kind], "{text}");
            let masked = mask_secrets(&text);
            assert_eq!(masked.len(), text.len());
            assert!(!masked.to_lowercase().contains(&RANDOM[4..12].to_lowercase()), "{masked}");
            assert!(kinds(&masked).is_empty(), "{masked}");
        }
    }

    #[test]
    fn look_alikes_pass() {
        for text in [
            "Fixed in 3f9a1c7e3f9a1c7e3f9a1c7e3f9a1c7e3f9a1c7e; export API_TOKEN=$API_TOKEN",
            "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx or AKIAIOSFODNN7EXAMPLE",
            "postgres://user:password@host, https://x:${TOKEN}@host, amqp://a:<pw>@b",
            "https://example.com:8080/a@b and ssh://git@host:22/x",
            "a key starts with -----BEGIN OPENSSH PRIVATE KEY----- and is long",
            "the task-runner-configuration-for-long-jobs uses npm_config_registry_for_scoped_pkgs",
            "token: CancellationTokenSource2Factory",
        ] {
            assert!(kinds(text).is_empty(), "{text}");
        }
    }

    #[test]
    fn the_marker_allows_its_own_line_only() {
        let text = format!("ghp_{RANDOM} <!-- {ALLOW_MARKER} -->\nhf_{RANDOM}");
        assert_eq!(kinds(&text), ["Hugging Face token"]);
    }

    #[test]
    fn a_password_in_another_script_is_masked_whole() {
        assert_eq!(mask_secrets("ftp://я:пароль7@host"), "ftp://я:*************@host");
    }
}
