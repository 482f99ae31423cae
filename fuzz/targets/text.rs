#![no_main]

use reqreview_document::{Format, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reqreview_fuzz::check(read(bytes, Format::Text)));
