//! Messages in other languages, where there is no grammar to go by.

use reqreview_document::Clause;

use super::REFERS_TO_CHAT;

/// "Must" and "shall".
const OBLIGES: &str = "muss müssen soll sollen doit doivent devra debe deben deberá deve devono \
    devem moet moeten musi должен должна должно должны 必须 应当 なければ";
/// "Please", "thanks" and "tomorrow".
const CHATS: &str = "bitte danke merci plaît favor gracias grazie obrigado \
    obrigada bedankt dziękuję спасибо пожалуйста 谢谢 ありがとう ください \
    morgen demain mañana domani amanhã jutro завтра 明天 明日";
/// "I" and "we", and a link, whose obligations are plans.
const PLANS: &str = "ich wir je nous ik wij http https";
/// In bytes.
const SHORTEST: usize = 24;

/// A statement of some length that obliges, or at least is no small talk.
pub fn is_claim(clause: &Clause) -> bool {
    let lower = clause.text.to_lowercase();
    let holds = |cues: &str| {
        // Chinese and Japanese put no space between words.
        let mut unspaced =
            cues.split(' ').filter(|cue| cue.starts_with(|first| first > '\u{3000}'));
        let mut words = lower.split(|character: char| !character.is_alphanumeric());
        unspaced.any(|cue| lower.contains(cue))
            || words.any(|word| cues.split(' ').any(|cue| cue == word))
    };
    let is_chat = (holds(CHATS) || holds(REFERS_TO_CHAT)) && (!holds(OBLIGES) || holds(PLANS));
    lower.len() >= SHORTEST && !lower.ends_with(['?', '？']) && !is_chat
}
