//! Words that go with each kind of sentence.
//!
//! Only the English ones have been measured. The others say the same in German, French, Spanish,
//! Portuguese, Russian, Japanese and Chinese, as far as they are no English word.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use floppy_text::is_unspaced;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cue {
    Cause,
    Finding,
    Contrast,
    Denial,
    /// What ought to be done.
    Norm,
    /// What is to hold from now on.
    Standing,
    /// The person says that the agent is wrong.
    Objection,
    Decision,
    /// The agent gives in.
    Assent,
    /// The agent announces its next step.
    Narration,
    Mending,
    /// A question or a request that may have no question mark.
    Asking,
    Oneself,
}

/// `|` divides the cues. `^` is the start of the sentence, and `*` is any ending of a word.
const CUES: [(Cue, &str); 13] = [
    (
        Cue::Cause,
        "because|since|root cause|the cause|caused|causes|that's why|which is why|due to|\
         the reason|that means|which means|so|given|weil|ursache|deshalb|parce que|à cause|\
         porque|la causa|потому|причин*|из за|原因|ため|因为",
    ),
    (
        Cue::Finding,
        "turns out|turned out|root cause|the cause|problem is|issue is|the bug|fix is|fix was|\
         the failure is|the catch|blocker|culprit|found it|found the|there it is|explains|heads up|\
         interesting*|surpris*|unexpected*|silently|gotcha|caveat|workaround|quirk*|edge case|\
         nuance|out of date|outdated|key point|key insight|key finding|das problem|der fehler|\
         le problème|el problema|o problema|оказал*|проблема в|問題は|判明|问题在|原来",
    ),
    (
        Cue::Contrast,
        "instead|rather than|no longer|anymore|, not|but not|too large|too big|too small|too slow|\
         too much|too many|too long|too late|statt|anstatt|sondern|nicht mehr|au lieu|plutôt|\
         en lugar de|en vez de|em vez de|вместо|больше не|ではなく|代わりに|而不是",
    ),
    (
        Cue::Denial,
        "no|not|don't|dont|doesn't|doesnt|isn't|isnt|aren't|won't|can't|cant|cannot|didn't|wasn't|\
         never|nope|shouldn't|wouldn't|nicht|kein*|nein|pas|não|не|нет|ない|ません|不",
    ),
    (
        Cue::Norm,
        "must|should|shouldn't|avoid*|make sure|ensure|better|i want|we want|i think|we need|\
         i'd like|muss|müssen|soll*|il faut|doit|debe*|deve*|должн*|нужно|надо|べき|必须|应该",
    ),
    (
        Cue::Standing,
        "always|never|from now on|in future|in the future|going forward|next time|^ remember|\
         remember that|remember to|keep in mind|i prefer|we prefer|i'd prefer|^ prefer|as a rule|\
         our convention|immer|niemals|nie|ab jetzt|ab sofort|künftig|merk dir|toujours|jamais|\
         désormais|à partir de maintenant|je préfère|siempre|nunca|a partir de ahora|prefiero|\
         sempre|prefiro|всегда|никогда|впредь|запомни|предпочитаю|常に|必ず|今後|これからは|絶対に|\
         总是|始终|永远|以后|从现在|记住",
    ),
    (
        Cue::Objection,
        "^ no ,|^ nope|^ no we|^ no use|^ no that*|^ no i|^ no it*|^ no the|^ no you|^ wrong|\
         ^ don't|^ dont|^ do not|^ stop|^ actually|that's not|thats not|that is not|that's wrong|\
         thats wrong|that is wrong|you're wrong|you are wrong|not what i|i told you|i said|\
         i already|we don't|we dont|we do not|we no longer|you don't|you dont|you shouldn't|\
         you should not|you can't|you cannot|better not|, not|^ nein|^ falsch|^ non ,|\
         ce n'est pas|^ não ,|^ нет|^ не надо|^ не нужно|^ неправильно|^ いいえ|^ いや|違う|違います|\
         ないで|^ 不对|^ 不是|不要|错了",
    ),
    (
        Cue::Decision,
        "decid*|decision*|go with|going with|chose|choice|tradeoff*|trade off*|agreed|agree|stick|\
         keep|recommend*|ruled out|dead end|reject*|deprecat*|renam*|is now|for now|we use|\
         constraint*|change of plan|change in plan|entschied*|entscheidung|décid*|decisión|решили|\
         решение|決定|採用|决定",
    ),
    (
        Cue::Assent,
        "you're right|you are right|absolutely right|good call|good point|good catch|good idea|\
         fair point|fair enough|i agree|agreed|sorry|my mistake|understood|got it|makes sense|\
         ^ correct|^ right|du hast recht|as raison|avez raison|tienes razón|tem razão|вы правы|\
         ты прав|おっしゃる通り|その通り|すみません|说得对|抱歉",
    ),
    (
        Cue::Narration,
        "^ let me|^ let's|^ i'll|^ i will|^ i'm|^ now|^ next|^ lass mich|^ ich werde|^ je vais|\
         ^ voy a|^ déjame|^ vou|^ сейчас|^ давайте|てみます|確認します|^ 让我|^ 我来|^ 现在",
    ),
    (
        Cue::Mending,
        "fix*|patch*|revert*|restart*|switch*|chang*|correct*|replac*|instead|beheb*|korrigier*|\
         corrig*|исправ*|修正|修复",
    ),
    (
        Cue::Asking,
        "^ can|^ could|^ do we|^ do you|^ do i|^ do they|^ does|^ did|^ is|^ are|^ what|^ what's|\
         ^ why|^ how|^ where|^ which",
    ),
    (Cue::Oneself, "i|i'm|i've|i'll|i'd|ich|je|я"),
];

/// What people say before a sentence begins. `^` stands after these too.
const LEAD_INS: [&str; 16] = [
    ",", "ok", "okay", "so", "and", "but", "also", "wait", "hmm", "hmmm", "now", "first", "then",
    "good", "great", "please",
];

struct Matcher {
    automaton: AhoCorasick,
    /// The cue of each pattern.
    cues: Vec<Cue>,
}

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| {
    let mut patterns = Vec::new();
    let mut cues = Vec::new();
    for (cue, words) in CUES {
        for word in words.split('|') {
            patterns.push(pattern(word));
            cues.push(cue);
        }
    }
    // The prompt hook builds it for one short text, so it is the kind that is quickest to build.
    let automaton = AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .build(patterns)
        .expect("a few hundred short patterns are within the automaton's limits");
    Matcher { automaton, cues }
});

/// A cue as it stands in a [`folded`] sentence.
fn pattern(cue: &str) -> String {
    if cue.contains(is_unspaced) {
        cue.to_owned()
    } else if let Some(stem) = cue.strip_suffix('*') {
        format!(" {stem}")
    } else {
        format!(" {cue} ")
    }
}

/// The words in lower case, each between spaces. A comma or a dash is the word `,`.
fn folded(sentence: &str) -> String {
    let mut spaced = String::new();
    for c in sentence.replace(" - ", ",").chars() {
        match c {
            '’' | '\'' => spaced.push('\''),
            ',' | '—' | '–' => spaced.push_str(" , "),
            _ if c.is_alphanumeric() => spaced.extend(c.to_lowercase()),
            _ => spaced.push(' '),
        }
    }
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let lead_ins = words.iter().take_while(|word| LEAD_INS.contains(word)).count();
    let opening = words[lead_ins..].iter().take(4).copied().collect::<Vec<_>>().join(" ");
    format!(" ^ {opening} | ^ {} ", words.join(" "))
}

/// The cues of one sentence.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cues(u16);

impl Cues {
    pub(super) fn of(sentence: &str) -> Self {
        let mut bits = 0;
        for found in MATCHER.automaton.find_overlapping_iter(&folded(sentence)) {
            bits |= 1 << MATCHER.cues[found.pattern().as_usize()] as u16;
        }
        Self(bits)
    }

    pub(super) fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u16 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::{Cue, Cues};

    #[test]
    fn a_cue_is_a_whole_word_in_any_case_and_with_either_apostrophe() {
        for sentence in ["We DON’T.", "we don't", "Это не так", "動かないです"] {
            assert!(Cues::of(sentence).has(Cue::Denial), "{sentence}");
        }
        assert!(!Cues::of("Another note").has(Cue::Denial));
    }

    #[test]
    fn an_opening_cue_may_follow_lead_ins_and_nothing_else() {
        assert!(Cues::of("Ok, so let me look").has(Cue::Narration));
        assert!(Cues::of("Now the tests").has(Cue::Narration));
        assert!(!Cues::of("The proxy will not let me in").has(Cue::Narration));
    }
}
