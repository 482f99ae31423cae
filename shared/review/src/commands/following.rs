//! What the commands so far mean for a review's findings.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Command, Verb};
use crate::{Dismissal, Finding, Review, Severity, Status, UnfollowedCommand};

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
                    Verb::Dismiss if !command.has_reason() => Some("it gives no reason"),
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
