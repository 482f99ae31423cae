//! The addresses of our site's pages and tickets, in every form that people paste.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use url::Url;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Link {
    Page(PageLink),
    /// The ticket's key, in upper case.
    Ticket(String),
}

/// A page or a blog post. [`crate::Confluence::resolve`] finds the id of one named by title.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum PageLink {
    Id(String),
    Title { space_key: String, title: String },
}

/// Our Atlassian site. A link to any other is no link: its ids mean something else here.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Site(Url);

impl Site {
    /// Any path, such as `/wiki`, is ignored.
    pub fn new(url: Url) -> Self {
        Self(url)
    }

    pub(crate) fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// By id, so that it gives no title away. Serves blog posts too.
    pub fn page_url(&self, page_id: &str) -> String {
        format!("{}/wiki/pages/viewpage.action?pageId={page_id}", self.origin())
    }

    pub fn ticket_url(&self, key: &str) -> String {
        format!("{}/browse/{key}", self.origin())
    }

    pub fn link(&self, url: &str) -> Option<Link> {
        let url = Url::parse(url.trim()).ok()?;
        let is_ours = matches!(url.scheme(), "https" | "http")
            && (url.host(), url.port()) == (self.0.host(), self.0.port());
        if !is_ours {
            return None;
        }
        let segments: Vec<&str> = url.path_segments()?.filter(|part| !part.is_empty()).collect();
        match segments.as_slice() {
            ["wiki", path @ ..] => page(&url, path).map(Link::Page),
            path @ ["display" | "spaces" | "pages" | "x", ..] => page(&url, path).map(Link::Page),
            path => ticket(&url, path).map(Link::Ticket),
        }
    }

    /// Our links in a Slack message's text, in order.
    pub fn links_in(&self, slack_text: &str) -> impl Iterator<Item = Link> {
        // Only a token's target counts: its label may name another address.
        let tokens = slack_text.split('<').flat_map(|rest| match rest.split_once('>') {
            Some((token, after)) => [token.split('|').next().unwrap_or_default(), after],
            None => [rest, ""],
        });
        tokens
            .flat_map(str::split_whitespace)
            .filter_map(|word| self.link(&word.replace("&amp;", "&")))
    }
}

fn page(url: &Url, path: &[&str]) -> Option<PageLink> {
    let by_id = |id: &str| is_id(id).then(|| PageLink::Id(id.to_owned()));
    let by_title = |space_key: &str, title: &str| {
        let (space_key, title) = (decoded(space_key)?, decoded(&title.replace('+', " "))?);
        Some(PageLink::Title { space_key, title })
    };
    match *path {
        ["x", token] => tiny(token),
        ["spaces", _, "blog", year, month, day, id, ..]
            if [year, month, day].map(is_id) == [true; 3] =>
        {
            by_id(id)
        }
        ["spaces", _, "pages" | "blog", "edit-v2" | "edit", id, ..] => by_id(id),
        // A blog's archive for a year or a month is no post.
        ["spaces", _, "blog", year, ..]
            if year.len() == 4 && path[4..].iter().all(|part| is_id(part)) =>
        {
            None
        }
        ["spaces", _, "pages" | "blog" | "history", id, ..] if is_id(id) => by_id(id),
        ["display", space_key, title] | ["display", space_key, _, _, _, title] => {
            by_title(space_key, title)
        }
        _ => page_in_query(url),
    }
}

fn page_in_query(url: &Url) -> Option<PageLink> {
    let id = ["pageId", "draftId", "homepageId"].into_iter().find_map(|name| query(url, name));
    if let Some(id) = id {
        return is_id(&id).then_some(PageLink::Id(id));
    }
    if let Some(token) = query(url, "urlIdentifier") {
        return tiny(&token);
    }
    Some(PageLink::Title { space_key: query(url, "spaceKey")?, title: query(url, "title")? })
}

/// A tiny link is a little-endian id in base64, with `-` and `_` the other way round from
/// base64url and its trailing zeros left off.
fn tiny(token: &str) -> Option<PageLink> {
    let padded = format!("{:A<11}", token.replace('-', "/").replace('_', "+"));
    let id = u64::from_le_bytes(STANDARD_NO_PAD.decode(padded).ok()?.try_into().ok()?);
    (id != 0).then(|| PageLink::Id(id.to_string()))
}

fn ticket(url: &Url, path: &[&str]) -> Option<String> {
    let in_path = match path {
        ["browse" | "issues" | "jira" | "projects" | "servicedesk", .., key] => Some(*key),
        _ => None,
    };
    let selected = query(url, "selectedIssue");
    let key = in_path.into_iter().chain(selected.as_deref()).find(|key| is_issue_key(key));
    key.map(str::to_ascii_uppercase)
}

fn query(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

fn decoded(segment: &str) -> Option<String> {
    Some(percent_decode_str(segment).decode_utf8().ok()?.into_owned())
}

pub(crate) fn is_id(text: &str) -> bool {
    (1..=20).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn is_issue_key(text: &str) -> bool {
    text.split_once('-').is_some_and(|(project, number)| {
        project.starts_with(|first: char| first.is_ascii_alphabetic())
            && project.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && is_id(number)
    })
}

#[cfg(test)]
mod tests;
