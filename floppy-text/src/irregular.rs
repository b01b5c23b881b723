//! English inflections that no suffix rule can undo.

use std::sync::LazyLock;

use foldhash::HashMap;

/// Each base form, then its inflections. Those that are also common words of their own,
/// such as `left`, `bit` and `bound`, are not here.
const FORMS: &str = "become became,begin began begun,bend bent,blow blew blown,break broke broken,\
    bring brought,build built,buy bought,catch caught,child children,choose chose chosen,come came,\
    deal dealt,dig dug,draw drew drawn,drink drank drunk,drive drove driven,eat ate eaten,\
    fall fell fallen,feed fed,feel felt,fight fought,find found,fly flew flown,\
    forbid forbade forbidden,forget forgot forgotten,freeze froze frozen,get got gotten,\
    give gave given,go went gone goes,grow grew grown,hang hung,hear heard,hide hid hidden,hold held,\
    index indices,keep kept,know knew known,lead led,lend lent,lose lost,make made,man men,mean meant,\
    meet met,mouse mice,override overrode overridden,overwrite overwrote overwritten,pay paid,\
    person people,rebuild rebuilt,rerun reran,rewrite rewrote rewritten,ride rode ridden,run ran,\
    say said,see saw seen,seek sought,sell sold,send sent,shake shook shaken,shoot shot,show shown,\
    shrink shrank shrunk,sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,\
    stand stood,steal stole stolen,stick stuck,swim swam swum,take took taken,teach taught,\
    tell told,think thought,throw threw thrown,understand understood,wake woke woken,\
    wear wore worn,woman women,write wrote written";

pub(crate) fn base_form(word: &str) -> &str {
    static BASES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let families = FORMS.split(',').filter_map(|family| family.split_once(' '));
        families.flat_map(|(base, forms)| forms.split(' ').map(move |form| (form, base))).collect()
    });
    BASES.get(word).copied().unwrap_or(word)
}
