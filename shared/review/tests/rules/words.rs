//! The rules that judge one sentence.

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
