//! Whole runs of `reqreview review` with the rules alone.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use reqreview_tests::harness::binary;
use tempfile::TempDir;
use tokio::process::Command;

use crate::documents::{MB, prose, requirements};
use crate::report::{self, AGAINST_TARGETS, median, time};
use crate::{formats, installed};

pub async fn rules() -> Result<()> {
    report::table("Rules, whole process", AGAINST_TARGETS);
    let folder = TempDir::new()?;
    let large = write(&folder, "large.md", formats::text(&prose(MB)))?;
    let small = write(&folder, "small.md", formats::text(&prose(MB / 10)))?;
    let (ours, tenth) = (review(&large, "text").await?, review(&small, "text").await?);

    let mut write_good = Command::new(installed("node_modules/.bin/write-good"));
    // Its terse output, which is the quicker. It exits with 255 when it has suggestions.
    let theirs = measure(write_good.arg("--parse").arg(&large), 255).await?;
    report::faster("1 MB of real prose", ours, ("write-good, this run", theirs), 10.0);

    let growth = ours.div_duration_f64(tenth);
    let measured = format!("{growth:.1}× ({} to {})", time(tenth), time(ours));
    report::judged("Time for 10× the text", &measured, "", "at most 12×", growth <= 12.0);
    Ok(())
}

pub async fn formats() -> Result<()> {
    const SIZES: [&str; 3] = ["Six sentences", "100 KB", "1 MB"];
    let texts = [requirements(6), prose(MB / 10), prose(MB)];
    let folder = TempDir::new()?;

    report::table("Each reader, whole process, to JSON", &[&["Input"], &SIZES[..]].concat());
    for (name, extension, writer) in formats::ALL {
        let mut times = Vec::new();
        for text in &texts {
            let file = write(&folder, &format!("spec.{extension}"), writer(text))?;
            times.push(time(review(&file, "json").await?));
        }
        report::row(&[name, &times.join(" | ")]);
    }

    report::table("Each output, whole process, from Markdown", &[&["Output"], &SIZES[..]].concat());
    for format in ["text", "markdown", "json", "html", "sarif"] {
        let mut times = Vec::new();
        for text in &texts {
            times.push(time(
                review(&write(&folder, "spec.md", formats::text(text))?, format).await?,
            ));
        }
        report::row(&[format, &times.join(" | ")]);
    }
    Ok(())
}

fn write(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
    let path = folder.path().join(name);
    std::fs::write(&path, content)?;
    Ok(path)
}

async fn review(file: &Path, format: &str) -> Result<Duration> {
    let mut command = Command::new(binary("reqreview"));
    command.env_clear().current_dir(file.with_file_name(""));
    measure(command.arg("review").arg(file).args(["--format", format]), 0).await
}

/// The median of nine runs, or of as many as start within three seconds.
async fn measure(command: &mut Command, exit_code: i32) -> Result<Duration> {
    let (first_started, mut times) = (Instant::now(), Vec::new());
    while times.len() < 9 && first_started.elapsed() < Duration::from_secs(3) {
        let started = Instant::now();
        let status = command.stdout(Stdio::null()).status().await?;
        times.push(started.elapsed());
        ensure!(status.code() == Some(exit_code), "{:?} ended with {status}", command.as_std());
    }
    Ok(median(times))
}
