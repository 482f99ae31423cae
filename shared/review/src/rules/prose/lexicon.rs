//! Word classes, from closed lists and English suffixes. There is no tagger: rules settle a
//! doubtful word from its neighbours.

use std::sync::LazyLock;

use foldhash::HashMap;

/// A set of the flags below.
pub type Class = u32;

pub const DETERMINER: Class = 1;
pub const PREPOSITION: Class = 1 << 1;
pub const CONJUNCTION: Class = 1 << 2;
pub const SUBORDINATOR: Class = 1 << 3;
pub const MODAL: Class = 1 << 4;
pub const BE: Class = 1 << 5;
pub const AUXILIARY: Class = 1 << 6;
pub const PRONOUN: Class = 1 << 7;
pub const ADVERB: Class = 1 << 8;
pub const NEGATION: Class = 1 << 9;
pub const QUANTIFIER: Class = 1 << 10;
/// The base form of a common verb. Many are nouns too.
pub const VERB: Class = 1 << 11;
/// Such a verb with its third-person ending.
pub const VERB_S: Class = 1 << 12;
pub const PARTICIPLE: Class = 1 << 13;
pub const GERUND: Class = 1 << 14;
pub const ADJECTIVE: Class = 1 << 15;
pub const PLURAL: Class = 1 << 16;
pub const PERSON: Class = 1 << 17;
pub const NUMBER: Class = 1 << 18;
pub const UNIT: Class = 1 << 19;
pub const PUNCTUATION: Class = 1 << 20;
/// Inline code or a URL.
pub const MASKED: Class = 1 << 21;
/// A function word of another language.
pub const FOREIGN: Class = 1 << 22;
/// Between quotation marks: a label or a message, not the author's claim.
pub const QUOTED: Class = 1 << 23;
/// Part of a term that the document or the glossary defines.
pub const DEFINED: Class = 1 << 24;
pub const CAPITALISED: Class = 1 << 25;
pub const ALL_CAPITALS: Class = 1 << 26;

pub const FUNCTION_WORD: Class = DETERMINER
    | PREPOSITION
    | CONJUNCTION
    | SUBORDINATOR
    | MODAL
    | BE
    | AUXILIARY
    | PRONOUN
    | NEGATION
    | QUANTIFIER;

const LISTS: &[(Class, &str)] = &[
    (DETERMINER, "a an the this that these those its their his her our my your another such"),
    (QUANTIFIER, "all any each every some most no none only both either several many few"),
    (
        PREPOSITION,
        "about above across after against along alongside among around as at before behind below \
         between beyond by despite during except for from in including inside into like of off on \
         onto out outside over per regarding since than through throughout to toward towards under \
         until up upon via with within without",
    ),
    (CONJUNCTION, "and or but nor &"),
    (
        SUBORDINATOR,
        "if when whenever where wherever while whilst unless until because although though once \
         whether that which who whom whose what how why so after before",
    ),
    (
        MODAL,
        "shall must should will would may might can could cannot can't won't shouldn't mustn't",
    ),
    (BE, "be is are was were been being am isn't aren't wasn't weren't"),
    (AUXILIARY, "has have had do does did doesn't don't didn't hasn't haven't"),
    (
        PRONOUN,
        "i me we us you he him she her it they them itself themselves there something anything \
         everything nothing someone anyone everyone nobody i'm i'd i've it's we're",
    ),
    (
        NEGATION,
        "not no never cannot can't won't shouldn't mustn't isn't aren't wasn't weren't doesn't \
         don't didn't hasn't haven't nobody",
    ),
    (
        ADVERB,
        "also always again already then too very just still even here now often soon however \
         therefore otherwise together more less well back down instead else ever yet rather quite \
         enough e.g i.e eg ie etc",
    ),
    (
        ADJECTIVE,
        "able available possible necessary important new old other same different current previous \
         next last first second third own valid invalid active inactive ready empty full visible \
         responsible due mandatory optional multiple single specific high low large small long \
         short good bad clear easy simple fast slow main public private external internal online \
         offline unique relevant correct unable likely eligible free local remote normal",
    ),
    (
        VERB,
        "accept access acknowledge activate adapt add adjust alert allow analyse analyze answer \
         appear apply approve archive ask assess assign attach attempt audit authenticate authorise \
         authorize avoid become begin belong block book browse build buy cache calculate call cancel \
         capture change charge check choose clear click close collect come communicate compare \
         complete comply compute configure confirm conform connect consider consist contact contain \
         continue control convert copy count cover create deactivate decide decline define delete \
         deliver deny depend deploy describe detect determine develop disable discard discover \
         display download drop edit email enable encrypt end enforce ensure enter escalate evaluate \
         exceed exclude execute exist exit expire explain explore export expose fail feel fetch \
         fill filter find finish fix flag follow forward generate get give go grant handle happen \
         help hide hold identify ignore implement import improve include increase indicate inform \
         initiate install integrate invite issue join keep know last launch learn leave let limit \
         link list load lock log look lose maintain make manage mark match mean measure meet merge \
         migrate modify monitor move navigate need notify obtain occur offer open operate pass \
         pause pay perform permit persist pick place play post prevent print process produce \
         prompt protect provide publish pull purge push put queue raise reach react read receive \
         record recover redirect reduce refresh refund refuse register reject release remain \
         remove render renew replace reply report request require reset resolve respond restart \
         restore restrict resume retain retrieve retry return review revoke rotate run save scale \
         scan schedule search see select send serve set share ship show sign sort specify start \
         stay stop store submit subscribe support suspend switch sync take tell terminate test \
         track transfer transmit trigger try turn understand unlock update upgrade upload use \
         validate verify view visit wait want warn work write",
    ),
    (
        PARTICIPLE,
        "begun bought broken built chosen done drawn found given held hidden kept known left lost \
         made met paid put read run seen sent set shown sold taken told understood written",
    ),
    (PLURAL, "people children data media criteria staff personnel"),
    (
        PERSON,
        "user customer client admin administrator manager operator owner driver agent member \
         employee visitor guest person people staff developer reviewer approver author buyer seller \
         merchant patient doctor student teacher supplier contractor subscriber recipient sender \
         supervisor engineer analyst passenger caller applicant contributor editor inspector auditor",
    ),
    (NUMBER, "hundred thousand million twice"),
    (
        UNIT,
        "ms msec millisecond s sec second min minute h hr hour d day week month year kb mb gb tb kib \
         mib gib byte bit kbps mbps gbps px pixel pt mm cm m km metre meter mile g kg hz khz mhz ghz \
         v volt ma w kw db fps rps qps tps percent % ° usd eur gbp dollar euro cent character",
    ),
    (
        FOREIGN,
        "der das und ist nicht ein eine einer einen werden wird mit von zu für auf dem sind muss \
         müssen soll sollen kann können ich sich oder bei als im zur zum wenn dass über \
         le la les une et est doit doivent être dans pour avec sur du au aux sont pas qui que \
         el los las una debe deben ser para por con del se es en de \
         il di che deve devono essere della sono gli não uma são devem dos \
         het een van moet moeten worden wordt zijn niet voor och att ska är för og skal ikke til \
         się jest musi być nie oraz bir ve için olmalı yang dan harus untuk \
         darf dürfen peut peuvent puede pueden può possono pode podem mogen kunnen alleen",
    ),
];

const SMALL_NUMBERS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

static WORDS: LazyLock<HashMap<&'static str, Class>> = LazyLock::new(|| {
    let mut words = HashMap::default();
    for (class, list) in LISTS {
        for word in list.split_ascii_whitespace() {
            *words.entry(word).or_default() |= class;
        }
    }
    words.extend(SMALL_NUMBERS.into_iter().chain(TENS).map(|number| (number, NUMBER)));
    words
});

fn listed(word: &str) -> Class {
    WORDS.get(word).copied().unwrap_or_default()
}

pub fn is_unit(word: &str) -> bool {
    classify(word) & UNIT != 0
}

/// The value of a number below a hundred in words: "fourteen", "forty-five".
pub fn spelled_number(word: &str) -> Option<usize> {
    let small = |word| SMALL_NUMBERS.iter().position(|&it| it == word);
    let tens = |word| TENS.iter().position(|&it| it == word).map(|index| (index + 2) * 10);
    match word.split_once('-') {
        Some((first, second)) => Some(tens(first)? + small(second)?),
        None => small(word).or_else(|| tens(word)),
    }
}

/// The classes that a word in lower case can have.
pub fn classify(word: &str) -> Class {
    if word.contains('’') {
        return classify(&word.replace('’', "'"));
    }
    let class = listed(word);
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit() || b".,-".contains(&byte));
        return if is_number { NUMBER } else { 0 };
    }
    if word.contains("ty-") && spelled_number(word).is_some() {
        return NUMBER;
    }
    if !word.starts_with(char::is_alphanumeric) {
        return class | PUNCTUATION;
    }
    if class & (FUNCTION_WORD | ADVERB | ADJECTIVE | VERB | FOREIGN) != 0 || word.len() < 4 {
        return class;
    }
    class | inflection(word)
}

fn inflection(word: &str) -> Class {
    let ends = |suffixes: &[&str]| suffixes.iter().any(|suffix| word.ends_with(suffix));
    if ends(&["ed"]) && !ends(&["eed"]) {
        PARTICIPLE
    } else if ends(&["ing"]) && !ends(&["thing", "string"]) && word.len() > 4 {
        GERUND
    } else if ends(&["ly"]) && !ends(&["family", "assembly", "supply", "anomaly"]) {
        ADVERB
    } else if ends(&["ous", "ful", "less", "ible", "ical"]) || (ends(&["able"]) && word.len() > 6) {
        ADJECTIVE
    } else if ends(&["s"]) && !ends(&["ss", "us", "is", "'s"]) {
        let singular = match word.strip_suffix("ies") {
            Some(root) => listed(&format!("{root}y")),
            None => listed(&word[..word.len() - 1]) | word.strip_suffix("es").map_or(0, listed),
        };
        PLURAL | (singular & (PERSON | UNIT)) | if singular & VERB != 0 { VERB_S } else { 0 }
    } else {
        0
    }
}

/// What the inflected forms of a word share: `polic` for "policy" and "policies".
pub fn stem(word: &str) -> &str {
    fn without<'a>(word: &'a str, suffixes: &[&str]) -> &'a str {
        let mut roots = suffixes.iter().filter_map(|suffix| word.strip_suffix(suffix));
        roots.find(|root| root.len() >= 2).unwrap_or(word)
    }
    let mut root = without(word, &["'s", "’s"]);
    if !root.ends_with("ss") && !root.ends_with("us") {
        root = without(root, &["s"]);
    }
    root = without(without(without(root, &["ing", "ed"]), &["e"]), &["y", "i"]);
    match root.as_bytes() {
        [.., before, last] if before == last && last.is_ascii_alphabetic() => {
            &root[..root.len() - 1]
        }
        _ => root,
    }
}
