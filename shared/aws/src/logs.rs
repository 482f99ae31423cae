//! JSON log lines that hold no secret and no document text.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub fn start() {
    // Fixed, and deaf to RUST_LOG: the SDK, the runtime and the parsers log payloads when verbose.
    let ours = Targets::new()
        .with_targets(["reqreview", "ingress", "worker"].map(|target| (target, Level::INFO)))
        .with_target("lambda_runtime", Level::ERROR);
    let lines = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_span_list(false)
        .with_target(false);
    tracing_subscriber::registry().with(lines).with(ours).init();

    // A panic's message can quote the text that was being read.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(location = panic.location().map(ToString::to_string), "panic");
    }));
}
