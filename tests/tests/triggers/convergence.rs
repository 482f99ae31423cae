//! A document's reviews from the first to "ready".

use regex::Regex;
use reqreview_tests::fakes::atlassian::{Comment, Person, adf};
use reqreview_tests::fakes::reviewer::{Gap, Reviewer};
use reqreview_tests::fakes::server::Fault;
use serde_json::json;

use crate::team::*;

const VAGUE: [&str; 5] = ["promptly", "robust", "friendly", "adequate", "scalable"];

/// A page, or a ticket with no linked page, and its author.
struct Author<'a> {
    team: &'a Team,
    place: String,
    is_ticket: bool,
    text: String,
}

impl<'a> Author<'a> {
    fn new(team: &'a Team, is_ticket: bool, text: &str) -> Self {
        team.atlassian.add_ticket("PAY-7", "Refunds", "");
        let place = if is_ticket { "PAY-7".into() } else { team.atlassian.add_page("") };
        let mut author = Self { team, place, is_ticket, text: text.into() };
        author.edit("", "");
        author
    }

    fn edit(&mut self, old: &str, new: &str) {
        assert_says(&self.text, &[old]);
        self.text = self.text.replacen(old, new, 1);
        if self.is_ticket {
            self.team.atlassian.edit_ticket(&self.place, &self.text);
        } else {
            let storage: String = self.text.lines().map(|line| format!("<p>{line}</p>")).collect();
            self.team.atlassian.edit_page(&self.place, &storage);
        }
    }

    /// Where a command counts: under the newest post on a page, anywhere on a ticket.
    fn reply_place(&self) -> String {
        if self.is_ticket { self.place.clone() } else { self.posts().pop().unwrap().id }
    }

    fn reply(&self, text: &str) -> String {
        self.team.atlassian.say(&self.reply_place(), Person::AUTHOR, text)
    }

    fn posts(&self) -> Vec<Comment> {
        self.team.atlassian.posts(&self.place)
    }

    /// Presses the button and returns the text of the newest review, in all its parts.
    async fn press(&self) -> String {
        self.team.review(&self.place).await;
        let texts: Vec<String> = self.posts().iter().map(Comment::text).collect();
        texts[texts.iter().rposition(|text| text.contains("(automated): verified")).unwrap()..]
            .concat()
    }

    fn delete_state(&self) {
        for post in self.posts() {
            self.team.atlassian.change_comment(&post.id, |comment| {
                comment.properties.retain(|key, _| !key.starts_with("reqreview-state"));
            });
        }
    }
}

#[track_caller]
fn id_of(review: &str, span: &str) -> String {
    let heading = Regex::new(&format!("“{span}” · \\W?([0-9a-f]{{5,}})")).unwrap();
    heading.captures(review).unwrap_or_else(|| panic!("no finding on {span}:\n{review}"))[1].into()
}

async fn walk_to_ready(is_ticket: bool) {
    let team = Team::start().await;
    let gaps = vec![Gap { topic: "double refunds".into(), settled_by: "only once".into() }];
    team.model.set_reviewer(Reviewer { gaps, varies_wording: true, ..faulting(VAGUE) });
    let draft = "The service shall pay refunds promptly.\n\
                 The ledger shall keep a robust trail of payments.\n\
                 The portal shall show a friendly receipt to the buyer.\n\
                 The carrier shall give adequate notice of a return.";
    let mut author = Author::new(&team, is_ticket, draft);
    let first = author.press().await;
    assert_says(&first, &["verified, not ready. 5 findings: 5 high.", "dismiss ID"]);
    let [robust, friendly, adequate] =
        ["robust", "friendly", "adequate"].map(|it| id_of(&first, it));

    author.edit("promptly", "within 14 days");
    let second = author.press().await;
    assert_says(&second, &["1 fixed, 4 still open, 0 new, 0 dismissed"]);
    assert_eq!(id_of(&second, "robust"), robust);

    team.prompts();
    author.reply(&format!("Dismiss {}: the carrier contract sets it", adequate.to_uppercase()));
    author.reply(&format!("dismiss {friendly}: design owns it"));
    let in_place = author.press().await;
    assert_says(
        &in_place,
        &["2 still open, 0 new, 2 dismissed", "Ada Author: the carrier contract sets it"],
    );
    assert_eq!((author.posts().len(), team.prompts().as_str()), (2, ""));

    author.edit("trail of payments.", "trail of all payments.\nThe queue shall be scalable.");
    let third = author.press().await;
    assert_says(&third, &["0 fixed, 2 still open, 1 new, 2 dismissed"]);
    assert_eq!(id_of(&third, "robust"), robust);

    author.reply(&format!("reopen {friendly}"));
    author.edit(
        "be scalable.",
        "take 50 refunds a second.\nThe service shall refund an order only once.",
    );
    let fourth = author.press().await;
    assert_says(&fourth, &["2 fixed, 2 still open, 0 new, 1 dismissed"]);
    assert_eq!(id_of(&fourth, "friendly"), friendly);

    author.edit("a robust trail", "a 7-year trail");
    assert_says(&author.press().await, &["not ready. 1 fixed, 1 still open, 0 new, 1 dismissed"]);

    author.edit("a friendly receipt", "a PDF receipt");
    assert_says(
        &author.press().await,
        &["verified, ready. 1 fixed, 0 still open, 0 new, 1 dismissed"],
    );

    let posts = author.posts();
    assert_eq!((posts.len(), posts[0].text(), posts[1].text()), (6, first, in_place));
}

#[tokio::test]
async fn a_page_goes_from_many_findings_to_ready_in_five_edits() {
    walk_to_ready(false).await;
}

#[tokio::test]
async fn a_ticket_goes_from_many_findings_to_ready_in_five_edits() {
    walk_to_ready(true).await;
}

#[tokio::test]
async fn two_hundred_findings_converge_within_the_property_limits() {
    for is_ticket in [false, true] {
        let team = Team::start().await;
        let words: Vec<String> = (100..300).map(|number| format!("term{number}")).collect();
        team.model.set_reviewer(faulting(words.iter().map(String::as_str)));
        let lines = words.iter().map(|word| format!("The service shall be {word}."));
        let mut author = Author::new(&team, is_ticket, &Vec::from_iter(lines).join("\n"));
        let first = author.press().await;
        assert_says(&first, &["200 findings"]);
        assert!((2..=5).contains(&author.posts().len()));
        let full_cost = team.model.totals().output_tokens;
        team.prompts();

        author.reply(&format!("dismiss {}: agreed with legal", id_of(&first, "term101")));
        author.edit("be term250", "answer in 2 s");
        assert_says(&author.press().await, &["1 fixed, 198 still open, 0 new, 1 dismissed"]);
        assert!(team.model.totals().output_tokens < full_cost / 20);
    }
}

#[tokio::test]
async fn deleted_state_costs_a_full_review_and_dismissals_are_read_again() {
    for is_ticket in [false, true] {
        let team = Team::start().await;
        team.model.set_reviewer(faulting(VAGUE));
        let draft = format!("{}\nThe ledger shall be robust.", requirement("gift"));
        let mut author = Author::new(&team, is_ticket, &draft);
        let robust = id_of(&author.press().await, "robust");
        author.reply(&format!("dismiss {robust}: the audit defines it"));

        author.delete_state();
        team.prompts();
        assert_says(&author.press().await, &["1 dismissed", "the audit defines it"]);
        assert_says(&team.prompts(), &["gift orders"]);
        assert_eq!(author.posts().len(), 1);

        author.delete_state();
        author.edit("be robust", "keep 7 years of payments");
        let listed = format!("dismiss {robust}");
        assert_says(&author.press().await, &["1 finding", "Commands Not Followed", &listed]);
    }
}

#[tokio::test]
async fn quoted_text_is_no_command_and_a_bad_command_is_listed() {
    for is_ticket in [false, true] {
        let team = Team::start().await;
        let author = Author::new(&team, is_ticket, &requirement("gift"));
        let id = id_of(&author.press().await, "promptly");
        let command = format!("dismiss {id}: quoted");
        let quoted = if is_ticket {
            let quote = json!({ "type": "blockquote", "content": [adf::paragraph(&command)] });
            let code =
                json!({ "type": "codeBlock", "content": [{ "type": "text", "text": command }] });
            json!({ "type": "doc", "version": 1, "content": [quote, code] })
        } else {
            json!(format!("<blockquote><p>{command}</p></blockquote><pre>{command}</pre>"))
        };
        team.atlassian.say_formatted(&author.reply_place(), Person::AUTHOR, quoted);
        author.reply(&format!("dismiss {id}"));
        author.reply("dismiss 00000: no such finding");
        let review = author.press().await;
        assert_says(&review, &[VERDICT, &format!("“dismiss {id}”"), "dismiss 00000"]);
        assert_omits(&review, &["quoted"]);

        // The review now holds those commands as text, and must not obey itself.
        assert_eq!(author.press().await.matches("dismiss 00000").count(), 1);

        let place = author.reply_place();
        team.atlassian.say(&place, Person::TOKEN_OWNER, &format!("dismiss {id}: my own token"));
        assert_says(&author.press().await, &["verified, ready", "Robin Owner: my own token"]);
    }
}

#[tokio::test]
async fn a_service_desks_customers_cannot_dismiss() {
    let team = Team::start().await;
    let author = Author::new(&team, true, &requirement("gift"));
    team.atlassian.change_ticket("PAY-7", |ticket| ticket.is_service_desk = true);
    let command = format!("dismiss {}: fine by me", id_of(&author.press().await, "promptly"));
    team.atlassian.say("PAY-7", Person::CUSTOMER, &command);
    // A customer may have a full account, so a public comment proves nothing.
    let public = author.reply(&command);
    assert_says(&author.press().await, &[VERDICT]);

    team.atlassian.change_comment(&public, |comment| {
        comment.properties.insert("sd.public.comment".into(), json!({ "internal": true }));
    });
    assert_says(&author.press().await, &["verified, ready", "Ada Author: fine by me"]);
    assert!(team.only_post("PAY-7").is_internal());
}

#[tokio::test]
async fn a_pages_finding_is_dismissed_only_under_its_review_on_the_page() {
    let team = Team::start().await;
    let page = team.atlassian.add_page(&storage("gift"));
    let ticket = team.ticket_for(&page);
    team.review(&ticket).await;
    let review = team.only_post(&page);
    let command = format!("dismiss {}: the SLA sets it", id_of(&review.text(), "promptly"));
    team.atlassian.say(&ticket, Person::AUTHOR, &command);
    team.review(&ticket).await;
    assert_says(&team.only_post(&page).text(), &[VERDICT]);

    let question = team.atlassian.say(&review.id, Person::TOKEN_OWNER, "Does the SLA cover this?");
    team.atlassian.say(&question, Person::AUTHOR, &command);
    team.review(&ticket).await;
    for place in [&page, &ticket] {
        assert_says(&team.only_post(place).text(), &["verified, ready", "the SLA sets it"]);
    }
}

#[tokio::test]
async fn a_command_may_open_any_sentence_and_outlasts_a_failed_read_of_the_replies() {
    let team = Team::start().await;
    team.model.set_reviewer(faulting(VAGUE));
    let author = Author::new(&team, false, "We shall pay promptly.\nThe log shall be robust.");
    let first = author.press().await;
    let [promptly, robust] = ["promptly", "robust"].map(|it| id_of(&first, it));
    author.reply(&format!("Thanks! dismiss {promptly}: contract. Dismiss {robust}: see 4.2. Ops"));
    author.reply(&format!("Hm. Reopen {robust}?"));
    let dismissals = ["Ada Author: contract.\n", "Ada Author: see 4.2. Ops"];
    assert_says(&author.press().await, &dismissals);

    team.network.fail_once("GET", "/children", Fault::status(404));
    team.press_page(&author.place).await;
    team.drain().await;
    assert_says(&team.only_post(&author.place).text(), &dismissals);
}
