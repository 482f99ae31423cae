//! Which document a Slack message offers: a file, its own text, or a link.

use reqreview_connectors::slack::{File, Message};
use reqreview_connectors::{Error, Link, Site, Slack};
use reqreview_document::{Document, Format, read_slack};
use reqreview_review::rules::states_requirement;
use serde_json::Value;

use super::chat::asks_about_link;
use crate::run::Run;
use crate::source;

/// Slack allows a message ten.
const FILES: usize = 10;
const FOREIGN_LINKS: usize = 3;
const CAPTION_WORDS: usize = 12;
const LINK_NOT_REVIEWED: &str = "The linked page or ticket was not reviewed. To have it reviewed, \
                                 send the link alone.";

pub enum Choice {
    File { name: String, document: Document },
    Text(Document),
    Link(Link),
}

/// `passed_over` gains a sentence for each thing that was offered and is not reviewed.
pub async fn choose(
    run: &Run<'_>,
    slack: &Slack,
    message: &Message,
    passed_over: &mut Vec<String>,
) -> Result<Option<Choice>, Error> {
    let files = message.files();
    for (index, file) in files.iter().enumerate().take(FILES) {
        match open(run, slack, file).await? {
            Ok(choice) => {
                let others =
                    files[index + 1..].iter().map(File::name).collect::<Vec<_>>().join(", ");
                if !others.is_empty() {
                    passed_over
                        .push(format!("One file is reviewed at a time. Not read: {others}."));
                }
                return Ok(Some(choice));
            }
            Err(why) => passed_over.push(why),
        }
    }
    let site = run.services.connectors.site();
    let mut own_words = message.json.clone();
    site.inspect(|site| drop_labels(&mut own_words, site));
    match (read_slack(&message.json), read_slack(&own_words)) {
        (Ok(_), Ok(own_words)) if site.is_some_and(|site| asks_about_link(&own_words, site)) => {
            let note = "The link is reviewed, and not the words around it.";
            passed_over.extend(states_requirement(&own_words).then(|| note.into()));
        }
        (Ok(document), Ok(own_words)) if states_requirement(&own_words) => {
            if site.is_some_and(|site| site.links_in(message.text()).next().is_some()) {
                passed_over.push(LINK_NOT_REVIEWED.into());
            }
            return Ok(Some(Choice::Text(document)));
        }
        (Err(why), _) => passed_over.push(format!("Could not read the message: {why}.")),
        _ => {}
    }

    let mut links = site.into_iter().flat_map(|site| site.links_in(message.text()));
    if let Some(link) = links.next() {
        if links.any(|other| other != link) {
            passed_over.push("One link is reviewed at a time: this is the first.".into());
        }
        return Ok(Some(Choice::Link(link)));
    }
    let reach = if site.is_some() {
        "only pages and tickets of our own Atlassian site are read"
    } else {
        "links are read only when Confluence and Jira are set up"
    };
    let unopened = |host| format!("Could not open the link to {host}: {reach}.");
    passed_over.extend(linked_hosts(message.text()).take(FOREIGN_LINKS).map(unopened));
    Ok(None)
}

/// A few words that state no requirement. "No findings" in them would read as a document's pass.
pub fn is_caption(document: &Document) -> bool {
    let prose = document.clauses.iter().filter(|clause| clause.kind.is_prose());
    let mut words = prose.flat_map(|clause| clause.text.split_whitespace());
    words.nth(CAPTION_WORDS).is_none() && !states_requirement(document)
}

/// The inner error is for the person who shared the file. The outer one passes.
async fn open(run: &Run<'_>, slack: &Slack, file: &File) -> Result<Result<Choice, String>, Error> {
    let refused = |file: &File, failure: Error| {
        if failure.is_passing() {
            return Err(failure);
        }
        run.note_failure(&failure);
        Ok(Err(format!("Could not open {}. {failure}", file.name())))
    };
    let file = match slack.describe(file).await {
        Ok(file) => file,
        Err(failure) => return refused(file, failure),
    };
    let name = file.name();
    let unread = |why: &dyn std::fmt::Display| Ok(Err(format!("Could not read {name}: {why}.")));
    let format = match Format::of_file(&name) {
        Ok(format) => format,
        Err(why) => return unread(&why),
    };
    let download = match slack.download(&file, format.max_bytes()).await {
        Ok(download) => download,
        Err(failure) => return refused(&file, failure),
    };
    match source::read(run, download.bytes, format).await {
        Ok(document) if document.has_prose() => Ok(Ok(Choice::File { name, document })),
        Ok(_) => unread(&"it has no text to review"),
        Err(why) => unread(&why),
    }
}

/// Removes the labels of links to our site. A label is the page's title, and one such as "Refunds
/// must be fast" does not make the message a requirement.
fn drop_labels(json: &mut Value, site: &Site) {
    match json {
        Value::String(text) => {
            let unlabelled = |piece: &str| match piece.split_once('>') {
                Some((token, rest)) if site.links_in(&format!("<{token}>")).next().is_some() => {
                    format!("{}>{rest}", token.split('|').next().unwrap_or_default())
                }
                _ => piece.to_owned(),
            };
            *text = text.split('<').map(unlabelled).collect::<Vec<_>>().join("<");
        }
        Value::Object(fields) => {
            if fields.get("url").and_then(Value::as_str).is_some_and(|url| site.link(url).is_some())
            {
                fields.remove("text");
            }
            fields.values_mut().for_each(|value| drop_labels(value, site));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| drop_labels(item, site)),
        _ => {}
    }
}

/// Slack writes each link as `<https://host/path|label>`.
fn linked_hosts(text: &str) -> impl Iterator<Item = &str> {
    text.split("<http")
        .skip(1)
        .filter_map(|link| link.split_once("://")?.1.split(['/', '|', '>', '?']).next())
}
