//! Markdown tables, printed a row at a time.

use std::time::Duration;

pub const AGAINST_TARGETS: &[&str] = &["Measure", "reqreview", "Peer", "Target", "Result"];

pub fn table(title: &str, columns: &[&str]) {
    println!("\n## {title}\n");
    row(columns);
    println!("|{}", "---|".repeat(columns.len()));
}

pub fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

/// A row of [`AGAINST_TARGETS`].
pub fn judged(measure: &str, ours: &str, peer: &str, target: &str, is_met: bool) {
    row(&[measure, ours, peer, target, result(is_met)]);
}

pub fn result(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**MISSED**" }
}

/// A row of [`AGAINST_TARGETS`] that has no target.
pub fn noted(measure: &str, ours: &str, peer: &str) {
    row(&[measure, ours, peer, "", ""]);
}

/// A row of [`AGAINST_TARGETS`] for a time that should be `target` times less than the peer's.
pub fn faster(measure: &str, ours: Duration, (peer, theirs): (&str, Duration), target: f64) {
    let ratio = theirs.div_duration_f64(ours);
    judged(
        measure,
        &format!("{} ({ratio:.2}× faster)", time(ours)),
        &format!("{peer}: {}", time(theirs)),
        &format!("{target}× faster"),
        ratio >= target,
    );
}

pub fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ 10.0.. => format!("{seconds:.1} s"),
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 0.1.. => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{:.1} ms", seconds * 1e3),
    }
}

pub fn memory(mebibytes: f64) -> String {
    format!("{mebibytes:.1} MiB")
}

pub fn median<T: PartialOrd>(values: impl IntoIterator<Item = T>) -> T {
    let mut values: Vec<T> = values.into_iter().collect();
    values.sort_by(|a, b| a.partial_cmp(b).expect("measurements are ordered"));
    values.swap_remove(values.len() / 2)
}
