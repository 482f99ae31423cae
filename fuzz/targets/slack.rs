#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let message =
        serde_json::from_str(text).unwrap_or_else(|_| serde_json::json!({ "text": text }));
    reqreview_fuzz::check(reqreview_document::read_slack(&message));
});
