use super::prose::{Prose, Statement};
use super::story::{Story, stories};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "story_malformed",
    summary: "A user story with no role, or with nothing wanted",
    reason: "Without a role nobody knows whose need to ask about, and without a wish there is \
        nothing to build. The benefit (\"so that…\") is optional.",
    bad: "I want to download invoices, so that I can file my taxes.",
    rewrite: "As a customer, I want to download invoices, so that I can file my taxes.",
    severity: Severity::Medium,
    on_by_default: true,
    takes_terms: false,
    check,
};

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut hits = Vec::new();
    let mut block_with_role = None;
    for story in stories(prose) {
        let block = Some(story.statement.clause.block);
        // A second wish in a story's paragraph has that story's role.
        if story.role.is_some() || block != block_with_role || has_benefit(story) {
            hits.extend(report(story));
        }
        if story.role.is_some() {
            block_with_role = block;
        }
    }
    hits.extend(strays(prose));
    hits
}

/// The list items and paragraphs that are no story, in a backlog where nearly all are.
fn strays<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut entries: Vec<_> = prose.requirements().collect();
    entries.dedup_by_key(|statement| statement.clause.block);
    entries.retain(|&entry| Story::of(entry).is_some() || entry.whole().last.word != ":");
    let count = entries.len();
    entries.retain(|&entry| Story::of(entry).is_none());
    if entries.len() * 8 > count {
        return Vec::new();
    }
    let report = |entry: &'a Statement<'a>| {
        let reason = "Among user stories, this entry names neither a role nor a wish.".to_owned();
        Hit::new(entry.whole(), reason, "Write it as “As a …, I want to …”.").at_most(Severity::Low)
    };
    entries.into_iter().map(report).collect()
}

fn has_benefit(story: Story) -> bool {
    story.statement.whole().last.is_in_purpose()
}

fn report(story: Story) -> Option<Hit> {
    let (span, reason, cure) = match (story.role, story.wish, story.means) {
        (None, Some(wish), _) => {
            (wish, "The story does not say who wants this.", "Open it with “As a …” and the role.")
        }
        (Some(role), _, None) => (
            role,
            "The story names a role, but not what that role wants.",
            "Add “I want to …” with one thing that the role can then do.",
        ),
        _ => return None,
    };
    // With neither role nor benefit it may be a plain remark, not meant as a story.
    let severity = if has_benefit(story) { Severity::Medium } else { Severity::Low };
    Some(Hit::new(span, reason.to_owned(), cure).at_most(severity))
}
