//! The rules that judge one sentence.

use reqreview_review::Severity;

use crate::{findings, reports};

#[test]
fn vague_term() {
    reports(
        "vague_term",
        &[
            "The API responds «fast».",
            "THE API MUST BE «FAST».",
            "«Fast» delivery matters to 3 teams.",
            "The page must load «quickly» for 500 users.",
            "The export must be «user-friendly» and «robust».",
            "Errors are handled «gracefully».",
            "«Large» files are rejected.",
            "The site must stay up under «heavy» load.",
            "The connection must be «secure».",
            "Show an «appropriate» message.",
            "«Certain» roles can export.",
            "A batch must hold «about» 500 rows.",
            "The bot does a fast-forward merge.",
            "Search is fast (under 200 ms).",
            "Search is fast: p95 < 200ms.",
            "Search responds quickly, within 2 seconds.",
            "Large files (over 100 MB) are rejected.",
            "The Fast Checkout button is blue.",
            "The button reads \"Quick and easy\".",
            "The flag `fast` is ignored.",
            "Keep the lock as long as the job runs.",
            "A password is 12 characters long.",
            "A short circuit trips the fuse.",
            "High priority tickets page the engineer.",
            "The agent can close the ticket.",
            "Passwords need special characters.",
            "The list shows the most recent orders.",
            "The list must show the 20 most viewed products.",
            "The cart holds at most 50 items.",
            "The payment fails without sufficient funds.",
            "Apply a suitable rate as defined in the tax table.",
            "The admin can clear filters.",
            "It would be nice if drafts were saved.",
            "The account is closed for good.",
        ],
    );
}

#[test]
fn escape_clause() {
    reports(
        "escape_clause",
        &[
            "Compress images «if possible».",
            "«If necessary», the job restarts.",
            "The worker should «try to» resend the email.",
            "When users try to sign in, show the form.",
            "Ask for a PIN if required by the card issuer.",
            "If required fields are empty, the form is refused.",
            "The field is marked as required.",
        ],
    );
}

#[test]
fn one_phrase_is_one_finding() {
    let kinds = |text| findings(text).into_iter().map(|it| it.kind).collect::<Vec<_>>();
    assert_eq!(kinds("Logs are rotated as appropriate."), ["escape_clause"]);
    assert_eq!(kinds("Refunds are paid in a timely manner."), ["indefinite_timing"]);
}

#[test]
fn open_ended_list() {
    reports(
        "open_ended_list",
        &[
            "Filter by date, status «and so on».",
            "Accept cards, wallets «and more».",
            "Orders with 2 items and more than 1 address are split.",
            "The config is read from /etc/app.conf.",
        ],
    );
}

#[test]
fn placeholder() {
    reports(
        "placeholder",
        &[
            "Retention: «TBD»",
            "The fee is «to be confirmed».",
            "The limit is «???».",
            "The order has to be confirmed.",
            "Each user has a todo list.",
            "The status reads \"TBD\" until a date is set.",
        ],
    );
}

#[test]
fn indefinite_timing() {
    reports(
        "indefinite_timing",
        &[
            "The cache is refreshed «regularly».",
            "Send the receipt «as soon as possible».",
            "Send the receipt as soon as the card is charged.",
            "The cache is refreshed regularly (every 5 minutes).",
            "Show the frequently asked questions.",
            "The total stands immediately below the table.",
        ],
    );
}

#[test]
fn absolute() {
    reports(
        "absolute",
        &[
            "The service has «100% uptime».",
            "The app must «never crash».",
            "The site works in «all browsers».",
            "The site works in all browsers listed in the support policy.",
            "Card numbers are never logged.",
            "The feed uses infinite scroll.",
        ],
    );
}

#[test]
fn comparative() {
    reports(
        "comparative",
        &[
            "The release must «improve» search performance.",
            "The release must reduce latency by 20%.",
            "The new index is faster than the old index.",
            "Users can reduce the quantity.",
            "The fee is 2 EUR or 1%, whichever is smaller.",
        ],
    );
}

#[test]
fn and_or() {
    reports("and_or", &["Sign in with a key «and / or» a code.", "Sign in with a key or a code."]);
}

#[test]
fn ambiguous_pronoun() {
    reports(
        "ambiguous_pronoun",
        &[
            "«It» must be encrypted.",
            "The job copies the file to the bucket. «It» must be encrypted.",
            "Managers warn employees when «they» are late.",
            "The backup runs daily. It must be encrypted.",
            "It must be possible to undo a deletion.",
            "When a user deletes a photo, the app must archive it.",
            "When a user selects photos, the app must upload them.",
            "The report lists each invoice with its total.",
            "The server asks the IT department for a key.",
        ],
    );
}

#[test]
fn missing_actor() {
    reports(
        "missing_actor",
        &[
            "Flagged posts «are reviewed» within 1 hour.",
            "Flagged posts are reviewed by a moderator.",
            "Once a post is approved, the feed shows the post.",
            "The total is displayed in euros.",
        ],
    );
}

#[test]
fn missing_unit() {
    reports(
        "missing_unit",
        &[
            "The API must respond within «200».",
            "Links expire after «24».",
            "The file size must not exceed «10».",
            "Links expire after 24h.",
            "Retry within 5 to 10 seconds.",
            "The page size is 50.",
            "The retry limit is 3.",
            "The fee is $5.",
            "The API returns 404.",
        ],
    );
}

#[test]
fn compound_requirement() {
    reports(
        "compound_requirement",
        &[
            "The job shall read the file, check each row «and send» a report.",
            "The job shall read the name and the address.",
            "The job shall stop when the disk is full and the queue should drain.",
        ],
    );
}

#[test]
fn undefined_acronym() {
    reports(
        "undefined_acronym",
        &[
            "Send the claim to the «FRT». The FRT has 2 days.",
            "Send the claim to the FRT.\n\n# Teams\n\nThe FRT (fraud review team) has 2 days.",
            "Send the claim to the FRT.\n\n# Glossary\n\n| Term | Meaning |\n|-|-|\n| FRT | Fraud team |",
            "The API returns JSON over HTTPS.",
            "WHEN a claim arrives THEN the app SHALL NOT wait.",
        ],
    );
}

#[test]
fn inconsistent_term() {
    reports(
        "inconsistent_term",
        &[
            "Send an email. Log the email. Retry the «e-mail» twice.",
            "Staff sign in with a key. Guests «log in» with a code.",
            "Send an email. Log the email.",
        ],
    );
}

#[test]
fn promises_and_extremes_with_no_end() {
    reports(
        "absolute",
        &["The portal must run with «no downtime».", "Upgrades cause zero downtime."],
    );
    reports("escape_clause", &["Records are merged «so far as is reasonably practicable»."]);
    reports(
        "comparative",
        &[
            "The planner must «maximise» seat occupancy.",
            "The client must minimise the window on Escape.",
            "Users can minimize a call.",
        ],
    );
}

#[test]
fn blanks_left_by_a_template() {
    reports(
        "placeholder",
        &[
            "Disputes go to [«insert team name»].",
            "The owner is <«name goes here»>.",
            "| Field | Value |\n|-|-|\n| Fee | [«specify amount»] |",
            "Holds lapse after «X hours».",
            "Holds lapse after N hours, where N is set by the hotel.",
            "The editor has [Insert row] and [Insert column] buttons.",
            "The grid shows the top N results.",
            "Thumbnails are 64 x 64 px.",
        ],
    );
}

#[test]
fn an_ellipsis_leaves_a_list_open() {
    reports(
        "open_ended_list",
        &[
            "Guests pay by card, cash, «…»",
            "Alerts go by mail, SMS, push«...»",
            "Floors are numbered 1, 2, ..., 9.",
            "The menu has Save as...",
        ],
    );
}

#[test]
fn a_duration_in_a_table_needs_its_unit() {
    reports(
        "missing_unit",
        &[
            "| Setting | Value |\n|-|-|\n| Retry delay | «15» |\n| Retries | 3 |",
            "| Job | Interval |\n|-|-|\n| Sweep | «10» |",
            "| Job | Interval (min) |\n|-|-|\n| Sweep | 10 |",
            "| Setting | Value | Unit |\n|-|-|-|\n| Retry delay | 15 | seconds |",
            "| Setting | Priority |\n|-|-|\n| Retry delay | 2 |",
        ],
    );
}

#[test]
fn a_word_that_its_sentence_settles() {
    reports(
        "vague_term",
        &[
            "The user selects a speed: slow, medium or fast.",
            "Acceptable formats are PDF and PNG.",
            "If the balance is sufficient, the transfer is made.",
            "Passwords are securely hashed with Argon2id.",
            "Keys are stored securely in Vault.",
            "Keys are stored «securely» in the cloud.",
            "The site shall be highly available, with 99.95% uptime.",
            "If the code is entered correctly, the door opens.",
        ],
    );
    reports("indefinite_timing", &["Replicas are eventually consistent."]);
    reports("missing_unit", &["The fee is 5 per cent.", "The timeout is 30, in seconds."]);
    reports("escape_clause", &["Users will try to reuse old passwords."]);
}

#[test]
fn a_reason_a_name_or_a_persons_choice_counts_for_little() {
    for (text, severity) in [
        ("To keep pages fast, images are limited to 200 KB.", Severity::Low),
        ("Images are cached so the page loads quickly.", Severity::Low),
        ("The cache needs to keep pages fast.", Severity::High),
        ("The app has a quick reorder button.", Severity::Low),
        ("Each customer has many orders.", Severity::Low),
        ("Admins can resend the invite if necessary.", Severity::Low),
        ("The worker can resend the invite if necessary.", Severity::Medium),
        ("The system shall attempt to charge the card.", Severity::Low),
        ("Buyers can choose faster shipping.", Severity::Low),
    ] {
        assert_eq!(findings(text)[0].severity, severity, "{text}");
    }
}

#[test]
fn a_value_that_looks_like_a_placeholder_or_a_promise() {
    reports(
        "placeholder",
        &[
            "A task is TODO, DOING or DONE.",
            "The number is shown as +44 XXX XXX 123.",
            "Undated events are shown as TBA.",
            "The limit is «XXX».",
        ],
    );
    reports(
        "absolute",
        &[
            "All conditions must be met before approval.",
            "The pump must start under «all conditions».",
            "The import commits if it has zero errors.",
            "The help button is always available.",
            "The logger shall «never lose data».",
        ],
    );
}

#[test]
fn vague_manners_and_classes() {
    reports(
        "vague_term",
        &[
            "Labels print «nicely».",
            "Logging must not «noticeably» delay a reply.",
            "The index must «scale well».",
            "Totals are updated «correctly».",
        ],
    );
    reports(
        "open_ended_list",
        &[
            "Guests pay in euros, pounds «and other» major currencies.",
            "Alarms pause during cleaning «and similar» tasks.",
            "Notes are visible to owners, admins and other members.",
            "Fees and other charges are listed.",
        ],
    );
}

#[test]
fn missing_unit_at_a_distance() {
    reports(
        "missing_unit",
        &[
            "The size of an upload must not exceed «20».",
            "The timeout for a card payment is «45».",
            "Keep receipts for «90».",
            "The transfer amount must be under «900».",
            "The size of the cluster must be 3.",
            "The retry amount must be 3.",
            "Keep copies for 2 or more regions.",
            "The amount of retries is 3.",
            "Keep seats for 4 guests.",
        ],
    );
}
