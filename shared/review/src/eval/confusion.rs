//! Counts of right and wrong answers, and the measures that follow from them.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Confusion {
    pub true_positives: u64,
    pub false_positives: u64,
    pub false_negatives: u64,
    pub true_negatives: u64,
}

impl Confusion {
    /// From whether each of `total` answers was flagged and whether it is defective. Answers that
    /// are left out were neither.
    pub fn of(answers: impl Iterator<Item = (bool, bool)>, total: u64) -> Self {
        let mut counts = Self::default();
        for answer in answers {
            match answer {
                (true, true) => counts.true_positives += 1,
                (true, false) => counts.false_positives += 1,
                (false, true) => counts.false_negatives += 1,
                (false, false) => {}
            }
        }
        counts.true_negatives = total - counts.flagged() - counts.false_negatives;
        counts
    }

    pub fn flagged(&self) -> u64 {
        self.true_positives + self.false_positives
    }

    pub fn defective(&self) -> u64 {
        self.true_positives + self.false_negatives
    }

    /// `None` when nothing was flagged.
    pub fn precision(&self) -> Option<f64> {
        ratio(self.true_positives as f64, self.flagged() as f64)
    }

    /// `None` when nothing is defective.
    pub fn recall(&self) -> Option<f64> {
        ratio(self.true_positives as f64, self.defective() as f64)
    }

    /// Matthews correlation: 1 is perfect and 0 is chance, as is flagging everything or nothing.
    pub fn mcc(&self) -> f64 {
        let [hits, false_alarms, misses, passes] =
            [self.true_positives, self.false_positives, self.false_negatives, self.true_negatives]
                .map(|count| count as f64);
        let margins =
            (hits + false_alarms) * (hits + misses) * (passes + false_alarms) * (passes + misses);
        ratio(hits * passes - false_alarms * misses, margins.sqrt()).unwrap_or(0.0)
    }
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}
