//! From the command's arguments to documents.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use reqreview_document::{Document, Format};
use same_file::Handle;
use walkdir::{DirEntry, WalkDir};

pub enum Input {
    File(PathBuf),
    Stdin {
        name: Option<String>,
    },
    Url(String),
    /// A folder that gave no document, and why.
    Barren {
        path: PathBuf,
        cause: String,
    },
}

impl Input {
    pub fn source(&self) -> String {
        match self {
            Self::File(path) | Self::Barren { path, .. } => path.display().to_string(),
            Self::Stdin { name } => name.as_deref().unwrap_or("-").to_owned(),
            Self::Url(url) => url.clone(),
        }
    }
}

pub fn expand(paths: &[PathBuf], stdin_name: Option<&str>) -> Result<Vec<Input>> {
    let dashes = paths.iter().filter(|path| path.as_os_str() == "-").count();
    anyhow::ensure!(dashes <= 1, "standard input (-) can be read only once");
    let expanded = paths.iter().flat_map(|path| match path.to_str() {
        Some("-") => vec![Input::Stdin { name: stdin_name.map(str::to_owned) }],
        Some(url) if url.starts_with("https://") || url.starts_with("http://") => {
            vec![Input::Url(url.to_owned())]
        }
        _ if path.is_dir() => folder(path),
        _ => vec![Input::File(path.clone())],
    });
    Ok(expanded.collect())
}

fn folder(root: &Path) -> Vec<Input> {
    // In `review . > report.html`, the report is in the folder before we start.
    let our_output = Handle::stdout().ok();
    let is_our_output =
        |path: &Path| our_output.is_some() && Handle::from_path(path).ok() == our_output;

    let walk = WalkDir::new(root).sort_by_file_name().into_iter();
    let mut inputs = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry)) {
        match entry.map(DirEntry::into_path) {
            Ok(path) if is_document(&path) && !is_our_output(&path) => {
                inputs.push(Input::File(path))
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                inputs.push(Input::Barren { path, cause: error.to_string() });
            }
        }
    }
    if inputs.is_empty() {
        let cause = "the folder holds no Markdown, text, .docx, PDF, HTML, storage or ADF file";
        inputs.push(Input::Barren { path: root.to_owned(), cause: cause.to_owned() });
    }
    inputs
}

/// Hidden files, Word's lock files, and other people's packages.
fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_build_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
    name.starts_with('.') || name.starts_with("~$") || name == "node_modules" || is_build_cache
}

fn is_document(path: &Path) -> bool {
    let is_wanted = |format| format != Format::Adf || !is_other_json(path);
    path.is_file() && Format::of_file(path).is_ok_and(is_wanted)
}

/// Most JSON files are no documents, saved reviews among them. A damaged document still is one.
fn is_other_json(path: &Path) -> bool {
    File::open(path).and_then(|file| bytes_of(file, Format::Adf)).is_ok_and(|mut bytes| {
        bytes.retain(u8::is_ascii_graphic);
        !String::from_utf8_lossy(&bytes).contains(r#""type":"doc""#)
    })
}

pub fn read_file(path: &Path) -> Result<Document> {
    read(File::open(path).context("cannot open the file")?, Format::of_file(path)?)
}

pub fn read_stdin(name: Option<&str>) -> Result<Document> {
    let Some(name) = name else {
        let advice = "standard input is read as Markdown unless it has a name, as with \
                      --stdin-name spec.pdf";
        return read(io::stdin(), Format::Markdown).context(advice);
    };
    read(io::stdin(), Format::of_file(name)?)
}

fn read(source: impl Read, format: Format) -> Result<Document> {
    let bytes = bytes_of(source, format).context("cannot read the file")?;
    Ok(reqreview_document::read(&bytes, format)?)
}

/// Stops one byte past the limit, which is enough for the reader to refuse the file.
fn bytes_of(source: impl Read, format: Format) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(format.max_bytes() as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
