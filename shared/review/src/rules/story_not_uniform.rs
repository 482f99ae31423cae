use std::collections::BTreeMap;

use super::prose::{Phrase, Prose};
use super::story::stories;
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "story_not_uniform",
    summary: "A user story that departs from the form of the others",
    reason: "In a backlog of \"I want\", a lone \"I need\" or \"I can\" reads as another priority, \
        or as something that works already. The rule applies when three quarters of the stories \
        share a form.",
    bad: "- As a buyer, I want to save a cart.\n- As a seller, I want to list an item.\n\
        - As an agent, I want to refund an order.\n- As an admin, I can close an account.",
    rewrite: "- As a buyer, I want to save a cart.\n- As a seller, I want to list an item.\n\
        - As an agent, I want to refund an order.\n- As an admin, I want to close an account.",
    severity: Severity::Low,
    on_by_default: true,
    takes_terms: false,
    check,
};

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let wishes: Vec<_> = stories(prose).filter_map(|story| story.role.and(story.wish)).collect();
    let mut forms: BTreeMap<u32, Vec<Phrase>> = BTreeMap::new();
    for &wish in &wishes {
        forms.entry(wish.last.stem).or_default().push(wish);
    }
    let Some(usual) = forms.values().find(|uses| uses.len() * 4 >= wishes.len() * 3) else {
        return Vec::new();
    };
    let usual = usual.iter().min_by_key(|wish| wish.text().len()).unwrap_or(&usual[0]);
    let report = |wish: Phrase<'a>| {
        let reason =
            format!("This story says “{}” where most say “{}”.", wish.text(), usual.text());
        Hit::new(wish, reason, format!("Write it with “{}”.", usual.text()))
    };
    wishes.into_iter().filter(|wish| wish.last.stem != usual.last.stem).map(report).collect()
}
