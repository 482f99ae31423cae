//! Where the checkout, the built binaries and the test tools are.

use std::path::{Path, PathBuf};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tests/ is in the checkout")
}

/// `ingress`, `worker` or `reqreview`: from `REQREVIEW_BINARIES`, else from the profile that this
/// program was built in.
pub fn binary(name: &str) -> PathBuf {
    let folder = std::env::var_os("REQREVIEW_BINARIES").map(PathBuf::from).unwrap_or_else(|| {
        let this = std::env::current_exe().unwrap();
        let mut folders = this.ancestors().skip(1);
        folders
            .find(|folder| !folder.ends_with("deps") && !folder.ends_with("examples"))
            .unwrap()
            .into()
    });
    existing(folder.join(name))
}

/// `python`, `sam` or another program of the virtual environment that tests/run installs.
pub fn tool(name: &str) -> PathBuf {
    existing(tools().join("bin").join(name))
}

/// The Lambda emulator ships inside the SAM CLI.
pub(super) fn emulator() -> PathBuf {
    let architecture = if cfg!(target_arch = "aarch64") { "arm64" } else { "x86_64" };
    let python = existing(tools().join("lib")).read_dir().unwrap().next().unwrap().unwrap().path();
    existing(python.join(format!("site-packages/samcli/local/rapid/aws-lambda-rie-{architecture}")))
}

fn tools() -> PathBuf {
    std::env::var_os("REQREVIEW_TOOLS").map_or_else(|| repository().join(".tools"), PathBuf::from)
}

fn existing(path: PathBuf) -> PathBuf {
    assert!(path.exists(), "{} is missing: tests/run builds and installs it", path.display());
    path
}
