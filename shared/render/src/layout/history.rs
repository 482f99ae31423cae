//! What became of earlier findings, and of the commands in people's replies.

use reqreview_review::{Dismissal, FixedFinding, Review, UnfollowedCommand};

use super::{Item, list};
use crate::text::start_of;
use crate::tree::Line;
use crate::wording::{counted, filled, kind_name, title};

/// People type these, so one of them must not be able to crowd out the findings.
const TYPED_BYTES: usize = 500;
/// A list up to this long stays in view.
const SHORT: usize = 3;

pub fn items(review: &Review, most: usize) -> Vec<Item> {
    let fixed = review.change.as_ref().map_or(&[][..], |change| &change.fixed);
    let mut items = section("Fixed", "fixed finding", fixed, most, fixed_line);
    items.extend(section("Dismissed", "dismissal", &review.dismissed, most, dismissed_line));
    let commands = &review.unfollowed_commands;
    items.extend(section("Commands Not Followed", "command", commands, most, command_line));
    items
}

fn section<T>(
    name: &'static str,
    noun: &str,
    all: &[T],
    most: usize,
    line: fn(&T) -> Line,
) -> Vec<Item> {
    let fold = (all.len() > SHORT).then(|| counted(all.len(), noun));
    list(name, fold, all.iter().take(most).map(line).collect(), all.len())
}

fn fixed_line(fixed: &FixedFinding) -> Line {
    let about = filled(&fixed.about).map(|about| format!(": {}", start_of(about, TYPED_BYTES)));
    let title = format!(" {}{}", kind_name(&fixed.kind), about.unwrap_or_default());
    Line::bullet().id(&fixed.id).plain(&title)
}

fn dismissed_line(dismissal: &Dismissal) -> Line {
    let Dismissal { finding, by, reason } = dismissal;
    let reason = start_of(reason, TYPED_BYTES);
    Line::bullet().id(&finding.id).plain(&format!(" {}, by {by}: {reason}", title(finding)))
}

fn command_line(unfollowed: &UnfollowedCommand) -> Line {
    let UnfollowedCommand { command, by, why } = unfollowed;
    Line::bullet().plain(&format!("“{}” from {by}: {why}", start_of(command, TYPED_BYTES)))
}
