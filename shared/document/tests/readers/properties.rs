use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use reqreview_document::{Format, read, read_slack};

use crate::support::{document, invariants, seeded, texts};

const FRAGMENTS: &[&str] = &[
    "word",
    "Two",
    "é",
    "系统。",
    ". ",
    "?",
    " ",
    "\n",
    "\n\n",
    "\r",
    "\t",
    "\u{200b}",
    "- ",
    "1. ",
    "# ",
    "> ",
    "|",
    "|-|-|\n",
    "`",
    "```",
    "*",
    "~~",
    "<",
    "&amp;",
    "<@U1>",
    "://",
    "<table>",
    "<tr>",
    "<td rowspan=2>",
    "<th colspan=2>",
    "</table>",
    "<li>",
    "<h1>",
    "<pre>",
    "<code>",
    "</code>",
    "<br>",
    "<!--",
    "-->",
    "![](a)",
];

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_mix_of_markup_gives_a_sound_document(fragments in vec(select(FRAGMENTS), 0..40)) {
        let source = fragments.concat();
        for format in [Format::Markdown, Format::Text, Format::Html] {
            invariants::check(&read(source.as_bytes(), format).unwrap());
        }
        invariants::check(&read_slack(&serde_json::json!({ "text": source })).unwrap());
    }

    #[test]
    fn splitting_loses_and_fuses_nothing(prose in "([A-Za-zé]{1,6}[0-9]?[.,:?)\"]{0,2}[ \n]){1,40}") {
        let lettered_item = regex::Regex::new(r"(^|\W\n)([a-l]|[iv]+)\. ").unwrap();
        prop_assume!(!lettered_item.is_match(&prose));
        let read = document(Format::Text, &prose);
        prop_assert_eq!(texts(&read).join(" "), prose.trim_end().replace('\n', " "));
    }

    #[test]
    fn a_clause_starts_on_its_line(prose in "([A-Za-z]{1,6}\\.?( |\n|\n\n)){1,40}") {
        let lines: Vec<&str> = prose.lines().collect();
        for clause in document(Format::Markdown, &prose).clauses {
            let first_word = clause.text.split(' ').next().unwrap();
            prop_assert!(lines[clause.line.unwrap() as usize - 1].split(' ').any(|word| word == first_word));
        }
    }
}
