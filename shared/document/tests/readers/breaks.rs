//! Hard breaks and typed bullets.

use reqreview_document::ClauseKind::ListItem;
use reqreview_document::Format::{Html, Markdown, Storage, Text};

use crate::support::{assert_reads, document, masked, texts};

#[test]
fn a_story_is_one_clause_however_its_parts_are_set_apart() {
    let parts = ["<b>As a</b> shopper", "<b>I want</b> a cart", "<b>So that</b> I buy later"];
    for (before, between, after) in
        [("<p>", "<br>", "</p>"), ("<p>", "</p><p>", "</p>"), ("<ul><li>", "</li><li>", "</ul>")]
    {
        let source = format!("{before}{}{after}<p>I want no more.</p>", parts.join(between));
        let story = "As a shopper I want a cart So that I buy later";
        assert_reads(Html, source, &[story, "I want no more."]);
    }
}

#[test]
fn a_hard_break_in_mid_sentence_ends_no_clause() {
    assert_reads(Html, "<p>The timeout is 30<br>minutes.</p>", &["The timeout is 30 minutes."]);
    let mended = document(Html, "<p>Keep each invoice for</p><p>7 years in <code>s3</code>.</p>");
    assert_eq!(texts(&mended), ["Keep each invoice for 7 years in s3."]);
    assert_eq!(masked(&mended.clauses[0]), ["s3"]);
    for lines in [
        ["Cards are accepted", "Cash is refused."],
        ["Cards are accepted", "iPhones are supported."],
        ["Sessions last for 30", "sessions must be logged."],
        ["Orders are kept for years", "guests export them."],
        ["Admins turn alerts on", "2FA protects them"],
        ["As the session ends, drafts are saved", "I can restore them"],
        ["Gift cards", "they last a year."],
        ["Refunds go to", "1. The card."],
        ["Owner: the billing team", "refunds are daily."],
    ] {
        assert_reads(Html, lines.join("<br>"), &lines);
    }
}

#[test]
fn no_sentence_crosses_a_horizontal_line() {
    for format in [Markdown, Text] {
        assert_reads(
            format,
            "As a guest\n\n***\n\nI want a cart.",
            &["As a guest", "I want a cart."],
        );
    }
}

#[test]
fn a_reply_keeps_the_lines_that_were_typed() {
    let reply = document(Storage, "<p>Hi team,<br/>dismiss 7f3a9: agreed. See the SLA.</p>");
    assert_eq!(reply.typed_lines(), ["Hi team,", "dismiss 7f3a9: agreed. See the SLA."]);
}

#[test]
fn a_typed_bullet_makes_a_list_item() {
    for (format, source) in [
        (Html, "<p>Admins can:</p><p>•\texport</p><p>☐ import</p>"),
        (Html, "<p>Admins can:<br>- export<br>- [x] import</p>"),
        (Markdown, "Admins can:\n• export\n• import"),
        (Markdown, "Admins can:\n\n- ☒ export\n- ☐ import"),
    ] {
        let list = document(format, source);
        assert_eq!(texts(&list), ["Admins can:", "export", "import"], "{source}");
        let lead_in = Some(list.clauses[0].id);
        assert!(list.clauses[1..].iter().all(|it| (it.kind, it.lead_in) == (ListItem, lead_in)));
    }
    assert_reads(
        Html,
        "<p>-5 is the least.</p><p><code>- x</code></p>",
        &["-5 is the least.", "- x"],
    );
}
