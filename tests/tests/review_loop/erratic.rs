//! Whatever the models answer, a verified review holds only what the grader saw and passed.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use reqreview_review::{
    Call, ModelError, Purpose, Record, Request, Review, Standards, Status, Usage,
};
use reqreview_tests::fakes::reviewer::{Reviewer, section};
use serde_json::{Value, json};

use crate::script::{Script, numbered_clauses, read};

/// What a complete verdict did not object to: findings by edge case, and clauses by text.
type Passed = Arc<Mutex<HashSet<String>>>;

fn erratic(seed: u64, passed: Passed) -> Arc<Script> {
    let random = Mutex::new(Rng::with_seed(seed));
    Script::editing(Reviewer::reference(), move |call, answer| {
        let random = &mut *random.lock().unwrap();
        match random.u8(..40) {
            0 => return Err(ModelError::CutOff(Usage::default())),
            1 => return Err(ModelError::Unavailable { reason: "down".into(), retry_after: None }),
            _ if call.purpose == Purpose::Grade => spoil_verdict(random, call, answer, &passed),
            _ => spoil_draft(random, answer),
        }
        Ok(())
    })
}

fn any_target(random: &mut Rng) -> String {
    let number = random.usize(..12);
    random
        .choice([format!("f{number}"), format!("c{number}"), "summary".into(), "é".into()])
        .unwrap()
}

fn spoil_draft(random: &mut Rng, answer: &mut Value) {
    for finding in answer["findings"].as_array_mut().unwrap() {
        finding["edge_case"] = json!(format!("case {}", random.u64(..)));
        match random.u8(..30) {
            0 => finding["clauses"] = json!([any_target(random), any_target(random)]),
            1 => finding["span"] = json!("absent"),
            2 => finding["replaces"] = json!(any_target(random)),
            3 => finding["kind"] = json!(random.choice(["gap", "contradiction"])),
            4 => finding["reason"] = Value::Null,
            _ => {}
        }
    }
    match random.u8(..20) {
        0 => answer["findings"] = json!([]),
        1 => answer["confirmed"] = json!([any_target(random)]),
        2 => answer["background"] = json!([any_target(random)]),
        3..8 => answer["settled"] = json!([any_target(random)]),
        _ => {}
    }
}

fn spoil_verdict(random: &mut Rng, call: &Call, answer: &mut Value, passed: &Passed) {
    let target = (random.u8(..3) == 0).then(|| any_target(random));
    if let Some(target) = &target {
        let criterion = random.choice(["depth", "answered", "repeat", "taste"]);
        answer["objections"] = json!([{"target": target, "criterion": criterion, "reason": "No."}]);
    }
    match random.u8(..20) {
        0 => answer["criteria"]["clarity"] = json!(false),
        1 => answer["criteria"] = json!({"depth": true}),
        _ => {}
    }
    let excused = target.is_some() && answer["criteria"].as_object().unwrap().len() == 3;
    if excused || answer["criteria"]["clarity"] == true {
        let sound = ["Confirmed", "Background"].map(|title| section(&call.user, title).concat());
        for (id, text) in section(&call.user, "Document").iter().filter_map(|l| l.split_once(' ')) {
            if target.as_deref() != Some(id) && sound.join(" ").split(' ').any(|it| it == id) {
                passed.lock().unwrap().insert(text.to_owned());
            }
        }
        for (label, json) in
            section(&call.user, "Findings").iter().filter_map(|l| l.split_once(' '))
        {
            let finding: Value = serde_json::from_str(json).unwrap();
            if target.as_deref() != Some(label) {
                passed.lock().unwrap().insert(finding["edge_case"].as_str().unwrap().to_owned());
            }
        }
    }
}

fn check(review: &Review, passed: &Passed) {
    let faulted: BTreeSet<_> = review.findings.iter().flat_map(|f| &f.clauses).collect();
    let sound: BTreeSet<_> = review.confirmed_facts.iter().chain(&review.background).collect();
    let ids: HashSet<_> = review.findings.iter().map(|finding| &finding.id).collect();
    assert!(
        faulted.is_disjoint(&sound) && ids.len() == review.findings.len() && review.revisions <= 2
    );
    for finding in &review.findings {
        let quote = finding.clauses.first().map(|&id| &review.clause(id).unwrap().text);
        assert_eq!(finding.quote.as_ref(), quote);
        assert!(finding.span.iter().all(|span| quote.unwrap().contains(span)));
    }
    assert_eq!(review.status == Status::Unverified, !review.unmet_criteria.is_empty());
    if review.status == Status::Verified {
        assert_eq!(faulted.len() + sound.len(), review.clauses.len());
        for &&id in &sound {
            assert!(passed.lock().unwrap().contains(&review.clause(id).unwrap().text));
        }
        for finding in &review.findings {
            assert!(passed.lock().unwrap().contains(finding.edge_case.as_ref().unwrap()));
        }
    }
}

#[tokio::test]
async fn no_mix_of_bad_answers_is_wrongly_verified() {
    let standards = Standards::default();
    let mut statuses = [0; 2];
    for seed in 0..150 {
        let (passed, mut random) = (Passed::default(), Rng::with_seed(seed));
        let script = erratic(seed, passed.clone());
        let mut clauses = numbered_clauses(random.usize(2..12));
        let mut previous = None;
        for edit in 0..5 {
            let document = read(&clauses.join("\n\n"));
            let request =
                Request { previous: previous.as_ref(), ..Request::new("", &document, &standards) };
            let Ok(review) = script.try_review(request).await else { break };
            check(&review, &passed);
            statuses[usize::from(review.status == Status::Verified)] += 1;
            previous = Some(Record::from(review));
            if random.u8(..3) == 0 {
                continue;
            }
            let place = random.usize(..clauses.len());
            clauses[place] = clauses[place].replace("the ", &format!("every v{edit} "));
            clauses.swap(0, place);
        }
    }
    assert!(statuses.iter().all(|&count| count > 50), "{statuses:?}");
}
