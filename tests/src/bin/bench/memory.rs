//! The worker's peak memory: a fresh process for each document, with a model that answers at once.

use anyhow::{Context, Result};
use reqreview_document::limits::*;
use reqreview_tests::fakes::slack::DM;
use reqreview_tests::harness::repository;
use serde_json::json;

use crate::documents::{prose, requirements};
use crate::formats::{docx_with, pdf, storage, text, wrapped};
use crate::report::{self, memory, time};
use crate::stack::{Reviews, Stack, page_press, slack_event};

enum Source {
    Page(String),
    Upload(&'static str, Vec<u8>),
}

pub async fn run() -> Result<()> {
    let columns = ["Document", "Peak", "Target", "Result", "Time", "Answer"];
    report::table("Worker memory (reference: 219 MiB, quoted)", &columns);
    measure("Six sentences", Source::Page(storage(&requirements(6))), 40.0).await?;
    measure("A usual page: 15 KB", Source::Page(storage(&prose(15_000))), 40.0).await?;
    let function_size = function_size()?;
    for (name, source) in at_the_limits() {
        measure(name, source, function_size).await?;
    }
    Ok(())
}

/// Each comes within a few percent of the limit that it names.
fn at_the_limits() -> [(&'static str, Source); 8] {
    let nearly = |limit: usize| limit / 100 * 97;
    let longest = prose(nearly(MAX_TEXT_BYTES));
    let clauses: String =
        (0..nearly(MAX_CLAUSES)).map(|n| format!("<p>It must be {n}.</p>")).collect();
    let nodes = format!("<p>It must work.</p>{}", "<p/>".repeat(nearly(MAX_NODES)));
    // A row is read with its column's name, so this table's text is mostly that name.
    let rows = prose(MAX_TEXT_BYTES / 4);
    let column = "Rule ".repeat((nearly(MAX_TABLE_BYTES) - MAX_TEXT_BYTES / 4) / rows.len() / 5);
    let rows = wrapped(&rows, "<tr><td>", "</td><td/></tr>");
    let table = format!("<table><tr><th>{column}</th><th>Note</th></tr>{rows}</table>");
    let filler = |total: usize| "x".repeat(nearly(total).saturating_sub(MAX_TEXT_BYTES * 3 / 2));
    let markdown = format!("{}\n<!-- {} -->", text(&longest), "x".repeat(MAX_TEXT_FILE_BYTES / 2));
    let html = format!("{}<!-- {} -->", storage(&longest), filler(MAX_FILE_BYTES));
    let style = "x".repeat(filler(MAX_UNPACKED_BYTES).len() / longest.len());
    let docx = docx_with(&longest, &format!("<w:pPr><w:pStyle w:val=\"{style}\"/></w:pPr>"));
    let lines: usize = longest.iter().map(|it| it.split(' ').count().div_ceil(14) + 1).sum();
    [
        ("Text limit, page", Source::Page(storage(&longest))),
        ("Clause limit, page", Source::Page(clauses)),
        ("Markup limit, page", Source::Page(nodes)),
        ("Table limit, page", Source::Page(table)),
        ("Text file limit, upload", Source::Upload("spec.md", markdown.into())),
        ("File limit, HTML upload", Source::Upload("spec.html", html.into())),
        ("Unzipped limit, Word upload", Source::Upload("spec.docx", docx)),
        (
            "Page limit, PDF upload",
            Source::Upload("spec.pdf", pdf(&longest, lines.div_ceil(MAX_PDF_PAGES))),
        ),
    ]
}

async fn measure(name: &str, source: Source, target: f64) -> Result<()> {
    let mut stack = Stack::start(Reviews::ByModel).await?;
    let (elapsed, answer) = match source {
        Source::Page(storage) => {
            let page = stack.atlassian.add_page(&storage);
            let elapsed = stack.serve(page_press(&page)).await?;
            (elapsed, stack.atlassian.posts(&page).first().map(|post| post.text()))
        }
        Source::Upload(name, bytes) => {
            let file = stack.slack.add_file(name, bytes);
            let said = stack.slack.say(DM, json!({"text": "", "files": [file]}));
            let elapsed = stack.serve(slack_event(&said)).await?;
            // The first reply only says what is being reviewed.
            let posts = stack.slack.posts(&said);
            (elapsed, posts.get(1).or(posts.first()).map(|post| post.text()))
        }
    };
    // A refusal takes little memory, and must not pass for a review.
    let answer = answer.context("no answer")?.replace('\n', " ");
    let (_, status) = answer.split_once(": ").context("no status")?;
    let is_review = status.contains(" finding");
    let status = if is_review { status.split(',').next().unwrap_or(status) } else { status };
    let peak = stack.worker.peak_memory()?;
    let (result, target) =
        (report::result(is_review && peak <= target), format!("at most {target} MiB"));
    report::row(&[name, &memory(peak), &target, result, &time(elapsed), status]);
    Ok(())
}

fn function_size() -> Result<f64> {
    let template = std::fs::read_to_string(repository().join("template.yaml"))?;
    let mut worker = template.lines().skip_while(|line| line.trim() != "Worker:");
    let size = worker.find_map(|line| line.trim().strip_prefix("MemorySize: "));
    Ok(size.context("the template gives the worker no MemorySize")?.parse()?)
}
