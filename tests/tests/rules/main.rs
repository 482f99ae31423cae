//! `reqreview rules` and `reqreview eval`, through the built binary.

mod blind;
mod eval;
mod reference;

use reqreview_tests::harness::binary;
use tokio::process::Command;

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

/// Runs in a fresh folder that holds `files`, with no other environment than the one given.
async fn run(arguments: &[&str], files: &[(&str, &str)], environment: Vec<(&str, String)>) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    let mut command = Command::new(binary("reqreview"));
    command.args(arguments).current_dir(&folder).env_clear().envs(environment);
    let output = command.output().await.unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { code: output.status.code().unwrap(), stdout, stderr }
}
