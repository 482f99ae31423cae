use reqreview_review::rules::ALL;
use reqreview_tests::harness::repository;

use crate::run;

#[tokio::test]
async fn the_reference_is_current() {
    let generated = run(&["rules", "--markdown"], &[], [].into()).await.stdout;
    let committed = std::fs::read_to_string(repository().join("docs/rules.md")).unwrap();
    assert!(generated == committed, "run `reqreview rules --markdown > docs/rules.md`");
}

#[tokio::test]
async fn the_list_shows_what_the_team_has_switched_off() {
    let standards = [("reqreview.toml", "version = 1\n[rules]\nand_or = false")];
    let list = run(&["rules"], &standards, [].into()).await.stdout;
    assert_eq!(list.lines().count(), ALL.len());
    let off: Vec<_> = list.lines().filter(|line| line.contains("  off  ")).collect();
    assert!(matches!(off[..], [line] if line.starts_with("and_or ")), "{list}");
}

#[tokio::test]
async fn one_rule_is_explained_and_an_unknown_one_refused() {
    let known = run(&["rules", "Vague-Term"], &[], [].into()).await.stdout;
    assert!(known.contains("Refunds are paid promptly.") && known.contains("5 business days"));
    let unknown = run(&["rules", "vagueness"], &[], [].into()).await;
    assert_eq!(unknown.code, 2);
    assert!(unknown.stderr.contains("no rule named \"vagueness\""));
}
