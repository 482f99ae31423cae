use foldhash::HashSet;

use super::prose::lexicon::*;
use super::prose::{Prose, Word};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "undefined_acronym",
    summary: "An acronym that the document never spells out",
    reason: "The same letters mean different things in different teams. An acronym counts as \
        defined when any section spells it out, when it is in the team's glossary, or when it is \
        common in software, like API and PDF. Only its first use is reported.",
    bad: "Each claim is sent to the FRT.",
    rewrite: "Each claim is sent to the fraud review team (FRT).",
    severity: Severity::Low,
    on_by_default: true,
    takes_terms: false,
    check,
};

const COMMON: &str = "aes ai am api ascii aud aws cad cd cdn ceo cet cfo chf ci cli cors cpu crm \
    crud css csv cto cvc cvv db dns docx eu eur faq fifo ftp gb gbp gcp gdpr gif gmt gps gpu grpc \
    gui heic hipaa hmac hr html http https iban id ide ieee io ip iso jpeg jpg jpy json jwt kb kpi \
    ldap llm mb mfa mime ml mvp nfc oidc ok os otp pc pci dss pdf pii pin pm png pr prd qa qr ram \
    rest rfc rpc rsa saml sdk seo sftp sha sku sla slo sms smtp sql ssd ssh ssl sso svg tb tcp tls \
    totp ttl tv udp ui uk uri url usa usb usd utc utf uuid ux vat vm vpn wcag xlsx xml yaml zip \
    tbd tbc tba tbs tbr todo fixme xx xxx asap ii iii iv note null true false head patch";

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut known: HashSet<&str> = COMMON.split(' ').collect();
    let mut is_ordinary_word = vec![false; prose.vocabulary.len()];
    let mut uses = Vec::new();
    for word in prose.statements.iter().flat_map(|statement| statement.words()) {
        match acronym(word) {
            Some(letters) if word.has(DEFINED) => drop(known.insert(letters)),
            Some(letters) if word.statement.is_requirement() => uses.push((word, letters)),
            Some(_) => {}
            None => is_ordinary_word[word.id as usize] |= !word.has(ALL_CAPITALS | MASKED),
        }
    }
    uses.retain(|&(word, letters)| {
        !is_ordinary_word[word.id as usize] && !is_label(word) && known.insert(letters)
    });
    let report = |(word, _): (Word<'a>, _)| {
        let text = word.text();
        let reason = format!("“{text}” is not spelled out anywhere in the document.");
        Hit::new(
            word.alone(),
            reason,
            format!("Spell out “{text}” once, or add it to the glossary."),
        )
    };
    uses.into_iter().map(report).collect()
}

/// The letters, in lower case, of "SLA" or "SLAs".
fn acronym<'a>(word: Word<'a>) -> Option<&'a str> {
    if !word.has(CAPITALISED) || word.has(FUNCTION_WORD | VERB | ADVERB | ADJECTIVE | PARTICIPLE) {
        return None;
    }
    let letters = word.text().strip_suffix('s').unwrap_or(word.text());
    let is_acronym =
        (2..=5).contains(&letters.len()) && letters.bytes().all(|b| b.is_ascii_uppercase());
    is_acronym.then(|| &word.word[..letters.len()])
}

/// A quoted value, a standard's number such as "EN 301", or a word of a shouted sentence.
fn is_label(word: Word) -> bool {
    word.has(QUOTED | UNIT)
        || word.next().has(NUMBER)
        || (word.previous().has(ALL_CAPITALS) && word.next().has(ALL_CAPITALS))
}
