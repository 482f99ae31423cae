use reqreview_document::Format::{Adf, Storage};
use reqreview_document::{ClauseKind, Document, read_adf};
use serde_json::{Value, json};

use crate::support::{assert_reads, document, refusal, texts};

fn storage_macro(name: &str, inside: &str) -> String {
    format!(r#"<ac:structured-macro ac:name="{name}">{inside}</ac:structured-macro>"#)
}

fn adf(content: Value) -> Document {
    read_adf(&json!({ "type": "doc", "version": 1, "content": content })).unwrap()
}

#[test]
fn struck_text_is_dropped() {
    for struck in
        ["<del>30</del>", "<s>30</s>", r#"<span style="text-decoration: line-through;">30</span>"#]
    {
        assert_reads(Storage, format!("<p>within {struck}14 days</p>"), &["within 14 days"]);
    }
}

#[test]
fn dates_links_and_entities_keep_their_text() {
    assert_reads(Storage, r#"Ship by <time datetime="2027-03-01" />."#, &["Ship by 2027-03-01."]);
    let page = r#"<ri:page ri:content-title="Refund policy" />"#;
    assert_reads(
        Storage,
        format!("Limits follow <ac:link>{page}</ac:link>."),
        &["Limits follow Refund policy."],
    );
    let label = "<ac:plain-text-link-body><![CDATA[the rules]]></ac:plain-text-link-body>";
    assert_reads(Storage, format!("See <ac:link>{page}{label}</ac:link>."), &["See the rules."]);
    assert_reads(
        Storage,
        "R&D&nbsp;&ge; &#53; &unknown; re<ac:inline-comment-marker>fund</ac:inline-comment-marker>",
        &["R&D ≥ 5 &unknown; refund"],
    );
}

#[test]
fn configuration_and_hints_give_no_text() {
    let toc = storage_macro("toc", r#"<ac:parameter ac:name="maxLevel">2</ac:parameter>"#);
    assert_eq!(
        document(Storage, toc + "<p><ac:placeholder>Type here</ac:placeholder></p>"),
        Document::default()
    );
}

#[test]
fn statuses_and_tasks_give_their_words() {
    let status = storage_macro(
        "status",
        r#"<ac:parameter ac:name="colour">Red</ac:parameter><ac:parameter ac:name="title">TBD</ac:parameter>"#,
    );
    let task = "<ac:task><ac:task-id>7</ac:task-id><ac:task-status>complete</ac:task-status><ac:task-body>Sign off</ac:task-body></ac:task>";
    assert_reads(
        Storage,
        format!("<p>State{status}</p><ac:task-list>{task}{task}</ac:task-list>"),
        &["State TBD", "Sign off", "Sign off"],
    );
}

#[test]
fn a_code_macro_is_context() {
    let read = document(
        Storage,
        storage_macro("code", "<ac:plain-text-body><![CDATA[total > 100]]></ac:plain-text-body>"),
    );
    assert_eq!(texts(&read), ["total > 100"]);
    assert_eq!((read.clauses[0].kind, read.clauses[0].line), (ClauseKind::Code, None));
    assert!(!read.has_prose());
}

#[test]
fn what_lives_elsewhere_is_listed() {
    let include = storage_macro(
        "include",
        r#"<ac:parameter ac:name=""><ac:link><ri:page ri:content-title="Fees"/></ac:link></ac:parameter>"#,
    );
    let image = r#"<ac:image><ri:attachment ri:filename="flow.png"/></ac:image>"#;
    let read = document(Storage, include + image + &storage_macro("drawio", ""));
    assert_eq!(read.unread, ["included page Fees", "image flow.png", "drawio macro"]);
    assert_eq!(read.clauses, []);
}

#[test]
fn an_extension_is_read_once() {
    let node = r#"<ac:adf-node type="panel"><ac:adf-attribute key="panel-type">note</ac:adf-attribute><ac:adf-content><p>Once.</p></ac:adf-content></ac:adf-node>"#;
    let fallback = "<ac:adf-fallback><p>Once.</p></ac:adf-fallback>";
    for inside in [format!("{node}{fallback}"), fallback.to_owned()] {
        assert_reads(Storage, format!("<ac:adf-extension>{inside}</ac:adf-extension>"), &["Once."]);
    }
}

#[test]
fn broken_markup_is_refused_without_quoting_it() {
    for (format, source, cause) in [
        (Storage, "<p>a</p>\n<secret>b</p>", "not well-formed (line 2)"),
        (Storage, "<secret>b", "still open"),
        (Adf, "{\n\"secret\": ", "line 2"),
        (Adf, r#"{"secret": 1}"#, r#""type": "doc""#),
    ] {
        let message = refusal(format, source).to_string();
        assert!(message.contains(cause) && !message.contains("secret"), "{message}");
    }
}

#[test]
fn adf_nodes_without_text_give_theirs() {
    let read = adf(json!([
        { "type": "expand", "attrs": { "title": "More" }, "content": [{ "type": "paragraph", "content": [
            { "type": "mention", "attrs": { "id": "1", "text": "@Dana Lee" } },
            { "type": "status", "attrs": { "text": "TBD" } },
            { "type": "date", "attrs": { "timestamp": "1803859200000" } },
            { "type": "text", "text": "never", "marks": [{ "type": "strike" }] },
            { "type": "placeholder", "attrs": { "text": "Type here" } },
            { "type": "inlineCard", "attrs": { "url": "https://a.example/x" } },
        ] }] },
        { "type": "mediaSingle", "content": [{ "type": "media", "attrs": { "alt": "flow.png" } }] },
        { "type": "extension", "attrs": { "extensionKey": "toc" } },
        { "type": "extension", "attrs": { "extensionKey": "include", "parameters": { "macroParams": { "": { "value": "Fees" } } } } },
        { "type": "someFutureNode", "content": [{ "type": "text", "text": "Kept." }] },
    ]));
    assert_eq!(texts(&read), ["More", "@Dana Lee TBD 2027-03-01 https://a.example/x", "Kept."]);
    assert_eq!(read.unread, ["image flow.png", "included page Fees"]);
}

#[test]
fn typed_lines_leave_out_quotes_code_and_the_opening_mention() {
    let code = storage_macro("code", "<ac:plain-text-body>dismiss 2: no</ac:plain-text-body>");
    let reply = format!(
        r#"<blockquote><p>dismiss 1: no</p></blockquote>{code}<p><ac:link><ri:user ri:account-id="a"/></ac:link> dismiss <code>3</code>: agreed. See above.<br/>reopen 4</p>"#
    );
    assert_eq!(
        document(Storage, reply).typed_lines(),
        ["dismiss 3: agreed. See above.", "reopen 4"]
    );
}

#[test]
fn an_escaped_emoji_is_read_as_that_emoji() {
    let source = r#"<h2><ac:emoticon ac:name="x" ac:emoji-fallback="\uD83D\uDCCA"/> Goals</h2>"#;
    assert_reads(Storage, source, &["📊 Goals"]);
}
