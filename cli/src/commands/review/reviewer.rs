//! One input to one review, whatever goes wrong.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use reqreview_document::Document;
use reqreview_models::{Providers, RULES};
use reqreview_pipeline::{UrlRequest, review_url};
use reqreview_review::{Command, Models, Record, Request, Review, Standards, Status};
use reqreview_settings::{Setting, Settings};
use tokio::time::Instant;

use super::Args;
use super::input::{self, Input};
use super::previous::Previous;
use super::watch::{Transcript, Watch};
use crate::local;

/// Long enough for a long document on a local model.
const TIME_FOR_A_DOCUMENT: Duration = Duration::from_secs(60 * 60);

pub struct Reviewer<'a> {
    args: &'a Args,
    settings: Settings,
    standards: Standards,
    model: String,
    /// `None` for the rules, or else why the model cannot be used.
    providers: Result<Option<Providers>, String>,
    previous: Option<Previous>,
    transcript: Option<Arc<Transcript>>,
    pub has_failed_to_post: Cell<bool>,
}

impl<'a> Reviewer<'a> {
    pub async fn new(args: &'a Args, inputs: usize) -> Result<Self> {
        let settings = local::settings();
        let model = args.model.as_deref().or(settings.get(Setting::REVIEW_MODEL)).unwrap_or(RULES);
        let grader = args.grader.as_deref().or(settings.get(Setting::GRADER_MODEL));
        let providers =
            Providers::named(model, grader, &settings).await.map_err(|it| it.to_string());
        if matches!(providers, Ok(None)) && (args.grader.is_some() || args.transcript.is_some()) {
            local::warn("--grader and --transcript do nothing without --model");
        }
        Ok(Self {
            args,
            standards: local::standards(args.config.as_deref())?,
            model: model.to_owned(),
            providers,
            previous: args.previous.as_deref().map(|it| Previous::load(it, inputs)).transpose()?,
            transcript: args.transcript.as_deref().map(Transcript::open).transpose()?.map(Arc::new),
            settings,
            has_failed_to_post: Cell::new(false),
        })
    }

    pub async fn review(&self, input: &Input) -> Review {
        let source = input.source();
        self.attempt(input, &source).await.unwrap_or_else(|error| Review {
            version: Review::VERSION,
            source,
            status: Status::NotReviewable,
            missing: Some(format!("{error:#}")),
            model: self.model.clone(),
            ..Review::default()
        })
    }

    async fn attempt(&self, input: &Input, source: &str) -> Result<Review> {
        let document = match input {
            Input::File(path) => input::read_file(path)?,
            Input::Stdin { name } => input::read_stdin(name.as_deref())?,
            Input::Url(url) => return self.of_url(url).await,
            Input::Barren { cause, .. } => return Err(anyhow!("{cause}")),
        };
        Ok(self.of_document(&document, source).await)
    }

    async fn of_document(&self, document: &Document, source: &str) -> Review {
        let mut commands = Vec::new();
        for directive in &document.directives {
            match Command::parse(directive, "the document", directive) {
                Some(command) => commands.push(command),
                None => local::warn(&format!(
                    "{source}: ignored <!-- reqreview: {directive} -->; write dismiss ID REASON"
                )),
            }
        }
        let models = self.models(source);
        let request = Request {
            models: models.as_ref(),
            previous: self.previous(source),
            afresh: self.args.force,
            commands: &commands,
            ..Request::new(source, document, &self.standards)
        };
        let reviewed = match &self.providers {
            Ok(_) => reqreview_review::review(request).await.map_err(|error| error.to_string()),
            Err(reason) => Err(reason.clone()),
        };
        reviewed.unwrap_or_else(|reason| reqreview_review::fall_back(request, reason))
    }

    async fn of_url(&self, url: &str) -> Result<Review> {
        // The rules' findings must not reach a page as if no model had been asked for.
        self.providers.as_ref().map_err(|reason| anyhow!("{reason}"))?;
        let reviewed = review_url(UrlRequest {
            url,
            settings: &self.settings,
            standards: &self.standards,
            models: self.models(url).as_ref(),
            previous: self.previous(url),
            post: self.args.post,
            force: self.args.force,
        })
        .await?;
        reviewed.posted.iter().for_each(|place| local::tell(&format!("Posted on {place}")));
        for refusal in &reviewed.refusals {
            local::tell(&format!("error: {url}: the review was not posted. {refusal}"));
            self.has_failed_to_post.set(true);
        }
        Ok(reviewed.review)
    }

    fn previous(&self, source: &str) -> Option<&Record> {
        self.previous.as_ref()?.of(source)
    }

    /// They show their progress until they are dropped.
    fn models(&self, source: &str) -> Option<Models> {
        let providers = self.providers.as_ref().ok()?.as_ref()?;
        let models = providers.until(Instant::now() + TIME_FOR_A_DOCUMENT);
        Some(Watch::over(models, source, self.transcript.clone()))
    }
}
