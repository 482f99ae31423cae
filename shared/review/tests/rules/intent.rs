//! Whether a message or a clause states a requirement.

use reqreview_review::rules::{is_binding, states_requirement};

use crate::document;

#[test]
fn a_requirement_however_short() {
    for text in [
        "Refunds are paid promptly.",
        "The API responds fast",
        "Sessions expire.",
        "The app sends a thank you email",
        "Thank you page should load fast",
        "We need to look up orders by email",
        "We must ship to Canada",
        "We need refunds to be paid within 5 days",
        "We need managers to review refunds",
        "We must ship orders within 2 days",
        "We need to ship orders every Friday",
        "We need it to load in 2 s",
        "We store card numbers for 30 days",
        "We should encrypt backups",
        "It should work offline",
        "This should be fast",
        "Thanks! Refunds are paid promptly.",
        "thanks, refunds should be paid promptly",
        "Refunds are paid promptly, we can discuss it tomorrow",
        "Orders are packed before we ship",
        "As a buyer, I want to discuss my order with the seller",
        "Refunds must be fast, see https://example.com/browse/PAY-7",
        "Can you check this? We need refunds to be paid within 5 days. We ship on Friday.",
        "users can export reports",
        "Add a CSV export to the orders page",
        "Please review: refunds must be paid promptly",
        "Could you check this? Refunds are paid promptly.",
        "review this: the app must notify you",
        "It must load in 2 s",
        "review The API responds fast.",
        "please review refunds must be paid promptly",
        "As a buyer, I want to review my order.",
        "Managers review refunds above 500 EUR.",
        "Users can download attached files.",
        "Is \"the map should feel smooth\" too vague?",
        "I think the app should lock accounts after 3 attempts",
        "must run on tablets",
        "No card numbers in exports",
        "Any guest can cancel a booking",
        "This endpoint returns 404 for unknown ids",
        "Let guests pin a room",
        "Do not show prices to guests",
        "I'd like the report to include tax",
        "It must be a PDF",
        "Orders that were cancelled are hidden",
        "Bitte prüfen: Das System muss alle Daten verschlüsseln.",
        "Alleen managers mogen kamers blokkeren.",
        "Rückerstattungen werden innerhalb von drei Tagen bezahlt.",
    ] {
        assert!(states_requirement(&document(text)), "{text}");
    }
}

#[test]
fn a_request_or_a_remark_is_none() {
    for text in [
        "",
        "review",
        "thanks!",
        "thank you, that was very helpful",
        "could you please review the doc above?",
        "please take a look at this when you have time",
        "hey, what do you think",
        "we should review the spec above",
        "I need a review of this",
        "Here is the new spec",
        "review https://example.com/wiki/x/QOIB",
        "please review PAY-7",
        "the doc above needs checking",
        "good morning team",
        "Is this good enough? The client wants it tomorrow",
        "please check. We want to hand it to the devs",
        "makes sense, will fix",
        "We need to know if anything is missing",
        "we need your help with this",
        "Requirements are in https://example.com/wiki/x/QOIB",
        "can you check if this is ready? We need to ship it by Friday",
        "is this ready? we need to ship the new checkout next week",
        "can you review https://example.com/wiki/x/QOIB? We need to ship by Friday",
        "Hi team, we will discuss https://example.com/wiki/x/QOIB tomorrow. Can you review it?",
        "PRD for the new flow, we should ship it in Q2: https://example.com/wiki/x/QOIB",
        "New refund flow https://example.com/wiki/x/QOIB",
        "Updated checkout draft: https://example.com/wiki/x/QOIB",
        "We’re presenting this to the board on Monday",
        "We need this done by Friday",
        "We have a meeting tomorrow",
        "I think we should look at it again",
        "Please review. The deadline is Friday.",
        "thanks, that should help a lot!",
        "This should be ready now",
        "thanks, the comments are very helpful",
        "Thanks! Fixed the first two findings.",
        "Spec thread :thread:",
        "please review, we must ship it today",
        "we need to get this checked",
        "https://example.com/wiki/x/QOIB needs a review before we ship",
        "review the refund request",
        "check if this is ready",
        "how should I word this",
        "no need to do that again",
        "This must be the old version",
        "should be fine",
        "The build was broken yesterday",
        "Maria will update the page tomorrow",
        "The second finding is wrong",
        "make it shorter",
        "Explain why that is ambiguous",
        "I need to leave for a call",
        "testing 4 5 6",
        "This page describes the refund flow",
        "Ich schicke dir morgen die Anforderungen.",
        "谢谢你的帮助，我明天再看。",
        "Hier ist die neue PRD für den Checkout.",
        "Bitte prüfen, wir müssen das bald liefern.",
        "I think Sam should review the flow",
        "Is \"Refunds should be fast\" ready? https://example.com/wiki/x/QOIB",
        "Kannst du bitte das Dokument oben prüfen?",
    ] {
        assert!(!states_requirement(&document(text)), "{text}");
    }
}

#[test]
fn only_shall_and_must_bind() {
    let binds = |text| is_binding(&document(text).clauses[0]);
    assert!(binds("The app MUST retry.") && binds("- The app shall retry"));
    assert!(binds("The app must, within 2 s, retry.") && binds("It must and shall retry."));
    for text in [
        "The app retries.",
        "Must we retry?",
        "# What it must do",
        "Use `must` on mustard.",
        "Priorities are M (must) and S (should).",
        "MUST, MUST NOT and MAY have their usual sense.",
    ] {
        assert!(!binds(text), "{text}");
    }
}
