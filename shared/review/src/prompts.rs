//! The prompt files, each with its closed set of placeholders.

pub(crate) struct Prompt<const N: usize> {
    text: &'static str,
    placeholders: [&'static str; N],
}

macro_rules! prompts {
    ($($name:ident = $file:literal [$($placeholder:literal),*];)+) => {
        $(pub(crate) const $name: Prompt<{ <[&str]>::len(&[$($placeholder),*]) }> = Prompt {
            text: include_str!(concat!("../prompts/", $file)),
            placeholders: [$($placeholder),*],
        };)+

        /// Each file's name, text and placeholders.
        #[cfg(test)]
        const ALL: &[(&str, &str, &[&str])] =
            &[$(($file, $name.text, &$name.placeholders)),+];
    };
}

prompts! {
    REVIEWER = "reviewer.md" [];
    CLAUSES = "clauses.md" [];
    CLAUSES_ONLY = "clauses-only.md" [];
    EXCERPT = "excerpt.md" [];
    CONTRADICTIONS = "contradictions.md" [];
    GAPS = "gaps.md" ["limit", "checklist"];
    GAPS_SHARE = "gaps-share.md" ["others"];
    WHOLE_ONLY = "whole-only.md" [];
    SUMMARY = "summary.md" [];
    RECHECK = "recheck.md" [];
    SETTLED = "settled.md" [];
    RETITLED = "retitled.md" [];
    ANY_GAP = "any-gap.md" [];
    REVISE = "revise.md" [];
    TEAM = "team.md" ["guidance"];
    GLOSSARY = "glossary.md" ["terms"];
    GRADER = "grader.md" ["criteria"];
    GRADER_PART = "grader-part.md" [];
    GRADER_QUESTIONS = "grader-questions.md" [];
    GRADER_RECHECK = "grader-recheck.md" [];
}

impl<const N: usize> Prompt<N> {
    /// Takes a value for each placeholder, in their declared order. Values are not expanded again.
    pub(crate) fn fill(&self, values: [&str; N]) -> String {
        let mut pieces = self.text.split("{{");
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once("}}").expect("the prompts are tested");
            let position = self.placeholders.iter().position(|known| *known == name);
            filled += values[position.expect("the prompts are tested")];
            filled += rest;
        }
        filled
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_prompt_holds_exactly_its_declared_placeholders() {
        for (file, text, declared) in ALL {
            let found: BTreeSet<_> =
                text.split("{{").skip(1).map(|piece| piece.split("}}").next().unwrap()).collect();
            assert_eq!(found, declared.iter().copied().collect(), "{file}");
        }
    }

    #[test]
    fn each_file_is_declared() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/prompts")).unwrap();
        let files: BTreeSet<_> =
            folder.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        assert_eq!(files, ALL.iter().map(|(file, ..)| file.to_string()).collect());
    }

    #[test]
    fn a_value_is_not_expanded() {
        assert!(GAPS.fill(["{{checklist}}", "limits"]).contains("at most {{checklist}},"));
    }
}
