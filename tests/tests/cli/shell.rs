//! An empty folder and an empty environment to run the command in.

use std::path::PathBuf;
use std::process::Stdio;

use reqreview_tests::harness::binary;
use serde_json::Value;
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

pub const VAGUE: &str = "# Refunds\n\nRefunds must be paid promptly.\n\nThe fee must be TBD.\n";
pub const CLEAN: &str = "The service must pay an approved refund within 5 business days.\n";

pub struct Shell {
    folder: TempDir,
    pub environment: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    /// With [`VAGUE`] as `spec.md`.
    pub fn new() -> Self {
        let shell = Self { folder: TempDir::new().unwrap(), environment: Vec::new() };
        shell.write("spec.md", VAGUE);
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// `arguments` are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(binary("reqreview"));
        command.args(arguments.split(' ')).current_dir(&self.folder).env_clear();
        command.env("AWS_EC2_METADATA_DISABLED", "true").envs(self.environment.clone());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub async fn run(&self, arguments: &str) -> Run {
        Run::of(self.command(arguments), "").await
    }

    pub async fn json(&self, arguments: &str) -> Run {
        self.run(&format!("review --format json {arguments}")).await
    }
}

impl Run {
    pub async fn of(mut command: Command, stdin: &str) -> Self {
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).await.unwrap();
        let output = child.wait_with_output().await.unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn reviews(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn review(&self) -> Value {
        let mut reviews = self.reviews();
        assert_eq!(reviews.len(), 1, "{self:?}");
        reviews.remove(0)
    }

    /// One field of each review.
    pub fn each(&self, field: &str) -> Vec<Value> {
        self.reviews().iter().map(|review| review[field].clone()).collect()
    }
}

pub fn findings(review: &Value) -> &[Value] {
    review["findings"].as_array().unwrap()
}

pub fn finding_on<'a>(review: &'a Value, span: &str) -> &'a Value {
    let found = findings(review).iter().find(|finding| finding["span"] == span);
    found.unwrap_or_else(|| panic!("nothing on {span} in {review}"))
}

pub fn id_on(review: &Value, span: &str) -> String {
    finding_on(review, span)["id"].as_str().unwrap().to_owned()
}
