//! The words that show where a statement starts or goes on.

/// A word that is capitalised only at the start of a sentence.
pub fn opens_sentence(word: &str) -> bool {
    const OPENERS: &[&str] = &[
        "A",
        "Admins",
        "After",
        "All",
        "An",
        "Any",
        "As",
        "Before",
        "Customers",
        "Each",
        "Every",
        "For",
        "If",
        "In",
        "It",
        "No",
        "On",
        "Once",
        "Only",
        "Otherwise",
        "Our",
        "That",
        "The",
        "There",
        "These",
        "They",
        "This",
        "Users",
        "We",
        "When",
        "Where",
        "While",
        "You",
    ];
    OPENERS.contains(&word.trim_end_matches(','))
}

/// Whether a line ends with a word that no statement ends with.
pub fn needs_more(line: &str) -> bool {
    const PHRASAL_VERBS: &[&str] =
        &["check in", "log in", "log on", "logged in", "opt in", "sign in", "signed in"];
    const LINKING: &[&str] = &[
        "a", "an", "and", "are", "as", "at", "be", "between", "by", "can", "each", "every", "for",
        "from", "if", "in", "into", "is", "its", "may", "must", "of", "on", "or", "per", "section",
        "see", "shall", "should", "than", "that", "the", "their", "through", "to", "under",
        "using", "version", "via", "when", "which", "will", "with", "within",
    ];
    (LINKING.contains(&last_word(line)) && !PHRASAL_VERBS.iter().any(|verb| line.ends_with(verb)))
        || line.ends_with([',', '，', '、', '(', '&', '-', '–', '—', '/'])
}

/// An abbreviation that something always follows.
pub fn abbreviates_mid_sentence(word: &str) -> bool {
    const ABBREVIATIONS: &[&str] = &[
        "approx", "bspw", "bzgl", "bzw", "cf", "d.h", "dr", "e.g", "eg", "esp", "evtl", "excl",
        "ggf", "i.e", "ie", "incl", "inkl", "mr", "mrs", "prof", "sog", "vgl", "viz", "vs",
        "w.r.t", "z.b",
    ];
    // "ms." is milliseconds.
    word == "Ms" || is_among(word, ABBREVIATIONS)
}

/// An abbreviation that ends a sentence only when a capital follows.
pub fn abbreviates(word: &str) -> bool {
    const ABBREVIATIONS: &[&str] = &[
        "abs", "al", "apr", "art", "aug", "avg", "ca", "ch", "co", "corp", "dec", "dept", "eq",
        "est", "etc", "ext", "feb", "fig", "govt", "hr", "hrs", "inc", "jan", "jul", "jun", "ltd",
        "mar", "max", "min", "mins", "misc", "no", "nos", "nov", "nr", "oct", "para", "pp", "ref",
        "req", "resp", "rev", "sec", "secs", "sect", "sep", "sept", "std", "usw", "ver", "vol",
    ];
    is_among(word, ABBREVIATIONS)
}

/// A noun that a single letter can name, as in "plan B".
pub fn takes_letter(word: &str) -> bool {
    const NOUNS: &[&str] = &[
        "annex", "appendix", "class", "group", "option", "phase", "plan", "tier", "type", "variant",
    ];
    is_among(word, NOUNS)
}

pub fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(is_closer).ends_with(['.', '!', '?', '。', '！', '？'])
}

pub fn is_closer(character: char) -> bool {
    matches!(character, '"' | '\'' | ')' | ']' | '”' | '’' | '»' | '）' | '」' | '』')
}

pub fn first_word(text: &str) -> &str {
    text.split_once(' ').map_or(text, |(word, _)| word)
}

pub fn last_word(text: &str) -> &str {
    text.rsplit_once(' ').map_or(text, |(_, word)| word)
}

pub fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

/// The marker of a nested item, such as `b.` or `iv.`. From `m.` on, a letter is likelier a unit.
pub fn is_lettered(marker: &str) -> bool {
    marker.strip_suffix('.').is_some_and(|name| {
        matches!(name.as_bytes(), [b'a'..=b'l'] | b"ii" | b"iii" | b"iv" | b"vi" | b"vii" | b"viii")
    })
}

/// What follows a typed bullet or a task's box.
pub fn after_bullet(text: &str) -> Option<&str> {
    const BULLETS: &str = "•◦▪‣●○■·☐☑☒\u{f0b7}\u{f0a7}";
    let dashed = || {
        let rest = text.strip_prefix(['-', '*', '+', '–'])?;
        rest.starts_with(char::is_whitespace).then_some(rest)
    };
    text.strip_prefix(|first| BULLETS.contains(first)).or_else(dashed).map(str::trim_start)
}

pub fn after_task_box(item: &str) -> &str {
    let boxes = ["[ ] ", "[x] ", "[X] ", "☐ ", "☑ ", "☒ "];
    boxes.iter().find_map(|task_box| item.strip_prefix(task_box)).unwrap_or(item)
}
