//! Makes the model calls, within the review's budget.

use std::sync::{Mutex, MutexGuard, PoisonError};

use futures::stream::{self, StreamExt};
use serde::de::DeserializeOwned;

use crate::{Answer, Budget, Call, Model, ModelError, Usage};

const CONCURRENT_CALLS: usize = 8;
/// Lower than real text, so that the estimate errs on the side of the cap.
const BYTES_PER_TOKEN: u64 = 3;

pub(super) struct Meter {
    budget: Budget,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    calls: u32,
    usage: Usage,
    /// Tokens spent, plus the most that the calls in flight can spend.
    committed: u64,
    /// Calls that reached no model since the last one that did, and the last one's error.
    outage: Option<(usize, ModelError)>,
}

impl Meter {
    pub fn new(budget: Budget) -> Self {
        Self { budget, tally: Mutex::default() }
    }

    pub fn spent(&self) -> (u32, Usage) {
        let tally = self.tally();
        (tally.calls, tally.usage)
    }

    /// Refuses before anything is paid for when the budget cannot cover drafting and grading.
    /// No call past the budget is built: each one looks through all of the rules' findings.
    pub fn admit(
        &self,
        drafts: impl ExactSizeIterator<Item = Call>,
    ) -> Result<Vec<Call>, ModelError> {
        let refusal = || self.over_budget("the document is too long for");
        if drafts.len() >= self.budget.calls as usize {
            return Err(refusal());
        }
        let mut drafting = 0;
        let affordable = drafts.map(|call| {
            drafting += input_estimate(&call);
            if drafting * 2 <= self.budget.tokens { Ok(call) } else { Err(refusal()) }
        });
        affordable.collect()
    }

    /// Answers in the order of the calls.
    pub async fn ask_all<T: DeserializeOwned>(
        &self,
        model: &dyn Model,
        calls: &[Call],
    ) -> Vec<Result<T, ModelError>> {
        self.tally().outage = None;
        let asks = calls.iter().enumerate();
        let asks: Vec<_> =
            asks.map(|(index, call)| async move { (index, self.ask(model, call).await) }).collect();
        let mut answers: Vec<_> =
            stream::iter(asks).buffer_unordered(CONCURRENT_CALLS).collect().await;
        answers.sort_by_key(|(index, _)| *index);
        answers.into_iter().map(|(_, answer)| answer).collect()
    }

    async fn ask<T: DeserializeOwned>(
        &self,
        model: &dyn Model,
        call: &Call,
    ) -> Result<T, ModelError> {
        let reserved = input_estimate(call) + u64::from(call.max_output_tokens);
        self.reserve(reserved)?;
        let result = model.answer(call).await;
        self.settle(reserved, &result);
        let answer = result?;
        serde_json::from_str(json_in(&answer.text)).map_err(|_| ModelError::Malformed(answer.usage))
    }

    fn reserve(&self, tokens: u64) -> Result<(), ModelError> {
        let mut tally = self.tally();
        if let Some((CONCURRENT_CALLS.., error)) = &tally.outage {
            return Err(error.clone());
        }
        if tally.calls >= self.budget.calls
            || tally.committed.saturating_add(tokens) > self.budget.tokens
        {
            return Err(self.over_budget("the review used up"));
        }
        tally.calls += 1;
        tally.committed += tokens;
        Ok(())
    }

    fn settle(&self, reserved: u64, outcome: &Result<Answer, ModelError>) {
        let mut tally = self.tally();
        let failures = tally.outage.take().map_or(0, |(failures, _)| failures);
        let spent = match Usage::of(outcome) {
            // A server that reports no usage is charged the most that it could have spent.
            Some(usage) if usage == Usage::default() => reserved,
            Some(usage) => {
                tally.usage += usage;
                usage.input_tokens.saturating_add(usage.output_tokens)
            }
            None => {
                tally.outage = outcome.as_ref().err().map(|error| (failures + 1, error.clone()));
                0
            }
        };
        tally.committed = (tally.committed - reserved).saturating_add(spent);
    }

    fn over_budget(&self, what: &str) -> ModelError {
        let Budget { calls, tokens, .. } = self.budget;
        ModelError::NeedsFix(format!(
            "{what} the budget of {calls} model calls and {tokens} tokens; split the document, or \
             raise [budget] in reqreview.toml"
        ))
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn input_estimate(call: &Call) -> u64 {
    (call.system.len() + call.user.len() + call.schema.to_string().len()) as u64 / BYTES_PER_TOKEN
}

/// A server that does not enforce the schema lets its model put a code fence around the object.
fn json_in(text: &str) -> &str {
    text.trim().trim_start_matches("```json").trim_matches('`')
}
