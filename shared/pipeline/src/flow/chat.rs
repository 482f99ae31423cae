//! What a Slack message wants when it offers no document.

use reqreview_connectors::Site;
use reqreview_connectors::slack::Message;
use reqreview_document::{Document, read_slack};
use reqreview_review::Command;

const REQUEST_WORDS: usize = 40;
const THANKS: &str = "thanks thank thx ty cheers great nice perfect helpful useful helps awesome";
const FILLERS: &str = "you ok okay got it a lot so much very";
const ASKS: &str = "review reviewed re-review rereview check checked re-check recheck look analyse \
    analyze again retry rerun re-run redo ready feedback thoughts ptal updated edited bitte plaît \
    favor";
/// "Thanks for the review", "thanks again" and "I will check" ask for nothing.
const NOT_BEFORE_ASKING: &str =
    "the your for good great nice helpful useful quick thanks i i'll we'll will me";

/// Every direct message reaches us, so "thanks!" under a review must not ask for another.
pub fn is_pleasantry(message: &Message) -> bool {
    let words = words(message);
    !words.is_empty() && words.iter().all(|word| is(word, THANKS) || is(word, FILLERS))
}

/// Whether a reply asks for a review of its thread's first message. Once we have answered there,
/// people also talk about that answer, so it takes a bare mention or a word that asks.
pub fn asks_for_review(message: &Message, have_we_spoken: bool) -> bool {
    let words = words(message);
    let asks = words.iter().enumerate().any(|(index, word)| {
        is(word, ASKS) && (index == 0 || !is(&words[index - 1], NOT_BEFORE_ASKING))
    });
    let is_bare = words.iter().all(|word| is(word, "please pls plz"));
    let is_remark =
        have_we_spoken || is_pleasantry(message) || words.iter().any(|word| is(word, THANKS));
    asks || is_bare || !is_remark
}

/// "Please review <link>", in one short line that obliges nothing. Any other may be a document.
pub fn asks_about_link(document: &Document, site: &Site) -> bool {
    let is_link =
        |word: &&str| site.link(word.trim_matches(['(', ')', '.', ',', ':', '?', '!'])).is_some();
    let Some(words) = few_words(document) else { return false };
    document.clauses.iter().all(|clause| clause.block == 0)
        && !words.iter().any(|word| is(&word.to_lowercase(), "shall must should"))
        && words.iter().position(is_link).is_some_and(|link| is_request(&words[..link]))
}

/// Whether a short message starts as "Please review" does.
pub fn opens_with_request(document: &Document) -> bool {
    let Some(words) = few_words(document) else { return false };
    (1..=words.len()).any(|length| is_request(&words[..length]))
}

/// The words of a message that is short enough to be a request.
fn few_words(document: &Document) -> Option<Vec<&str>> {
    let words = document.clauses.iter().flat_map(|clause| clause.text.split(' '));
    let words: Vec<&str> = words.take(REQUEST_WORDS + 1).collect();
    (words.len() <= REQUEST_WORDS).then_some(words)
}

/// Whether these words do nothing but ask for a review of what follows them.
fn is_request(words: &[&str]) -> bool {
    const VERBS: &str =
        "review re-review rereview check re-check recheck look analyse analyze ptal";
    const AROUND: &str = "hi hey hello please pls plz can could would you have take a at the this \
        our my new updated page ticket spec prd doc draft story again";
    let words = words.iter().map(|it| it.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase());
    let (verbs, others): (Vec<_>, Vec<_>) = words.partition(|word| is(word, VERBS));
    !verbs.is_empty() && others.iter().all(|word| word.is_empty() || is(word, AROUND))
}

/// Whether a message is `dismiss` or `reopen`, whose reason may well read like a requirement.
pub fn is_command(message: &Message) -> bool {
    let lines = read_slack(&message.json).map(|it| it.typed_lines()).unwrap_or_default();
    let has_command = |line: &String| Command::all_in(line, "", "").iter().any(Command::has_ids);
    // One line may be a greeting. More are a document.
    let commands = lines.iter().filter(|line| has_command(line)).count();
    message.files().is_empty() && commands > 0 && lines.len() <= commands + 1
}

/// In lower case, without mentions, links and emoji.
fn words(message: &Message) -> Vec<String> {
    let text = message.text().to_lowercase().replace('’', "'");
    let tokens = text.split_whitespace().filter(|token| !token.starts_with(['<', ':']));
    let words = tokens.map(|token| token.trim_matches(|c: char| !c.is_alphabetic()));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn is(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
