//! A built binary under the Lambda emulator.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Mutex;

use serde_json::Value;
use tempfile::NamedTempFile;

use super::moto::client;
use super::process::{Port, Process};

/// Like Lambda, it starts an instance when a call finds none idle. Further calls wait their turn.
pub struct Function {
    binary: PathBuf,
    environment: Mutex<BTreeMap<String, String>>,
    instances: [Instance; Self::CONCURRENCY],
    log: NamedTempFile<File>,
}

#[derive(Default)]
struct Instance {
    /// The emulator takes one call at a time.
    turn: tokio::sync::Mutex<()>,
    running: Mutex<Option<Emulator>>,
}

struct Emulator {
    process: Process,
    calls: Port,
    /// Held throughout, as the emulator may bind it after it has begun to take calls.
    _runtime_api: Port,
}

impl Function {
    pub const CONCURRENCY: usize = 4;

    pub fn new(binary: PathBuf, environment: BTreeMap<String, String>) -> Self {
        let log = tempfile::Builder::new().append(true).tempfile().unwrap();
        Self { binary, environment: Mutex::new(environment), instances: Default::default(), log }
    }

    /// The function's answer. `None` when it failed, timed out or was killed.
    pub async fn invoke(&self, event: &Value) -> Option<Value> {
        let idle = self.instances.iter().find_map(|it| Some((it, it.turn.try_lock().ok()?)));
        let (instance, _turn) = match idle {
            Some(idle) => idle,
            None => {
                let busy = &self.instances[fastrand::usize(..Self::CONCURRENCY)];
                (busy, busy.turn.lock().await)
            }
        };
        let address =
            instance.running.lock().unwrap().get_or_insert_with(|| self.start()).calls.address();
        let url = format!("http://{address}/2015-03-31/functions/function/invocations");
        let answer: Value = client().post(url).json(event).send().await.ok()?.json().await.ok()?;
        answer.get("errorType").is_none().then_some(answer)
    }

    /// Sends SIGKILL to every instance. The next call starts a fresh one.
    pub fn kill(&self) {
        for instance in &self.instances {
            instance.running.lock().unwrap().take();
        }
    }

    /// Changes an environment variable, which replaces the instances, as a deploy does.
    pub fn set(&self, name: &str, value: &str) {
        self.environment.lock().unwrap().insert(name.to_owned(), value.to_owned());
        self.kill();
    }

    /// All that any instance has printed, the emulator's own lines included.
    pub fn logs(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.log.path()).unwrap()).into_owned()
    }

    /// The JSON lines of [`Self::logs`].
    pub fn log_lines(&self) -> Vec<Value> {
        self.logs().lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    /// The most memory that a running instance has held, in KiB.
    pub fn peak_memory(&self) -> Option<u64> {
        let ids = self.instances.iter().filter_map(|instance| {
            instance.running.lock().unwrap().as_ref().map(|it| it.process.children())
        });
        let peaks = ids.flatten().filter_map(|id| {
            let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
            status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
        });
        peaks.max()
    }

    fn start(&self) -> Emulator {
        let emulator = super::paths::emulator();
        let (calls, runtime_api) = (Port::reserve(), Port::reserve());
        let addresses = [&calls, &runtime_api].map(|port| port.address().to_string());
        let command = [
            emulator.as_os_str(),
            "--runtime-interface-emulator-address".as_ref(),
            addresses[0].as_ref(),
            "--runtime-api-address".as_ref(),
            addresses[1].as_ref(),
            self.binary.as_ref(),
        ];
        let environment = self.environment.lock().unwrap();
        let process = Process::start(&command, environment.iter(), self.log.as_file());
        calls.wait_until_listening();
        Emulator { process, calls, _runtime_api: runtime_api }
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let logs = self.logs();
            let ours: Vec<&str> = logs.lines().filter(|line| !line.contains("(rapid)")).collect();
            let last = ours[ours.len().saturating_sub(30)..].join("\n");
            eprintln!("--- {}\n{last}", self.binary.display());
        }
    }
}
