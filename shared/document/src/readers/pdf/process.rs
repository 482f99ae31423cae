//! Reads a PDF in a process of its own. The PDF library has no limits, and a few kilobytes can
//! make it take all memory or overflow its stack, neither of which a thread survives.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;
use std::{env, process};

use crate::{Document, Format, ReadError};

const CHILD_ARGUMENT: &str = "--read-pdf-for-parent";

static PROGRAM: OnceLock<io::Result<PathBuf>> = OnceLock::new();

/// Has this program run itself again for each PDF, under a memory limit. Call it first in `main`:
/// in that second process it reads the PDF and exits.
///
/// Without it, a PDF is read in the calling process and can exhaust its memory.
pub fn isolate_pdf_reading() {
    if env::args_os().nth(1).is_some_and(|argument| argument == CHILD_ARGUMENT) {
        process::exit(answer_parent().is_err().into());
    }
    PROGRAM.get_or_init(env::current_exe);
}

/// `None` unless the program has called [`isolate_pdf_reading`].
pub fn read_isolated(bytes: &[u8]) -> Option<Result<Document, ReadError>> {
    let program = PROGRAM.get()?.as_ref().map_err(io::Error::kind);
    Some(
        match program.and_then(|program| ask_child(program, bytes).map_err(|error| error.kind())) {
            Err(cause) => Err(ReadError::ReaderFailed { cause: cause.to_string() }),
            // A failed allocation and a stack overflow both end in a signal.
            Ok(output) if output.status.code().is_none() => Err(ReadError::TooMuchMemory),
            Ok(output) => serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
                Err(ReadError::ReaderFailed { cause: output.status.to_string() })
            }),
        },
    )
}

/// The child keeps to the time limit itself, so it ends even if this process is killed.
fn ask_child(program: &Path, bytes: &[u8]) -> io::Result<Output> {
    let mut child = Command::new(program)
        .arg(CHILD_ARGUMENT)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let sent = child.stdin.take().map_or(Ok(()), |mut input| input.write_all(bytes));
    let output = child.wait_with_output();
    sent.and(output)
}

fn answer_parent() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    for (resource, most) in [
        (rlimit::Resource::AS, crate::limits::MAX_PDF_MEMORY as u64),
        // A core dump would hold the document.
        (rlimit::Resource::CORE, 0),
    ] {
        let most = most.min(resource.get_soft()?);
        resource.set(most, most)?;
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let mut output = io::stdout();
    output.write_all(&serde_json::to_vec(&crate::read(&bytes, Format::Pdf))?)?;
    output.flush()
}
