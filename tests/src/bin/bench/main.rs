//! Drives the built binaries from outside and prints Markdown tables. Run it as `tests/bench`.

mod cold_start;
mod command_line;
mod documents;
mod formats;
mod instance;
mod jobs;
mod memory;
mod model;
mod report;
mod stack;
mod tls;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use futures::FutureExt;
use reqreview_tests::harness::binary;

#[tokio::main]
async fn main() -> Result<()> {
    let sections = [
        ("model", model::run().boxed_local()),
        ("start", cold_start::run().boxed_local()),
        ("memory", memory::run().boxed_local()),
        ("rules", command_line::rules().boxed_local()),
        ("formats", command_line::formats().boxed_local()),
        ("jobs", jobs::run().boxed_local()),
        ("comments", jobs::comments().boxed_local()),
    ];
    let names: Vec<&str> = sections.iter().map(|(name, _)| *name).collect();
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    for name in &chosen {
        ensure!(names.contains(&name.as_str()), "no section {name}: choose {}", names.join(", "));
    }

    let started = Instant::now();
    let folder = binary("worker").with_file_name("");
    println!("Binaries in {}, on {}.", folder.display(), hardware()?);
    let mut failed = Vec::new();
    for (name, section) in sections {
        let is_chosen = chosen.is_empty() || chosen.iter().any(|chosen| chosen == name);
        if is_chosen && let Err(error) = section.await {
            println!("\n**This section stopped:** {error:#}");
            failed.push(name);
        }
    }
    println!("\nThe run took {}.", report::time(started.elapsed()));
    ensure!(failed.is_empty(), "these sections stopped early: {}", failed.join(", "));
    Ok(())
}

fn hardware() -> Result<String> {
    let processors = std::fs::read_to_string("/proc/cpuinfo")?;
    let name =
        processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let name = name.map_or(std::env::consts::ARCH, |(_, name)| name);
    let load = std::fs::read_to_string("/proc/loadavg")?;
    let load = load.split(' ').next().unwrap_or_default();
    Ok(format!("{} cores of {name} at load {load}", std::thread::available_parallelism()?))
}

/// Something that `tests/bench` installed.
fn installed(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("REQREVIEW_PEERS").expect("run tests/bench")).join(path)
}
