//! Downloading what people share, and attaching a file of our own.

use reqwest::header::{CONTENT_TYPE, LOCATION};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::Slack;
use super::refusals::missing_scope;
use crate::transport::{Repeat, Reply, size};
use crate::{Error, limits};

/// A shared file, snippet or canvas.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct File {
    pub id: String,
    name: Option<String>,
    title: Option<String>,
    filetype: Option<String>,
    mode: Option<String>,
    size: Option<usize>,
    file_access: Option<String>,
    url_private: Option<String>,
    url_private_download: Option<String>,
}

impl File {
    /// A name whose extension tells the format of what [`Slack::download`] gives: snippets and
    /// canvases often have none of their own. A stub has no name until [`Slack::describe`].
    pub fn name(&self) -> String {
        let name = self.name.as_deref().or(self.title.as_deref()).unwrap_or("file");
        let extension = match self.filetype.as_deref() {
            _ if self.is_canvas() => ".md",
            Some("markdown") => ".md",
            Some("text") => ".txt",
            Some("html") => ".html",
            Some("docx") => ".docx",
            Some("pdf") => ".pdf",
            _ => "",
        };
        let has_extension = name.rsplit_once('.').is_some_and(|(_, end)| {
            end.len() <= "markdown".len() && end.chars().all(|letter| letter.is_ascii_alphabetic())
        });
        if has_extension && !self.is_canvas() {
            name.to_owned()
        } else {
            format!("{name}{extension}")
        }
    }

    fn is_canvas(&self) -> bool {
        matches!(self.filetype.as_deref(), Some("quip" | "canvas"))
    }

    fn url(&self) -> Option<Url> {
        let urls = [&self.url_private_download, &self.url_private];
        urls.into_iter().flatten().find_map(|url| Url::parse(url).ok())
    }

    /// Slack answers 200 with its sign-in page when the token may not read files.
    fn is_sign_in_page(&self, reply: &Reply) -> bool {
        let name = self.name().to_ascii_lowercase();
        let could_be_the_file = name.ends_with(".html") || name.ends_with(".htm");
        reply.header(CONTENT_TYPE).is_some_and(|kind| kind.starts_with("text/html"))
            && self.size != Some(reply.body.len())
            && (!could_be_the_file || reply.mentions("slack"))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Download {
    /// See [`File::name`].
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Deserialize)]
struct Info {
    file: File,
}

#[derive(Deserialize)]
struct Canvas {
    content: String,
}

#[derive(Deserialize)]
struct UploadSlot {
    upload_url: String,
    file_id: String,
}

impl Slack {
    /// The file in full. Only a stub, as Slack Connect sends, costs a call.
    pub async fn describe(&self, file: &File) -> Result<File, Error> {
        let is_stub = file.file_access.as_deref() == Some("check_file_info")
            || (file.url().is_none() && file.name.is_none());
        if !is_stub {
            return Ok(file.clone());
        }
        Ok(self.ask::<Info>("files.info", &[("file", &file.id)]).await?.file)
    }

    pub async fn download(&self, file: &File, max_bytes: usize) -> Result<Download, Error> {
        let file = self.describe(file).await?;
        if file.size.is_some_and(|bytes| bytes > max_bytes) {
            let limit = size(max_bytes);
            return Err(Error::TooLarge(format!("The file is larger than the limit of {limit}.")));
        }
        if file.is_canvas() {
            let canvas: Canvas =
                self.ask("canvases.getContent", &[("canvas_id", &file.id)]).await?;
            return Ok(Download { name: file.name(), bytes: canvas.content.into_bytes() });
        }
        let is_external = file.mode.as_deref() == Some("external");
        let Some(url) = file.url().filter(|url| !is_external && is_slack(url, &self.bot.api))
        else {
            return Err(Error::NeedsAction(
                "The file is not stored in Slack. Whoever shared it must upload a copy.".into(),
            ));
        };
        let reply = self.follow(url, max_bytes).await?;
        match reply.status.as_u16() {
            200 if !file.is_sign_in_page(&reply) => {
                Ok(Download { name: file.name(), bytes: reply.body })
            }
            200 | 401 | 403 => Err(missing_scope(Some("files:read"))),
            status => Err(Error::NotFound(format!("Slack did not give the file (HTTP {status})."))),
        }
    }

    /// Attaches a file to a thread. Needs the scope `files:write`.
    pub async fn upload(
        &self,
        channel: &str,
        root_ts: &str,
        name: &str,
        bytes: Vec<u8>,
    ) -> Result<(), Error> {
        let form = [("filename", name), ("length", &bytes.len().to_string())];
        let slot: UploadSlot = self.ask("files.getUploadURLExternal", &form).await?;
        let failed = || Error::NeedsAction("Slack did not take the attachment.".into());
        let url = Url::parse(&slot.upload_url).ok().filter(|url| is_slack(url, &self.bot.api));
        let request = self.transport.client.post(url.ok_or_else(failed)?).body(bytes);
        let stored = |reply: Reply| reply.status.is_success().then_some(()).ok_or_else(failed);
        self.transport.send(request, Repeat::Harmless, limits::RESPONSE_BYTES, stored).await?;
        let files = json!([{ "id": slot.file_id, "title": name }]).to_string();
        let form = [("files", files.as_str()), ("channel_id", channel), ("thread_ts", root_ts)];
        let share = self.method("files.completeUploadExternal").form(&form);
        self.send(share, Repeat::Duplicates).await.map(drop)
    }

    /// Slack's hosts need the token again after a redirect. No other host gets it.
    async fn follow(&self, mut url: Url, max_bytes: usize) -> Result<Reply, Error> {
        let api = &self.bot.api;
        for _ in 0..=limits::REDIRECTS {
            let mut request = self.transport.client.get(url.clone());
            if is_slack(&url, api) {
                request = request.bearer_auth(self.bot.token.expose_secret());
            }
            let reply = self.transport.send(request, Repeat::Harmless, max_bytes, Ok).await?;
            let target = reply.header(LOCATION).filter(|_| reply.status.is_redirection());
            let Some(target) = target else { return Ok(reply) };
            let is_beside_api =
                |next: &Url| (next.scheme(), next.host()) == (api.scheme(), api.host());
            match url.join(target) {
                Ok(next) if next.scheme() == "https" || is_beside_api(&next) => url = next,
                _ => break,
            }
        }
        Err(Error::NotFound("Slack redirected the download to where we cannot follow.".into()))
    }
}

fn is_slack(url: &Url, api: &Url) -> bool {
    let is_under = |domain: &str| {
        let subdomain = url.domain().and_then(|host| host.strip_suffix(domain));
        subdomain.is_some_and(|name| name.is_empty() || name.ends_with('.'))
    };
    url.origin() == api.origin()
        || (url.scheme() == "https" && (is_under("slack.com") || is_under("slack-gov.com")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_slack_and_the_configured_api_are_trusted_with_the_token() {
        let api = Url::parse("http://127.0.0.1:9/api").unwrap();
        let trusts = |url| is_slack(&Url::parse(url).unwrap(), &api);
        for url in ["https://files.slack.com/a", "https://slack.com/a", "http://127.0.0.1:9/a"] {
            assert!(trusts(url), "{url}");
        }
        for url in [
            "http://files.slack.com/a",
            "https://notslack.com/a",
            "https://slack.com.example/a",
            "https://slack.com@example.com/a",
            "http://127.0.0.1:10/a",
        ] {
            assert!(!trusts(url), "{url}");
        }
    }

    #[test]
    fn a_name_gains_the_extension_that_it_lacks() {
        for (name, filetype, expected) in [
            ("Untitled", "text", "Untitled.txt"),
            ("Refunds v1.2", "markdown", "Refunds v1.2.md"),
            ("spec.md", "text", "spec.md"),
            ("Plan.final", "quip", "Plan.final.md"),
            ("shot.png", "png", "shot.png"),
        ] {
            let file = File::deserialize(json!({ "id": "F1", "name": name, "filetype": filetype }));
            assert_eq!(file.unwrap().name(), expected);
        }
    }
}
