//! Every kind of job on warm functions: its own time, and how often it waits on another service.

use std::time::Duration;

use anyhow::{Result, ensure};
use reqreview_tests::fakes::atlassian::Person;
use reqreview_tests::fakes::model;
use reqreview_tests::fakes::server::{Call, round_trips};
use reqreview_tests::fakes::slack::{BOT, CHANNEL, DM, Said};
use serde_json::{Value, json};

use crate::documents::{MB, prose, requirements};
use crate::formats::{storage, text};
use crate::report::{self, median, time};
use crate::stack::{Reviews, Stack, page_press, slack_event, ticket_press};

const LATENCY: Duration = Duration::from_millis(100);
const RUNS: usize = 3;
const COLUMNS: &[&str] =
    &["Job", "No latency", "100 ms latency", "Calls", "Round trips", "Model calls", "Model rounds"];

#[derive(Clone, Copy)]
enum Job {
    Page,
    UnchangedPage,
    EditedPage,
    PageWithComments,
    Ticket,
    TicketWithComments,
    TicketWithPage,
    Message,
    Upload,
    Link,
    LongThread,
}

pub async fn run() -> Result<()> {
    report::table(
        "Each job, from request to last post, with a model that answers at once",
        COLUMNS,
    );
    let (six, long) = (requirements(6), requirements(200));
    let mut stack = Stack::start(Reviews::ByModel).await?;
    for (name, job, document) in [
        ("Page, six sentences", Job::Page, &six),
        ("Page, 200 sentences", Job::Page, &long),
        ("Unchanged page, six sentences", Job::UnchangedPage, &six),
        ("Unchanged page, 200 sentences", Job::UnchangedPage, &long),
        ("Page after an edit, six sentences", Job::EditedPage, &six),
        ("Page after an edit, 200 sentences", Job::EditedPage, &long),
        ("Page with 1,000 comments", Job::PageWithComments, &six),
        ("Ticket, six sentences", Job::Ticket, &six),
        ("Ticket, 200 sentences", Job::Ticket, &long),
        ("Ticket with 1,000 comments", Job::TicketWithComments, &six),
        ("Ticket that links a page, six sentences", Job::TicketWithPage, &six),
        ("Ticket that links a page, 200 sentences", Job::TicketWithPage, &long),
        ("Slack message, six sentences", Job::Message, &six),
        ("Slack message, 200 sentences", Job::Message, &long),
        ("Slack upload, six sentences", Job::Upload, &six),
        ("Slack link to a page", Job::Link, &six),
        ("Slack mention after 2,000 replies", Job::LongThread, &six),
    ] {
        measure(&mut stack, name, job, document).await?;
    }
    Ok(())
}

pub async fn comments() -> Result<()> {
    report::table("Each comment format, with the rules on 1 MB of prose", COLUMNS);
    let (mut stack, large) = (Stack::start(Reviews::ByRules).await?, prose(MB));
    for (name, job) in [
        ("Storage format, on a page", Job::Page),
        ("ADF, on a ticket and its page", Job::TicketWithPage),
        ("Block Kit, for an upload", Job::Upload),
    ] {
        measure(&mut stack, name, job, &large).await?;
    }
    Ok(())
}

async fn measure(stack: &mut Stack, name: &str, job: Job, document: &[&str]) -> Result<()> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        times.push(serve(stack, job, document, Duration::ZERO).await?);
    }
    let with_latency = serve(stack, job, document, LATENCY).await?;
    let (calls, totals) = (stack.network.calls(), stack.model.totals());
    // A cached secret is read again by the clock, whatever the job.
    let is_the_jobs =
        |call: &&Call| call.service != model::SERVICE && !call.body.starts_with(br#"{"SecretId""#);
    let others: Vec<_> = calls.iter().filter(is_the_jobs).cloned().collect();
    let counts = [others.len(), round_trips(&others), totals.calls, totals.rounds];
    let counts = counts.map(|count| count.to_string()).join(" | ");
    report::row(&[name, &time(median(times)), &time(with_latency), &counts]);
    if std::env::var_os("BENCH_TRACE").is_some() {
        trace(&calls);
    }
    Ok(())
}

/// When each call began, to show which could run together.
fn trace(calls: &[Call]) {
    for call in calls {
        let began = call.started.saturating_duration_since(calls[0].started).as_millis();
        eprintln!("{began:>6} ms  {} {} {}", call.service, call.method, call.path);
    }
}

async fn serve(stack: &mut Stack, job: Job, text: &[&str], latency: Duration) -> Result<Duration> {
    let (request, destination) = prepare(stack, job, text).await?;
    stack.network.set_latency(latency);
    let elapsed = stack.serve(request).await?;
    stack.network.set_latency(Duration::ZERO);
    let posts: Vec<String> = match &destination {
        Destination::Comments(at) => stack.atlassian.posts(at).iter().map(|it| it.text()).collect(),
        Destination::Thread(said) => stack.slack.posts(said).iter().map(|it| it.text()).collect(),
    };
    ensure!(posts.iter().any(|post| post.contains(" finding")), "no review: {posts:?}");
    Ok(elapsed)
}

enum Destination {
    Comments(String),
    Thread(Said),
}

/// Sets up a fresh page, ticket or thread, and returns the request that starts the job.
async fn prepare(stack: &mut Stack, job: Job, document: &[&str]) -> Result<(Value, Destination)> {
    let page = stack.atlassian.add_page(&storage(document));
    let key = format!("PAY-{page}");
    if matches!(job, Job::UnchangedPage | Job::EditedPage) {
        stack.serve(page_press(&page)).await?;
    }
    let Stack { atlassian, slack, .. } = stack;
    let on_page = || (page_press(&page), Destination::Comments(page.clone()));
    let on_ticket = || (ticket_press(&key), Destination::Comments(key.clone()));
    let in_thread = |said: Said| (slack_event(&said), Destination::Thread(said));
    let add_ticket = || atlassian.add_ticket(&key, "Payment retries", &document.join("\n"));
    let discuss = |place: &str| {
        for remark in remarks(1_000) {
            atlassian.say(place, Person::AUTHOR, remark);
        }
    };
    Ok(match job {
        Job::Page | Job::UnchangedPage => on_page(),
        Job::EditedPage => {
            let edited = [&["The service must retry a payment 3 times."], &document[1..]].concat();
            atlassian.edit_page(&page, &storage(&edited));
            on_page()
        }
        Job::PageWithComments => {
            discuss(&page);
            on_page()
        }
        Job::Ticket => {
            add_ticket();
            on_ticket()
        }
        Job::TicketWithComments => {
            add_ticket();
            discuss(&key);
            on_ticket()
        }
        Job::TicketWithPage => {
            atlassian.add_ticket(&key, "Payment retries", "");
            atlassian.link(&key, &page);
            on_ticket()
        }
        Job::Message => in_thread(slack.say(DM, text(document))),
        Job::Upload => {
            let file = slack.add_file("spec.md", text(document));
            in_thread(slack.say(DM, json!({"text": "", "files": [file]})))
        }
        Job::Link => {
            in_thread(slack.say(CHANNEL, format!("{BOT} <{}>", atlassian.page_url(&page))))
        }
        Job::LongThread => {
            let parent = slack.say(CHANNEL, text(document));
            for remark in remarks(2_000) {
                slack.reply(&parent, remark);
            }
            in_thread(slack.reply(&parent, BOT))
        }
    })
}

fn remarks(count: usize) -> impl Iterator<Item = &'static str> {
    prose(MB).into_iter().take(count)
}
