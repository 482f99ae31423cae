//! Tells verbs from nouns by their neighbours.

use super::lexicon::*;
use super::statement::Word;

impl Word<'_> {
    /// Whether this word acts as a verb here: "orders" in "the user orders a book".
    pub fn is_verb(self) -> bool {
        if !self.is_content() || self.has(MASKED | ADJECTIVE) {
            return false;
        }
        let (governor, next) = (self.governor(), self.next());
        let takes_object = next.has(DETERMINER | PRONOUN | QUANTIFIER) && next.word != "that";
        if governor.has(MODAL) {
            true
        } else if governor.has(DETERMINER | QUANTIFIER | ADJECTIVE) && governor.word != "that" {
            false
        } else if self.has(PARTICIPLE | GERUND) {
            takes_object || governor.has(BE | AUXILIARY) || !next.is_content()
        } else if self.has(VERB) {
            let has_subject = governor.has(PLURAL) || governor.is("i we you they to");
            takes_object || has_subject || (governor.is_edge() && !next.has(MODAL | BE))
        } else if self.has(VERB_S) {
            let has_subject = governor.is_content() || governor.is("it he she that which who");
            let ends_subject = next.has(MODAL | BE | AUXILIARY | CONJUNCTION) || next.word == "of";
            takes_object
                || ((has_subject || governor.is_edge()) && !ends_subject && !self.is_object())
        } else {
            takes_object && (governor.word == "to" || self.has(PLURAL) && governor.is_content())
        }
    }

    /// Whether the clause has had its verb already, so that "error logs" after it is a noun.
    fn is_object(self) -> bool {
        let mut clause = self.before().take_while(|word| !word.has(SUBORDINATOR | PUNCTUATION));
        clause.any(|word| word.has(MODAL | BE))
    }

    fn is_noun(self) -> bool {
        self.is_content() && !self.has(ADJECTIVE | PARTICIPLE | GERUND) && !self.is_verb()
    }

    /// Whether this word ends a noun phrase: "report" in "the monthly sales report".
    pub fn is_head_noun(self) -> bool {
        let next = self.next();
        let modifies_next = next.is_noun() || (next.has(GERUND) && next.next().is_noun());
        self.is_noun() && !modifies_next
    }

    /// "Shall", "must" or "should", in the author's own voice.
    pub fn obliges(self) -> bool {
        matches!(self.word, "shall" | "must" | "should") && !self.has(QUOTED | MASKED)
    }

    /// Whether this word stands in a condition: "if the file has no errors".
    pub fn is_in_condition(self) -> bool {
        let mut clause = self.before().take_while(|word| !word.has(MODAL) && !word.is(", ; then"));
        clause.any(|word| word.is("if when whenever unless once until whether"))
    }

    /// Whether this word says why, beside the part that says what: "to keep it fast", "because…".
    pub fn is_in_reason(self) -> bool {
        let mut clause = self.before().take_while(|word| !word.obliges() && !word.is(", ;"));
        clause.any(|word| match word.word {
            "because" => true,
            "so" => word.next().has(DETERMINER | PRONOUN),
            "which" => word.next().is("keeps makes"),
            "to" => {
                word.next().is("keep make avoid")
                    && !word.previous().has(BE | AUXILIARY | ADJECTIVE)
                    && !word.previous().is("need needs want wants like required expected try aim")
            }
            _ => false,
        })
    }

    /// Whether this word stands in the benefit of a story, which explains and is not tested.
    pub fn is_in_purpose(self) -> bool {
        self.before().any(|word| word.word == "so" && word.next().is("that i we they"))
    }
}
