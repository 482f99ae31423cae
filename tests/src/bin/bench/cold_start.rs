//! Ingress from process start to its first 202, beside a minimal Python handler.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use reqreview_tests::fakes::aws::FakeAws;
use reqreview_tests::fakes::server::Network;
use reqreview_tests::harness::{binary, repository};
use tokio::process::Command;

use crate::instance::Instance;
use crate::report::{self, AGAINST_TARGETS, median, memory, time};
use crate::stack::{deploy, page_press};
use crate::{installed, tls};

const RUNS: usize = 15;
const PEER: &str = "Python and boto3, this run";

struct Start {
    cold: Duration,
    warm: Duration,
    memory: f64,
}

pub async fn run() -> Result<()> {
    report::table(&format!("Ingress, medians of {RUNS} starts"), AGAINST_TARGETS);
    let network = Network::default();
    let aws = FakeAws::start(&network).await;
    let roots = installed("roots.pem").display().to_string();
    for (scheme, endpoint) in [("HTTP", aws.url()), ("TLS", tls::in_front_of(&aws.url()).await?)] {
        let mut environment = deploy(&aws, &endpoint);
        environment.extend([("SSL_CERT_FILE", roots.clone()), ("AWS_CA_BUNDLE", roots.clone())]);
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            let mut python = Command::new(installed("bin/python"));
            python.arg(repository().join("tests/peers/ingress.py"));
            theirs.push(start(python, &environment, &network).await?);
            ours.push(start(Command::new(binary("ingress")), &environment, &network).await?);
        }
        let (ours, theirs) = (medians(&ours), medians(&theirs));
        let measure = |what: &str| format!("{what}, AWS over {scheme}");
        report::faster(&measure("Start to first 202"), ours.cold, (PEER, theirs.cold), 20.0);
        let (held, peer) = (memory(ours.memory), format!("{PEER}: {}", memory(theirs.memory)));
        report::judged(&measure("Memory"), &held, &peer, "at most 20 MiB", ours.memory <= 20.0);
        let peer = format!("{PEER}: {}", time(theirs.warm));
        report::noted(&measure("Second 202"), &time(ours.warm), &peer);
    }
    Ok(())
}

async fn start(command: Command, environment: &[(&str, String)], aws: &Network) -> Result<Start> {
    aws.take_calls();
    let mut instance = Instance::start(command, environment).await?;
    let first = instance.invoke(page_press("1")).await?;
    let (cold, warmed) = (instance.started.elapsed(), Instant::now());
    let second = instance.invoke(page_press("2")).await?;
    let warm = warmed.elapsed();
    ensure!(first["statusCode"] == 202 && second["statusCode"] == 202, "it answered {first}");
    ensure!(aws.calls().len() == 3, "expected one GetSecretValue and two SendMessage calls");
    Ok(Start { cold, warm, memory: instance.peak_memory()? })
}

fn medians(starts: &[Start]) -> Start {
    Start {
        cold: median(starts.iter().map(|start| start.cold)),
        warm: median(starts.iter().map(|start| start.warm)),
        memory: median(starts.iter().map(|start| start.memory)),
    }
}
