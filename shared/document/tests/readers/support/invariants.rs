//! What holds for every document. The fuzz targets check it too.

use reqreview_document::{ClauseKind, Document};

pub fn check(document: &Document) {
    for (index, clause) in document.clauses.iter().enumerate() {
        let text = &clause.text;
        assert_eq!(clause.id.index(), index);
        assert!(!text.trim().is_empty(), "a clause is blank");
        if clause.kind != ClauseKind::Code {
            assert!(
                text == text.trim() && !text.contains(char::is_control),
                "not one trimmed line: {text:?}"
            );
        }
        let mut end = 0;
        for range in &clause.masked {
            assert!(
                range.start >= end && text.get(range.clone()).is_some(),
                "bad mask {range:?} in {text:?}"
            );
            end = range.end;
        }
        assert!(clause.lead_in.is_none_or(|lead_in| lead_in < clause.id));
        assert!(document.headings(clause).all(|heading| heading.kind == ClauseKind::Heading));
    }
    let lines: usize = document.clauses.iter().map(|clause| 1 + clause.breaks.len()).sum();
    assert!(document.typed_lines().len() <= lines);
}
