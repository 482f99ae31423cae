//! The rules, on Markdown as authors write it: what each reports, and where it stays silent.

mod context;
mod intent;
mod pairs;
mod properties;
mod stories;
mod words;

use reqreview_document::{Document, Format, read};
use reqreview_review::{Finding, Standards, rules};

fn document(markdown: &str) -> Document {
    read(markdown.as_bytes(), Format::Markdown).unwrap()
}

fn findings(markdown: &str) -> Vec<Finding> {
    rules::check(&document(markdown), &Standards::default()).findings
}

fn spans(kind: &str, markdown: &str) -> Vec<String> {
    let of_kind = findings(markdown).into_iter().filter(|finding| finding.kind == kind);
    of_kind.map(|finding| finding.span.unwrap()).collect()
}

/// In each case, `«…»` marks every span that the rule must report. With no mark it must be silent.
#[track_caller]
fn reports(kind: &str, cases: &[&str]) {
    let wrong = cases.iter().filter_map(|case| {
        let marked: Vec<_> = case.split(['«', '»']).skip(1).step_by(2).collect();
        let found = spans(kind, &case.replace(['«', '»'], ""));
        (found != marked).then(|| format!("{case:?} gave {found:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{kind}:\n{}", wrong.join("\n"));
}

#[test]
fn each_rule_reports_its_bad_example_at_its_severity() {
    for rule in rules::ALL {
        let found = findings(rule.bad);
        let own = found.iter().find(|finding| finding.kind == rule.name);
        assert_eq!(own.map(|finding| finding.severity), Some(rule.severity), "{}", rule.name);
    }
}

#[test]
fn no_rule_reports_a_rewrite() {
    for rule in rules::ALL {
        assert_eq!(findings(rule.rewrite), [], "{}", rule.name);
    }
}

#[test]
fn each_rule_can_be_switched_off() {
    for rule in rules::ALL {
        let standards =
            Standards { rules: [(rule.name.into(), false)].into(), ..Standards::default() };
        let found = rules::check(&document(rule.bad), &standards).findings;
        assert!(found.iter().all(|finding| finding.kind != rule.name), "{}", rule.name);
    }
}

#[test]
fn each_list_takes_a_teams_terms() {
    for rule in rules::ALL.iter().filter(|rule| rule.takes_terms) {
        let terms = [(rule.name.into(), vec!["With Gusto".into()])].into();
        let standards = Standards { terms, ..Standards::default() };
        let found = rules::check(&document("Parcels ship with gusto."), &standards).findings;
        let found: Vec<_> = found.iter().map(|it| (it.kind.as_str(), it.span.as_deref())).collect();
        assert_eq!(found, [(rule.name, Some("with gusto"))]);
    }
}
