//! Progress on standard error, and the transcript, from one wrapper around each model.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use async_trait::async_trait;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reqreview_render::printable;
use reqreview_review::{Answer, Call, Model, ModelError, Models, Purpose, Usage};
use serde_json::{Value, json};

use crate::local;

pub struct Transcript {
    folder: PathBuf,
    last_number: AtomicUsize,
}

impl Transcript {
    /// Numbering goes on from the calls that the folder already holds, so none is overwritten.
    pub fn open(folder: &Path) -> Result<Self> {
        let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
        let entries = entries.with_context(|| format!("cannot write to {}", folder.display()))?;
        let number =
            |entry: fs::DirEntry| entry.file_name().to_str()?.split_once('-')?.0.parse().ok();
        let last_number = entries.flatten().filter_map(number).max().unwrap_or(0);
        Ok(Self { folder: folder.to_owned(), last_number: AtomicUsize::new(last_number) })
    }

    fn next_path(&self, purpose: Purpose) -> PathBuf {
        let number = self.last_number.fetch_add(1, Ordering::Relaxed) + 1;
        self.folder.join(format!("{number:03}-{}.json", purpose.name()))
    }
}

pub struct Watch {
    model: Arc<dyn Model>,
    source: String,
    spinner: ProgressBar,
    transcript: Option<Arc<Transcript>>,
}

impl Watch {
    pub fn over(models: Models, source: &str, transcript: Option<Arc<Transcript>>) -> Models {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        let spinner = ProgressBar::new_spinner()
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        let watch = |model| -> Arc<dyn Model> {
            let (spinner, transcript) = (spinner.clone(), transcript.clone());
            Arc::new(Self { model, source: source.to_owned(), spinner, transcript })
        };
        Models { reviewer: watch(models.reviewer), grader: watch(models.grader) }
    }

    fn show(&self, purpose: Purpose) {
        let activity = match purpose {
            Purpose::Draft => "drafting",
            Purpose::Grade => "grading",
            Purpose::Revise => "revising",
        };
        let message = printable(&format!("{}: {activity} with {}", self.source, self.name()));
        if self.spinner.is_hidden() && self.spinner.message() != message {
            local::tell(&message);
        }
        self.spinner.set_message(message);
        self.spinner.enable_steady_tick(Duration::from_millis(120));
    }

    fn entry(&self, call: &Call, outcome: &Result<Answer, ModelError>, time: Duration) -> Value {
        json!({
            "source": self.source,
            "purpose": call.purpose.name(),
            "model": self.name(),
            "milliseconds": time.as_millis(),
            "usage": Usage::of(outcome),
            "system": call.system,
            "user": call.user,
            "schema": call.schema,
            "answer": outcome.as_ref().ok().map(|answer| &answer.text),
            "error": outcome.as_ref().err().map(ToString::to_string),
        })
    }
}

#[async_trait]
impl Model for Watch {
    fn name(&self) -> &str {
        self.model.name()
    }

    async fn answer(&self, call: &Call) -> Result<Answer, ModelError> {
        self.show(call.purpose);
        let path = self.transcript.as_ref().map(|transcript| transcript.next_path(call.purpose));
        let start = Instant::now();
        let outcome = self.model.answer(call).await;
        if let Some(path) = path {
            let entry = self.entry(call, &outcome, start.elapsed());
            if let Err(error) = fs::write(&path, format!("{entry:#}\n")) {
                let warning = format!("cannot write {}: {error}", path.display());
                self.spinner.suspend(|| local::warn(&warning));
            }
        }
        outcome
    }
}
