//! Which document a Slack message asks us to review.

use std::io::{Cursor, Write};

use reqreview_tests::fakes::server::Fault;
use reqreview_tests::fakes::slack::{BOT, CHANNEL, DM};
use serde_json::{Value, json};

use crate::team::*;

/// A phrase of the bot's line of help.
const HELP: &str = "Send me requirements";
const PDF: &str = include_str!("printed.pdf");

#[tokio::test]
async fn a_message_that_states_a_requirement_is_the_document() {
    let team = Team::start().await;
    for (marker, channel, text) in [
        ("direct", DM, requirement("direct")),
        ("before", CHANNEL, format!("{BOT} please review:\n{}", requirement("before"))),
        ("after", CHANNEL, format!("{}\n{BOT}", requirement("after"))),
    ] {
        assert_thread_reviews(&team.ask(&team.slack.say(channel, text)).await, marker);
    }
    let parent = team.slack.say(CHANNEL, requirement("parent"));
    let reply = team.slack.reply(&parent, format!("{BOT} {}", requirement("reply")));
    assert_thread_reviews(&team.ask(&reply).await, "reply");
}

#[tokio::test]
async fn a_short_mention_reviews_the_parent_with_the_replies_as_context() {
    let team = Team::start().await;
    team.slack.workspace().page_size = 2;
    for text in [BOT.to_owned(), format!("{BOT} could you please review the doc above?")] {
        let parent = team.slack.say(CHANNEL, requirement("parent"));
        for reply in ["Finance calls it the giraffe flow.", "Thanks.", "Agreed.", "Same here."] {
            team.slack.reply(&parent, reply);
        }
        let answers = team.ask(&team.slack.reply(&parent, text)).await;
        assert_thread_reviews(&answers, "parent");
        assert_omits(&answers[1], &["giraffe"]);
        assert_says(&team.prompts(), &["giraffe"]);
    }
    let file = team.slack.add_file("spec.md", requirement("upload"));
    let parent = team.slack.say(CHANNEL, json!({ "text": "Here it is", "files": [file] }));
    assert_thread_reviews(&team.ask(&team.slack.reply(&parent, BOT)).await, "upload");
}

#[tokio::test]
async fn a_request_worded_like_a_requirement_is_not_the_document() {
    let team = Team::start().await;
    for text in [
        "please review, we must ship it today",
        "we need to get this checked",
        "can you check if this is ready? We need to ship it by Friday",
    ] {
        let parent = team.slack.say(CHANNEL, requirement("parent"));
        let answers = team.ask(&team.slack.reply(&parent, format!("{BOT} {text}"))).await;
        assert_thread_reviews(&answers, "parent");
    }
    for text in [
        "<URL> needs a review before we ship",
        "<URL|Refunds must be fast>",
        "can you review <URL>? We need to ship by Friday",
        "Hi team, we will discuss <URL> tomorrow. Can you review it?",
    ] {
        let page = team.atlassian.add_page(&storage("linked"));
        let text = text.replace("URL", &team.atlassian.page_url(&page));
        team.ask(&team.slack.say(CHANNEL, format!("{BOT} {text}"))).await;
        assert_reviews(&team.only_post(&page).text(), "linked");
    }
}

#[tokio::test]
async fn a_bots_text_is_never_reviewed() {
    let team = Team::start().await;
    let ours = json!({ "user": "U0REVIEWER", "bot_id": "B0REVIEWER", "text": requirement("ours") });
    let other = json!({ "user": "U0OTHER", "bot_id": "B0OTHER", "text": requirement("other") });
    for parent in [ours, other] {
        let parent = team.slack.say(CHANNEL, parent);
        let mention =
            team.slack.reply(&parent, format!("{BOT} could you please review the doc above?"));
        assert_thread_hears(&team.ask(&mention).await, &[HELP]);
    }
    assert_eq!(team.prompts(), "");

    let request = team.slack.say(CHANNEL, format!("{BOT} {}", requirement("gift")));
    team.ask(&request).await;
    team.ask(&team.slack.reply(&request, BOT)).await;
    assert_omits(&team.prompts(), &["Requirements Review Agent (automated)"]);
}

#[tokio::test]
async fn thanks_gets_a_line_of_help_and_no_model_call() {
    let team = Team::start().await;
    assert_thread_hears(&team.ask(&team.slack.say(DM, "thanks!")).await, &[HELP]);
    assert_eq!(team.prompts(), "");
}

#[tokio::test]
async fn pasted_text_beats_a_ticket_link_and_a_screenshot() {
    let team = Team::start().await;
    team.atlassian.add_ticket("PAY-7", "Refunds", &requirement("ticket"));
    let text =
        format!("{BOT} {}\nSee <{}/browse/PAY-7>.", requirement("pasted"), team.atlassian.url());
    let files = [team.slack.add_file("screenshot.png", *b"\x89PNG")];
    let said = team.slack.say(CHANNEL, json!({ "text": text, "files": files }));
    assert_thread_reviews(&team.ask(&said).await, "pasted");
    assert!(team.network.calls_to("atlassian").is_empty());
}

#[tokio::test]
async fn slacks_markup_and_pasted_tables_are_read_as_people_see_them() {
    let team = Team::start().await;
    let text = format!("{BOT} Latency &lt; 200 ms, see <https://example.com|the SLA>");
    team.ask(&team.slack.say(CHANNEL, text)).await;
    assert_says(&team.prompts(), &["Latency < 200 ms, see the SLA"]);

    let row = |cells: [&str; 2]| cells.map(|text| json!({ "type": "raw_text", "text": text }));
    let table = json!({ "type": "table", "rows": [row(["Id", "Rule"]), row(["R1", &requirement("table")])] });
    let message =
        json!({ "text": format!("{BOT} review"), "attachments": [{ "blocks": [table] }] });
    assert_thread_reviews(&team.ask(&team.slack.say(CHANNEL, message)).await, "table");
}

fn docx(text: &str) -> Vec<u8> {
    const WORD: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    let body = format!("<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body>");
    write!(zip, "<w:document xmlns:w=\"{WORD}\">{body}</w:document>").unwrap();
    zip.finish().unwrap().into_inner()
}

#[tokio::test]
async fn an_upload_is_reviewed_before_the_text_beside_it() {
    let team = Team::start().await;
    let utf16 = format!("\u{feff}{}\r\n", requirement("notepad"));
    let stub = |file: Value| json!({ "id": file["id"], "file_access": "check_file_info" });
    let add = |name, bytes: Vec<u8>| team.slack.add_file(name, bytes);
    for (marker, file) in [
        ("markdown", add("spec.md", requirement("markdown").into())),
        ("snippet", add("Untitled", requirement("snippet").into())),
        ("notepad", add("SPEC.TXT", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect())),
        ("web", add("spec.html", format!("<!DOCTYPE html>{}", storage("web")).into())),
        ("word", add("spec.docx", docx(&requirement("word")))),
        ("printed", add("spec.pdf", PDF.into())),
        ("canvas", add("Plan.canvas", requirement("canvas").into())),
        ("shared", stub(add("spec.md", requirement("shared").into()))),
    ] {
        let files = [add("screenshot.png", b"\x89PNG".into()), file];
        let said = team.slack.say(DM, json!({ "text": requirement("beside"), "files": files }));
        assert_eq!(said.message["subtype"], "file_share");
        assert_thread_reviews(&team.ask(&said).await, marker);
    }
}

#[tokio::test]
async fn a_file_that_cannot_be_opened_is_named_with_the_cause() {
    let team = Team::start().await;
    let share = async |file: Value| {
        team.ask(&team.slack.say(DM, json!({ "text": "", "files": [file] }))).await
    };
    assert_thread_hears(
        &share(team.slack.add_file("plan.xlsx", "PK")).await,
        &["plan.xlsx", ".docx"],
    );
    assert_thread_hears(
        &share(team.slack.add_file("old.txt", *b"caf\xe9 \xff")).await,
        &["old.txt", "UTF-8"],
    );
    let no_text_layer = team.slack.add_file("paper.pdf", PDF.replace("Tj", "  "));
    assert_thread_hears(&share(no_text_layer).await, &["paper.pdf", "scan"]);
    let greedy = team.slack.add_file("greedy.pdf", reqreview_tests::files::greedy_pdf());
    assert_thread_hears(&share(greedy).await, &["greedy.pdf", "MB of memory"]);
    let mut huge = team.slack.add_file("huge.pdf", "%PDF");
    huge["size"] = json!(1 << 30);
    assert_thread_hears(&share(huge).await, &["huge.pdf", "limit"]);

    team.slack.remove_scope("files:read");
    assert_thread_hears(
        &share(team.slack.add_file("spec.md", requirement("gift"))).await,
        &["files:read"],
    );
    assert_eq!(team.prompts(), "");
}

#[tokio::test]
async fn when_the_thread_cannot_be_read_the_mention_is_enough_and_the_reply_says_so() {
    let team = Team::start().await;
    let parent = team.slack.say(CHANNEL, requirement("parent"));
    team.slack.remove_scope("channels:history");
    let answers =
        team.ask(&team.slack.reply(&parent, format!("{BOT} {}", requirement("reply")))).await;
    assert_thread_reviews(&answers, "reply");
    assert_says(&answers.concat(), &["channels:history"]);
    assert_thread_hears(&team.ask(&team.slack.reply(&parent, BOT)).await, &["channels:history"]);

    team.network.fail_always("POST", "/conversations.replies", Fault::status(500));
    let said = team.slack.reply(&team.slack.say(DM, "Hello"), requirement("outage"));
    assert_thread_reviews(&team.ask(&said).await, "outage");
}
