//! `dismiss` and `reopen`, as people type them in replies.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::digest::digest;
use crate::{Dismissal, Finding, Review, Severity, Status, UnfollowedCommand};

/// A reason is shown in every later review, so a pasted essay is shortened.
const MAX_REASON_CHARS: usize = 500;
/// In a mention, after its first.
const NAME_WORDS: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    /// Who typed it.
    pub by: String,
    verb: Verb,
    ids: Vec<String>,
    reason: String,
    origin: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Verb {
    Dismiss,
    Reopen,
}

impl Verb {
    fn named(word: &str) -> Option<Self> {
        [Self::Dismiss, Self::Reopen]
            .into_iter()
            .find(|verb| verb.name().eq_ignore_ascii_case(word))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Dismiss => "dismiss",
            Self::Reopen => "reopen",
        }
    }
}

impl Command {
    /// Reads `dismiss ID[, ID…]: reason` or `reopen ID`. `origin` names the reply that holds the line.
    pub fn parse(line: &str, by: &str, origin: &str) -> Option<Self> {
        let (word, rest) = first_word(after_mention(line));
        let verb = Verb::named(word)?;
        let (id, mut rest) = first_word(rest.trim_start_matches(':'));
        // "Dismiss the dialog first" is conversation; "dismiss 7f3a" and "dismiss zzzzz:" are typos.
        let is_typo = id.contains(|c: char| c.is_ascii_digit())
            || (!id.is_empty() && (rest.is_empty() || rest.starts_with(':')));
        if !is_id(id) && !is_typo {
            return None;
        }
        let mut ids = vec![id.to_lowercase()];
        while let Some((id, after)) = next_id(rest) {
            ids.push(id.to_lowercase());
            rest = after;
        }
        // "Dismiss 7f3a9? I would not" asks, and does not tell.
        if rest.trim_start().starts_with(['?', '？']) {
            return None;
        }
        let reason = rest.trim_start_matches(|c: char| c.is_whitespace() || ":：,.-–—".contains(c));
        let reason = match reason.char_indices().nth(MAX_REASON_CHARS) {
            Some((end, _)) => format!("{}…", &reason[..end]),
            None => reason.trim_end().to_owned(),
        };
        Some(Self { by: by.to_owned(), verb, ids, reason, origin: origin.to_owned() })
    }

    /// False for a mistyped id, and for prose such as "Dismiss button: closes the dialog".
    pub fn has_ids(&self) -> bool {
        self.ids.iter().all(|id| is_id(id))
    }

    /// The keys under which this command's dismissals of the `ended` findings are remembered.
    pub(crate) fn keys_for(&self, ended: &HashSet<&str>) -> Vec<String> {
        let ids = self.ids.iter().filter(|id| ended.contains(id.as_str()));
        ids.filter(|_| self.verb == Verb::Dismiss).map(|id| self.key(id)).collect()
    }

    fn key(&self, id: &str) -> String {
        digest([self.origin.as_str(), id, &self.reason], 12)
    }
}

/// The line after a name such as `@Review Bot`. In "@Ann do not dismiss", only `@Ann` is one.
fn after_mention(line: &str) -> &str {
    fn split(text: &str) -> Option<(&str, &str)> {
        text.trim_start().split_once(char::is_whitespace)
    }
    let is_verb = |word| Verb::named(first_word(word).0).is_some();
    let mention = split(line).filter(|(word, _)| word.starts_with('@') && !is_verb(word));
    let Some((_, mut rest)) = mention else { return line };
    for _ in 0..NAME_WORDS {
        let is_name =
            |word: &str| word.starts_with(char::is_uppercase) && !word.contains(['\'', '’']);
        match split(rest) {
            Some((word, after)) if is_name(word) && !is_verb(word) => rest = after,
            _ => break,
        }
    }
    rest
}

/// A further id of a list, and what follows it. A reason can start with a word that looks like one,
/// such as "added" or "10000", so in doubt it is an id only where the list goes on or plainly ends.
fn next_id(text: &str) -> Option<(&str, &str)> {
    let listed = text.trim_start_matches([',', ' ']);
    let listed = listed.strip_prefix("and ").unwrap_or(listed);
    let (id, after) = first_word(listed);
    let is_unmistakable = listed.len() < text.trim_start().len()
        && id.contains(char::is_alphabetic)
        && id.contains(char::is_numeric);
    let is_closed = after.trim().is_empty()
        || [":", "：", ",", " and ", " - ", " – ", " — "]
            .iter()
            .any(|mark| after.starts_with(mark));
    (is_id(id) && (is_unmistakable || is_closed)).then_some((id, after))
}

fn is_id(word: &str) -> bool {
    (5..=8).contains(&word.len()) && word.chars().all(|c| c.is_ascii_hexdigit())
}

/// The first word without the marks that people put around one, and what follows it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || "@#/`*[(".contains(c));
    let (word, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
    (word, rest.trim_start_matches(['`', '*', ']', ')']))
}

impl Review {
    /// Sorts the findings into open and dismissed by all of the commands so far, oldest first.
    pub fn follow(&mut self, commands: &[Command]) {
        self.follow_awaiting(commands, &HashSet::new());
    }

    /// `awaited` has the ids of earlier findings that this review lacks and the next may have.
    pub(crate) fn follow_awaiting(&mut self, commands: &[Command], awaited: &HashSet<&str>) {
        self.findings.extend(self.dismissed.drain(..).map(|dismissal| dismissal.finding));
        self.findings.sort_by_cached_key(Finding::rank);
        let (in_force, unfollowed) = self.weigh(commands, awaited);
        self.unfollowed_commands = unfollowed;
        let is_dismissed = |finding: &mut Finding| in_force.contains_key(finding.id.as_str());
        for finding in self.findings.extract_if(.., is_dismissed) {
            let Command { by, reason, .. } = in_force[finding.id.as_str()].clone();
            self.dismissed.push(Dismissal { finding, by, reason });
        }
        self.ready = self.status == Status::Verified && self.count(Severity::High) == 0;
    }

    pub(crate) fn dismissed_by<'a>(&self, commands: &'a [Command]) -> HashSet<&'a str> {
        self.weigh(commands, &HashSet::new()).0.into_keys().collect()
    }

    /// The dismissal in force for each id, and each id's last command where it could not be followed.
    fn weigh<'a>(
        &self,
        commands: &'a [Command],
        awaited: &HashSet<&str>,
    ) -> (HashMap<&'a str, &'a Command>, Vec<UnfollowedCommand>) {
        let known: HashSet<&str> = self.shown().map(|finding| &*finding.id).collect();
        let lapsed: HashSet<&String> = self.lapsed_commands.iter().collect();
        let mut in_force = HashMap::new();
        let mut unfollowed = BTreeMap::new();
        let mut ever_dismissed = HashSet::new();
        for command in commands {
            for id in &command.ids {
                if command.verb == Verb::Dismiss {
                    ever_dismissed.insert(id);
                }
                let obstacle = match command.verb {
                    Verb::Dismiss if lapsed.contains(&command.key(id)) => Some(
                        "it has lapsed, as the finding was fixed or its text has changed since",
                    ),
                    // Reopened and then fixed: it was followed at the time.
                    Verb::Reopen if ever_dismissed.contains(id) => {
                        in_force.remove(id.as_str()).and(None)
                    }
                    _ if !known.contains(id.as_str()) && !awaited.contains(id.as_str()) => {
                        Some("no finding has this id")
                    }
                    Verb::Dismiss if !command.reason.contains(char::is_alphanumeric) => {
                        Some("it gives no reason")
                    }
                    Verb::Dismiss if !known.contains(id.as_str()) => {
                        Some("its finding is not in this review, so it waits for the next")
                    }
                    Verb::Dismiss => in_force.insert(id.as_str(), command).and(None),
                    Verb::Reopen => None,
                };
                unfollowed.insert(id, obstacle.map(|why| (command, why)));
            }
        }
        let unfollowed = unfollowed.into_iter().filter_map(|(id, outcome)| {
            outcome.map(|(command, why)| UnfollowedCommand {
                command: format!("{} {id}", command.verb.name()),
                by: command.by.clone(),
                why: why.to_owned(),
            })
        });
        (in_force, unfollowed.collect())
    }
}
