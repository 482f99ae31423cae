//! One self-contained page: each document with its faults highlighted and the findings beside them.

mod document;

use quick_xml::escape::escape;
use reqreview_review::{Review, Severity};

use crate::text::printable;
use crate::wording::{self, AGENT};

/// The page needs no script and no other file, and the browser is told to allow neither.
const HEAD: &str = r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">"#;

pub fn html(reviews: &[Review]) -> String {
    let title = match reviews {
        [only] => text(&only.source),
        _ => wording::counted(reviews.len(), "document"),
    };
    let style = include_str!("style.css");
    let (filter, contents) = (filter(reviews), contents(reviews));
    let articles: String = reviews.iter().enumerate().map(article).collect();
    format!(
        "{HEAD}\n<title>Requirements review: {title}</title>\n<style>\n{style}</style>\n</head>\n\
         <body>\n<header><strong>{AGENT}</strong>{filter}</header>\n\
         <main>\n{contents}{articles}</main>\n</body>\n</html>\n"
    )
}

fn text(untrusted: &str) -> String {
    escape(printable(untrusted)).into_owned()
}

fn filter(reviews: &[Review]) -> String {
    let switches = [Severity::High, Severity::Medium, Severity::Low].map(|severity| {
        let count: usize = reviews.iter().map(|review| review.count(severity)).sum();
        let input = format!(r#"<input type="checkbox" id="show-{severity}" checked>"#);
        format!(r#"<label data-severity="{severity}">{input} {count} {severity}</label>"#)
    });
    format!(r#"<div role="group" aria-label="Severities to show">{}</div>"#, switches.concat())
}

fn contents(reviews: &[Review]) -> String {
    if reviews.len() < 2 {
        return String::new();
    }
    let items = reviews.iter().enumerate().map(|(number, review)| {
        let (source, verdict) = (text(&review.source), wording::verdict(review));
        format!(r##"<li><a href="#d{number}">{source}</a>: {verdict}</li>"##)
    });
    format!("<nav aria-label=\"Documents\"><ul>{}</ul></nav>\n", items.collect::<String>())
}

fn article((number, review): (usize, &Review)) -> String {
    let paragraph = |content: &str| format!("<p dir=\"auto\">{}</p>", text(content));
    let (source, ready) = (text(&review.source), review.ready);
    let verdict = wording::capitalised(&wording::verdict(review));
    let caveats: String = wording::caveats(review).iter().map(|it| paragraph(it)).collect();
    let mut page = format!(
        "<article id=\"d{number}\">\n<h1>{source}</h1>\n\
         <div class=\"verdict\" data-ready=\"{ready}\"><p><strong>{verdict}</strong></p>{caveats}</div>\n"
    );
    if !review.summary.is_empty() {
        page += &paragraph(&review.summary);
    }
    page += &document::annotated(review, number);
    for (section, lines) in crate::history(review) {
        let items: String = lines.iter().map(|line| format!("<li>{}</li>", text(line))).collect();
        page += &format!("<h2>{section}</h2><ul>{items}</ul>\n");
    }
    page + &format!("<footer>Reviewed {}.</footer>\n</article>\n", text(&wording::reviewer(review)))
}
