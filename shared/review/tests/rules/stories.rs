//! The Quality User Story criteria.

use crate::reports;

#[test]
fn malformed() {
    let backlog = "- As a buyer, I want to pay.\n".repeat(8) + "- «Add a dark theme.»";
    reports(
        "story_malformed",
        &[
            "As an «admin», so that the audit passes.",
            "As a «buyer», I want to.",
            "«I want» to pay by card.",
            &backlog,
            "As a buyer, I want to pay by card.",
            "As a fallback, the server retries.",
            "As soon as I pay, I get a receipt.",
        ],
    );
}

#[test]
fn not_atomic() {
    reports(
        "story_not_atomic",
        &[
            "As a buyer, I want to «rate or report» a seller.",
            "Story 4: As a buyer I want to «add/remove» items",
            "| Id | Story |\n|-|-|\n| 1 | As a buyer, I want to «pay and leave». |",
            "As a buyer and seller, I want to pay, so that I save time and money.",
            "As a buyer, I want to drag and drop items.",
            "As a buyer, I want to switch between euros and pounds.",
            "As a buyer, I want to press \"Save and close\".",
        ],
    );
}

#[test]
fn not_minimal() {
    reports(
        "story_not_minimal",
        &[
            "As a buyer, I want to pay by wallet, «such as Apple Pay».",
            "«As a buyer, I want to pay.» Ask Sam for the keys.",
            "As a buyer, I want to pay.\nAs a seller, I want to ship.",
            "As a buyer, I want single sign-on (SSO).",
        ],
    );
}

#[test]
fn not_uniform() {
    let usual = "- As a buyer, I want to pay.\n".repeat(3);
    reports(
        "story_not_uniform",
        &[
            &format!("{usual}- As a seller, «I need» to ship."),
            &format!("{usual}- As a seller, when I ship, I want a label."),
            "- As a buyer, I want to pay.\n- As a seller, I need to ship.",
        ],
    );
}

#[test]
fn not_unique() {
    reports(
        "story_not_unique",
        &[
            "As a buyer, I want a receipt, so that I can claim.\n\nAs a buyer, I want «a receipt».",
            "As a buyer, I want to add an item.\n\nAs a buyer, I want to remove an item.",
            "As a buyer, I want a receipt.\n\nAs a seller, I want a receipt.",
        ],
    );
}

#[test]
fn a_benefit_shows_a_story_whatever_its_role() {
    reports("story_malformed", &["As a «beekeeper», so that my hives are counted."]);
}

#[test]
fn lead_ins_do_not_make_a_backlog() {
    reports("story_malformed", &[&("Fields:\n\n".repeat(8) + "Names are unique.")]);
}
