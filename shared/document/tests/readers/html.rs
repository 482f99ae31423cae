use reqreview_document::Format::Html;

use crate::support::{assert_reads, document, lines, texts};

#[test]
fn only_what_a_browser_shows_is_read() {
    let page = "<!doctype html><html><head><meta charset=utf-8><title>Tab</title><style>p>b{}</style>\n<script>if (a<b) x('<p>')</script></head>\n<body><nav>Home</nav><H1>Refunds</H1>\n<p hidden>No<p style='DISPLAY: none'>No<p>R&D pays 5 < 6 &euro;.\nSoon.";
    let read = document(Html, page);
    assert_eq!(texts(&read), ["Refunds", "R&D pays 5 < 6 €.", "Soon."]);
    assert_eq!(lines(&read), [3, 4, 5]);
}

#[test]
fn end_tags_may_be_missing_or_stray() {
    assert_reads(
        Html,
        "<ul><li>One<li>Two</ul></span><div><table><tr><td>5</div><td>6<tr><td>7<td>8</table>",
        &["One", "Two", "5; 6", "7; 8"],
    );
    assert_eq!(document(Html, "<p><font>Line.".repeat(500)).clauses.len(), 500);
}

#[test]
fn words_are_neither_fused_nor_split() {
    assert_reads(
        Html,
        "<p>re<b>fund</b><img src=a.png>now<button>Pay</button>.</p><div>a</div><div>10<sup>3</sup> on the 1<sup>st</sup></div>",
        &["refund now Pay.", "a", "10^3 on the 1st"],
    );
}

#[test]
fn text_struck_by_a_class_is_dropped() {
    let style = "<style>.c1{color:red}.c2{text-decoration:line-through}</style>";
    assert_reads(
        Html,
        format!("{style}<p>within <span class='c1 c2'>30</span><span class=c1>14 days"),
        &["within 14 days"],
    );
}

#[test]
fn embeds_are_listed() {
    let read = document(
        Html,
        "<iframe src='https://figma.example/f'>x</iframe><svg><text>y</text></svg><p>Text.",
    );
    assert_eq!(read.unread, ["embed figma.example/f", "image"]);
    assert_eq!(texts(&read), ["Text."]);
}

#[test]
fn any_style_sheet_can_strike_out_any_element() {
    let page = "<style>p{margin:0}</style><style>/* a.b */ .old, li.done {text-decoration: line-through}</style>
        <p class=old>Gone.<p class=done>Within <b class=old>10</b> 5 days.<ul><li class=done>Gone.</ul>";
    assert_reads(Html, page, &["Within 5 days."]);
}

#[test]
fn footnote_links_and_exported_headers_are_dropped() {
    let page = "<div title=header>Internal</div>
        <p>Pay 500<a href=#n1><sup>1</sup></a> EUR<sup><a href=#n2>[2]</a></sup> by step <a href=#s3>3</a>.
        <p><a class=sdfootnotesym href=#r1>1</a>Net.<a href=#r1>↩</a>";
    assert_reads(Html, page, &["Pay 500 EUR by step 3.", "Net."]);
}

#[test]
fn a_formula_keeps_its_fractions_and_powers() {
    let page = "Use <math><mfrac><mrow>a+b</mrow><mn>24</mn></mfrac></math> of <math><msup><mn>10</mn><mn>3</mn></msup></math>.";
    assert_reads(Html, page, &["Use (a+b)/24 of 10^3."]);
}

#[test]
fn a_google_docs_export_keeps_its_list_levels_and_drops_its_comments() {
    let export = document(
        Html,
        r##"<ul class="c1 lst-kix_a1-0"><li>Admins can:</li></ul>
        <ul class="c1 lst-kix_a1-1 start"><li>Export.<sup><a href="#cmnt1">[a]</a></sup> Import.</li></ul>
        <div><p><a href="#cmnt_ref1">[a]</a><span>Wording TBD.</span></p></div>"##,
    );
    assert_eq!(texts(&export), ["Admins can:", "Export.", "Import."]);
    assert_eq!(export.clauses[2].lead_in, Some(export.clauses[0].id));
}
