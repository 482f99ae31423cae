use reqreview_document::Format::{Html, Storage};

use crate::support::{assert_reads, document, masked};

#[track_caller]
fn assert_rows(rows: &[&str], expected: &[&str]) {
    let table = format!("<table><tbody><tr>{}</tr></tbody></table>", rows.join("</tr><tr>"));
    assert_reads(Storage, &table, expected);
    assert_reads(Html, &table, expected);
}

#[test]
fn cells_never_fuse() {
    assert_rows(&["<td>5</td><td>30 s</td>"], &["5; 30 s"]);
    assert_rows(
        &["<td><p>a</p><p>b.</p><ul><li>c</li><li>d</li></ul></td><td>e<br/>f</td>"],
        &["a, b. c, d; e, f"],
    );
}

#[test]
fn a_cell_that_spans_rows_is_in_each() {
    assert_rows(
        &[r#"<td>R1</td><td rowspan="2">Must</td>"#, "<td>R2</td>"],
        &["R1; Must", "R2; Must"],
    );
    assert_rows(
        &[
            "<th>Area</th><th>Id</th>",
            r#"<td rowspan="2">Pay</td><td>R1</td>"#,
            "<td>R2</td>",
            "<td>Log</td><td>R3</td>",
        ],
        &["Area: Pay; Id: R1", "Area: Pay; Id: R2", "Area: Log; Id: R3"],
    );
}

#[test]
fn stacked_headers_and_spanned_columns_are_named() {
    assert_rows(
        &[
            r#"<th colspan="3">Quotas</th>"#,
            r#"<th rowspan="2">Tier</th><th colspan="2">Limit</th>"#,
            "<th>daily</th><th>monthly</th>",
            "<td>Free</td><td>1</td><td>9</td>",
            r#"<td>Gold</td><td colspan="2">none</td>"#,
        ],
        &[
            "Quotas",
            "Tier: Free; Limit daily: 1; Limit monthly: 9",
            "Tier: Gold; Limit daily, Limit monthly: none",
        ],
    );
}

#[test]
fn a_header_column_names_its_row() {
    assert_rows(
        &[
            "<th>Owner</th><td>Dana</td>",
            "<th>Due</th><td/>",
            "<td><b>Goal:</b></td><td>Speed</td>",
        ],
        &["Owner: Dana", "Due", "Goal: Speed"],
    );
    assert_rows(&["<th/><th>Retries</th>", "<th>Gold</th><td>5</td>"], &["Gold; Retries: 5"]);
}

#[test]
fn a_bold_first_row_is_a_header() {
    assert_rows(
        &["<td><b>Id</b></td><td><p><strong>Rule</strong></p></td>", "<td>R1</td><td>Pay</td>"],
        &["Id: R1; Rule: Pay"],
    );
}

#[test]
fn a_header_with_no_rows_is_kept() {
    assert_rows(&["<th>Id</th><th>Rule</th>", "<td/><td/>"], &["Id; Rule"]);
}

#[test]
fn a_requirement_in_a_header_row_is_still_reviewed() {
    assert_rows(
        &["<th>R1</th><th>Refunds must be paid promptly.</th>", "<td>R2</td><td>Log it.</td>"],
        &["R1; Refunds must be paid promptly.", "R2; Log it."],
    );
}

#[test]
fn a_nested_table_stays_in_its_cell() {
    let inner = "<table><tr><th>Min</th><th>Max</th></tr><tr><td>1</td><td>2</td></tr><tr><td>3</td><td>4</td></tr></table>";
    assert_rows(
        &[&format!("<td>Range</td><td>{inner}</td>")],
        &["Range; (Min: 1; Max: 2) (Min: 3; Max: 4)"],
    );
}

#[test]
fn a_table_of_one_cell_is_a_frame() {
    assert_rows(
        &["<td><h2>Note</h2><p>One thing. Another.</p></td>"],
        &["Note", "One thing.", "Another."],
    );
}

#[test]
fn column_names_and_code_are_masked() {
    let read = document(
        Html,
        "<table><caption>Paths</caption><tr><th>Fast path<th>Call<tr><td>quick<td><code>go()</code></table>",
    );
    assert_eq!(read.clauses[0].text, "Paths");
    assert_eq!(masked(&read.clauses[1]), ["Fast path:", "Call:", "go()"]);
}
