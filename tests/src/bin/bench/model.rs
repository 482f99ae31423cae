//! The wait for a comment and the bytes sent for it. The Python reference's figures are quoted.

use std::time::Duration;

use anyhow::{Result, ensure};
use reqreview_tests::fakes::model::Totals;
use reqreview_tests::fakes::reviewer::{Grading, REVISED, Reviewer};

use crate::documents::requirements;
use crate::formats::storage;
use crate::report::{self, AGAINST_TARGETS};
use crate::stack::{Reviews, Stack, page_press};

const TUNED: &str = "Reference, tuned (quoted)";
const AS_SHIPPED: &str = "Reference, as shipped (quoted)";
const REFERENCE_BYTES: usize = 154_899;

struct Press {
    time: Duration,
    totals: Totals,
    output_characters: usize,
    document_bytes: usize,
}

impl Press {
    fn output(&self) -> String {
        let (tokens, characters) = (self.totals.output_tokens, self.output_characters);
        format!("{tokens} tokens, {characters} characters, {} calls", self.totals.calls)
    }
}

pub async fn run() -> Result<()> {
    report::table("A model paced at 0.6 s a call plus 80 tokens/s", AGAINST_TARGETS);
    let seconds = Duration::from_secs_f64;

    let six = press(6, Grading::Passes).await?;
    report::faster("Press to comment, six sentences", six.time, (TUNED, seconds(17.5)), 2.0);
    report::noted("Its model output", &six.output(), &format!("{TUNED}: 4056 characters"));

    let revised = press(6, Grading::RejectsFirstDraft).await?;
    report::faster("The same with one revision", revised.time, (AS_SHIPPED, seconds(32.7)), 2.5);
    report::noted("Its model output", &revised.output(), &format!("{AS_SHIPPED}: 7396 characters"));

    let sixty = press(60, Grading::Passes).await?;
    report::faster("10× the document and the findings", sixty.time, (TUNED, seconds(79.0)), 3.0);
    report::noted("Its model output", &sixty.output(), "");

    let Totals { bytes_sent, rounds, .. } = six.totals;
    let fewer = REFERENCE_BYTES as f64 / bytes_sent as f64;
    let (ours, peer) =
        (format!("{bytes_sent} ({fewer:.1}× fewer)"), format!("{TUNED}: {REFERENCE_BYTES}"));
    report::judged("Bytes sent, six sentences", &ours, &peer, "10× fewer", fewer >= 10.0);
    let (ours, peer) = (rounds.to_string(), format!("{TUNED}: 8"));
    report::judged("Sequential rounds, no revision", &ours, &peer, "2", rounds <= 2);

    let six_hundred = press(600, Grading::Passes).await?;
    for (times, smaller, larger) in [(10, &six, &sixty), (100, &sixty, &six_hundred)] {
        let text = larger.document_bytes as f64 / smaller.document_bytes as f64;
        let sent = larger.totals.bytes_sent as f64 / smaller.totals.bytes_sent as f64;
        let ours = format!("{} ({sent:.1}× for {text:.1}× the text)", larger.totals.bytes_sent);
        let measure = format!("Bytes sent, {times}× the document");
        report::judged(&measure, &ours, "", "linear: at most 12× a step", sent <= 12.0);
    }
    Ok(())
}

/// One press on freshly started functions. Past 60 sentences only bytes count, so nothing waits.
async fn press(sentences: usize, grading: Grading) -> Result<Press> {
    let mut stack = Stack::start(Reviews::ByModel).await?;
    stack.model.set_reviewer(Reviewer { grading, ..Reviewer::reference() });
    stack.model.set_paced(sentences <= 60);
    let document = requirements(sentences);
    let page = stack.atlassian.add_page(&storage(&document));
    let time = stack.serve(page_press(&page)).await?;

    let posts = stack.atlassian.posts(&page);
    let comment: String = posts.iter().map(|post| post.text()).collect();
    ensure!(is_verified(&comment), "not verified: {comment}");
    ensure!(comment.contains(REVISED) == (grading != Grading::Passes), "wrong draft: {comment}");
    Ok(Press {
        time,
        totals: stack.model.totals(),
        output_characters: stack.model.exchanges().iter().map(|it| it.answer.chars().count()).sum(),
        document_bytes: document.concat().len(),
    })
}

fn is_verified(comment: &str) -> bool {
    let opening = comment.lines().take(3).collect::<String>().to_lowercase();
    opening.contains("verified") && !opening.contains("unverified")
}
