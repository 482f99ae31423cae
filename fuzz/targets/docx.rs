#![no_main]

use reqreview_document::{Format, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Checksums stop most mutations of an archive, so other input is zipped as the document's body.
    let file = if bytes.starts_with(b"PK") {
        bytes.to_vec()
    } else {
        reqreview_fuzz::docx::package(bytes, &[])
    };
    reqreview_fuzz::check(read(&file, Format::Docx));
});
