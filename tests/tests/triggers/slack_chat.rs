//! Talk around a document is not the document.

use reqreview_tests::fakes::slack::{BOT, CHANNEL};

use crate::team::*;

#[tokio::test]
async fn a_parent_that_introduces_a_link_stands_for_the_page() {
    let team = Team::start().await;
    let page = team.atlassian.add_page(&storage("linked"));
    let url = team.atlassian.page_url(&page);
    let text = format!("PRD for the new flow, we should ship it in Q2: <{url}>");
    let parent = team.slack.say(CHANNEL, text);
    team.ask(&team.slack.reply(&parent, format!("{BOT} review please"))).await;
    assert_reviews(&team.only_post(&page).text(), "linked");
}

#[tokio::test]
async fn remarks_and_commands_under_a_review_get_a_line_of_help() {
    let team = Team::start().await;
    let parent = team.slack.say(CHANNEL, requirement("parent"));
    let ask = async |text| team.ask(&team.slack.reply(&parent, format!("{BOT} {text}"))).await;
    ask("review").await;
    team.slack.reply(&parent, "Finance calls it the giraffe flow.");
    team.prompts();
    for (text, help) in [
        ("thanks, that should help a lot!", "reviewed nothing"),
        ("thanks, very helpful", "reviewed nothing"),
        ("thanks for the review, I'll check", "reviewed nothing"),
        ("why is that vague?", "reviewed nothing"),
        ("dismiss e4a9b: the contract sets it", "reply to the review on the page"),
        ("Thanks! dismiss e4a9b: refunds must follow the contract", "cannot be dismissed"),
    ] {
        assert_thread_hears(&ask(text).await, &[help]);
        assert_eq!(team.prompts(), "", "{text}");
    }
    assert_thread_reviews(&ask("thanks, could you check again?").await, "parent");
}

#[tokio::test]
async fn a_root_that_is_only_a_title_gets_help_and_no_pass() {
    let team = Team::start().await;
    let root = team.slack.say(CHANNEL, "Spec thread :thread:");
    team.slack.reply(&root, requirement("reply"));
    let answers = team.ask(&team.slack.reply(&root, format!("{BOT} review the doc above"))).await;
    assert_thread_hears(&answers, &["states no requirement", "mention me in that message"]);
    assert_eq!(team.prompts(), "");
}

#[tokio::test]
async fn a_document_in_a_code_block_is_reviewed_as_a_message_and_as_a_parent() {
    let team = Team::start().await;
    let block = format!("```{}```", requirement("fenced"));
    let said = team.slack.say(CHANNEL, format!("{BOT} review {block}"));
    assert_thread_reviews(&team.ask(&said).await, "fenced");
    let parent = team.slack.say(CHANNEL, format!("Spec:\n{block}"));
    assert_thread_reviews(&team.ask(&team.slack.reply(&parent, BOT)).await, "fenced");
}

#[tokio::test]
async fn a_request_to_review_a_link_is_for_the_link_whatever_remark_follows() {
    let team = Team::start().await;
    for (before, after) in [
        ("Please review", ". Devs will start on Monday."),
        ("can you check the spec", "? QA says the limits section is vague"),
    ] {
        let page = team.atlassian.add_page(&storage("linked"));
        let text = format!("{BOT} {before} <{}|Refunds>{after}", team.atlassian.page_url(&page));
        team.ask(&team.slack.say(CHANNEL, text)).await;
        assert_reviews(&team.only_post(&page).text(), "linked");
    }

    let page = team.atlassian.add_page(&storage("linked"));
    let text =
        format!("{BOT} review <{}>\n• {}", team.atlassian.page_url(&page), requirement("pasted"));
    let answers = team.ask(&team.slack.say(CHANNEL, text)).await;
    assert_thread_reviews(&answers, "pasted");
    assert_says(&answers[1], &["send the link alone"]);
    assert!(team.atlassian.posts(&page).is_empty());
}

#[tokio::test]
async fn a_remark_under_a_document_is_no_document_and_a_requirement_there_is_one() {
    let team = Team::start().await;
    let parent = team.slack.say(CHANNEL, requirement("parent"));
    let ask = async |text| team.ask(&team.slack.reply(&parent, format!("{BOT} {text}"))).await;
    let remark = "Can you check if this is clear? Devs will start on Monday.";
    assert_thread_reviews(&ask(remark.to_owned()).await, "parent");
    let answers = ask(format!("Please review. {}", requirement("own"))).await;
    assert_thread_reviews(&answers, "own");
    assert_says(&answers[1], &["starts this thread was not reviewed"]);
}
