//! A server that cannot outlive the test that started it.

use std::ffi::OsStr;
use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tokio::net::TcpSocket;

/// Kills the server and its children when standard input closes. That happens however the test
/// process ends, which no destructor can promise.
const GUARD: &str =
    r#""$@" & read -r _; kill -9 $(cat /proc/$!/task/*/children 2>/dev/null) $!; wait"#;

pub struct Process(Child);

impl Process {
    /// The server gets no environment but `environment`, and writes its output to `log`.
    pub fn start(
        command: &[&OsStr],
        environment: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
        log: &File,
    ) -> Self {
        let guard = Command::new("/bin/sh")
            .args(["-c", GUARD, "guard"])
            .args(command)
            .env_clear()
            .envs(environment)
            .process_group(0) // Ctrl-C must not end the guard before it has done its work.
            .stdin(Stdio::piped())
            .stdout(log.try_clone().unwrap())
            .stderr(log.try_clone().unwrap())
            .spawn();
        Self(guard.unwrap())
    }

    /// The process ids of the server's own children.
    pub fn children(&self) -> Vec<u32> {
        children(self.0.id()).into_iter().flat_map(children).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes standard input first.
        self.0.wait().unwrap();
    }
}

fn children(id: u32) -> Vec<u32> {
    let threads = std::fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
    let lists: String = threads
        .filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    lists.split_whitespace().map(|id| id.parse().unwrap()).collect()
}

/// A loopback port that is held for a server which binds it by number.
///
/// The kernel gives a bound port to nobody who asks for any port. With `SO_REUSEADDR` on both
/// sides, and no `listen` on this one, the server can still bind it.
pub struct Port(TcpSocket);

impl Port {
    pub fn reserve() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_reuseaddr(true).unwrap();
        socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        Self(socket)
    }

    pub fn address(&self) -> SocketAddr {
        self.0.local_addr().unwrap()
    }

    pub fn wait_until_listening(&self) {
        let (address, start) = (self.address(), Instant::now());
        while TcpStream::connect(address).is_err() {
            assert!(start.elapsed() < Duration::from_secs(120), "nothing listens on {address}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
