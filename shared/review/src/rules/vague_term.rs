use super::prose::lexicon::*;
use super::prose::{Force, Phrase, Prose, Word};
use super::quantity::is_time_unit;
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "vague_term",
    summary: "A word that no test can check, such as \"fast\" or \"appropriate\"",
    reason: "Each reader supplies a threshold of their own, so the team builds one thing and the \
        author expects another. A word is left alone when a figure or a reference beside it, or \
        the next sentence, says what it means, when the document or the glossary defines it, and when it is part of a name \
        or a fixed phrase, as in \"fast-forward\" and \"short circuit\".",
    bad: "Refunds are paid promptly.",
    rewrite: "Refunds are paid within 5 business days of approval.",
    severity: Severity::High,
    on_by_default: true,
    takes_terms: true,
    check,
};

/// Words that are vague in the same way, and so have the same cure.
struct Family {
    terms: &'static str,
    severity: Severity,
    fault: &'static str,
    cure: &'static str,
    /// Whether the word has its vague sense here.
    applies: fn(Phrase) -> bool,
}

const SPEEDS: &str = "fast,quick,quickly,promptly,rapid,rapidly,swiftly,speedy,snappy,timely,slow,\
    slowly,performant,low latency,low-latency,high performance,high-performance,without delay,\
    without undue delay,in good time";

/// Things that have no speed of their own.
const THINGS: &str = "button buttons bar panel tab toggle card cards guide tour kit test tests";

const FAMILIES: &[Family] = &[
    Family {
        terms: SPEEDS,
        severity: Severity::High,
        fault: "sets no time limit, so any speed can be said to meet it",
        cure: "State the longest acceptable time and the event that it is measured from.",
        applies: is_speed,
    },
    Family {
        terms: "user-friendly,user friendly,easy,easily,easy to use,easy-to-use,intuitive,\
            intuitively,seamless,seamlessly,effortless,effortlessly,convenient,conveniently,\
            smooth,smoothly,nice,attractive,beautiful,modern,elegant,state-of-the-art,\
            state of the art,best-in-class,world-class,delightful,straightforward,ergonomic,\
            nicely,cleanly,beautifully,neatly",
        severity: Severity::Medium,
        fault: "is a matter of opinion, so nobody can show that it has been met",
        cure: "State what a user can do, and in how many steps or how much time, or cite the design.",
        applies: |_| true,
    },
    Family {
        terms: "simple,clean,clear,clearly,helpful,friendly,readable,usable,prominent,prominently",
        severity: Severity::Low,
        fault: "is a matter of opinion",
        cure: "State what is shown or done, or cite the design.",
        applies: |term| {
            let is_verb = term.first.is("clear clean")
                && !term.previous().has(DETERMINER | BE | PREPOSITION | CONJUNCTION)
                || term.previous().word == "to";
            !is_verb && !term.next().is("text button by up")
        },
    },
    Family {
        terms: "robust,reliable,reliably,scalable,efficient,efficiently,flexible,resilient,\
            maintainable,highly available,high availability,high quality,high-quality,optimal,\
            optimally,securely,secure,stable,responsive,lightweight,accurate,accurately,effective,\
            effectively,best practices,best practice,industry standard,industry standards,\
            industry-standard,scale well,scales well,perform well,performs well,work well,works well",
        severity: Severity::Medium,
        fault: "names a quality without the level that is required",
        cure: "State the measure and its threshold, or name the standard to meet.",
        applies: is_quality,
    },
    Family {
        terms: "gracefully,graceful,properly,appropriately,suitably,sensibly,intelligently",
        severity: Severity::Medium,
        fault: "does not say what happens, so the developer decides",
        cure: "Describe the behaviour: what the system does, and what the user sees.",
        applies: |term| !term.next().is("shutdown restart") && !describes_a_state(term),
    },
    Family {
        terms: "correctly,as expected,as intended",
        severity: Severity::Low,
        fault: "does not say what the right result is",
        cure: "State the result that a test would check.",
        applies: |term| !term.first.is_in_condition() && !term.is_referred(),
    },
    Family {
        terms: "appropriate,adequate,sufficient,sufficiently,suitable,reasonable,reasonably,\
            acceptable,proper,satisfactory,sensible,meaningful,good,bad,poor,excessive",
        severity: Severity::Medium,
        fault: "leaves the standard to the reader's judgement",
        cure: "State the criterion or the value that counts as meeting it.",
        applies: is_judgement,
    },
    Family {
        terms: "many,few,a lot of,lots of,numerous,a number of,a couple of,plenty of,\
            a handful of,most,almost all,nearly all,significant,significantly,substantial,\
            substantially,considerable,considerably,minimal,negligible,too much,\
            noticeable,noticeably",
        severity: Severity::Medium,
        fault: "gives no amount, so the limit will be guessed",
        cure: "State the number or the range.",
        applies: is_amount,
    },
    Family {
        terms: "large,small,big,huge,tiny,long,short,heavy,high,low,brief,briefly",
        severity: Severity::Medium,
        fault: "has no threshold, so nobody can tell which cases it covers",
        cure: "State the threshold, with its unit.",
        applies: is_size,
    },
    Family {
        terms: "close,near,nearby",
        severity: Severity::Low,
        fault: "gives no distance",
        cure: "State the greatest distance or difference that counts.",
        applies: is_nearness,
    },
    Family {
        terms: "certain,special,some,several,various,the usual,relevant,recent,multiple times",
        severity: Severity::Low,
        fault: "points to particular ones without naming or counting them",
        cure: "Name them, or say where they are listed.",
        applies: is_unnamed,
    },
    Family {
        terms: "approximately,roughly,about,around,more or less",
        severity: Severity::Low,
        fault: "gives a figure without a tolerance",
        cure: "State the range that passes.",
        applies: |term| {
            term.next().is_quantity() && term.first.before().any(|word| word.has(MODAL))
        },
    },
];

const TEAM: Family = Family {
    terms: "",
    severity: Severity::Medium,
    fault: "is on your team's list of terms that no test can check",
    cure: "Replace it with a figure or a behaviour that can be observed.",
    applies: |_| true,
};

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut hits = Vec::new();
    let mut report = |family: &Family, term: Phrase<'a>| {
        if (!term.is_measured() || term.next().is_quantity())
            && (family.applies)(term)
            && !is_one_of_a_scale(term)
            && !is_spelled_out(term)
            && !is_settled_next(prose, term, family)
        {
            let reason = format!("“{}” {}.", term.text(), family.fault);
            let severity = family.severity.min(ceiling(term));
            hits.push(Hit::new(term, reason, family.cure).at_most(severity));
        }
    };
    for family in FAMILIES {
        let terms = prose.find(family.terms.split(','), prose.requirements());
        terms
            .into_iter()
            .filter(|&term| !term.is_name() && !is_courtesy(term))
            .for_each(|term| report(family, term));
    }
    for term in prose.find(prose.team_terms(&RULE), prose.requirements()) {
        report(&TEAM, term);
    }
    hits
}

/// Whether the next sentence gives the figure: "That is, 500 users", or for a speed, "It loads in 1 s".
fn is_settled_next<'a>(prose: &'a Prose<'a>, term: Phrase<'a>, family: &Family) -> bool {
    let Some(next) = prose.following(term.statement()) else { return false };
    let first = next.first();
    let mut figures = first.after().filter(|word| word.is_quantity());
    if first.is("specifically concretely i.e")
        || ["that is", "that means", "this means"].iter().any(|words| first.starts(words))
    {
        return figures.next().is_some();
    }
    let is_time_limit = |figure: Word| {
        is_time_unit(figure.next()) && figure.previous().is("within in under below than most < ≤")
    };
    let subject = |first: Word<'a>| {
        let words = std::iter::once(first).chain(first.after());
        words.take_while(|word| !word.has(MODAL | BE)).map(|word| word.stem)
    };
    // "Refunds must be paid promptly" is not settled by how soon they must be approved.
    let describes_subject = term.first.governor().has(BE);
    family.terms == SPEEDS
        && figures.any(is_time_limit)
        && (first.is("it they")
            || (describes_subject && subject(first).eq(subject(term.statement().first()))))
}

/// "Slow, medium or fast" are the names of settings.
fn is_one_of_a_scale(term: Phrase) -> bool {
    let is_listed = term.previous().is(", / or") || term.next().is(", /");
    let mut neighbours = term.first.before().take(3).chain(term.last.after().take(3));
    is_listed && neighbours.any(|word| word.is("medium normal fair average"))
}

/// "The acceptable range is 2 to 8" and "Acceptable formats are PDF and PNG" define the word.
fn is_spelled_out(term: Phrase) -> bool {
    let (noun, verb, value) = (term.next(), term.last.step(2), term.last.step(3));
    noun.is_content()
        && verb.is("is are")
        && value.has(NUMBER | CAPITALISED)
        && !value.has(PARTICIPLE)
}

/// Everyday words are mostly harmless outside an obligation, and so are a reason, a story's benefit
/// and a story that is given as an objective.
fn ceiling(term: Phrase) -> Severity {
    let is_everyday = term.last.is("good bad poor nice few of short small slow slowly")
        || (term.first.index == 0 && term.first.is("most many"));
    let is_obliged = || term.first.before().chain(term.last.after()).any(Word::obliges);
    let is_goal = term.statement().force == Force::Implied && term.statement().first().word == "as";
    // In "within 2 s on a slow network" the limit is set, and only its test conditions are loose.
    let is_setting = term.first.is("slow fast")
        && term.first.before().take(2).any(|word| word.is("on over"))
        && term.first.before().chain(term.last.after()).any(Word::is_quantity);
    // "A quick reorder button" is a name, and "each order has many lines" a relation.
    let is_name = term.first.is("fast quick rapid")
        && term.last.after().take(3).take_while(|word| word.is_content()).any(|it| it.is(THINGS));
    let is_relation = term.first.word == "many"
        && term.previous().is("has have")
        && term.statement().first().is("a an one each every");
    let is_aside = term.first.is_in_purpose() || term.first.is_in_reason();
    if is_goal || is_setting || is_name || is_relation || is_aside || (is_everyday && !is_obliged())
    {
        Severity::Low
    } else if term.previous().is("can to") {
        // "Users can quickly find an order" is about ease, not response time.
        Severity::Medium
    } else {
        Severity::High
    }
}

/// "It would be nice if" frames a request, and "nice to have" ranks one.
fn is_courtesy(term: Phrase) -> bool {
    term.first.before().take(4).any(|word| word.is("would it'd it’d")) && term.next().is("if to")
        || term.next().starts("to have")
}

fn describes_a_state(term: Phrase) -> bool {
    term.next().has(PARTICIPLE) && term.first.before().take(6).any(|word| word.is("if when once"))
}

fn is_speed(term: Phrase) -> bool {
    let names_a_feature = term.first.is("fast quick rapid slow")
        && term.next().is(
            "forward track lane path mode charge charging charger start link links action actions \
             reply replies view search filter filters access menu reference motion query queries",
        );
    let is_idiom = term.previous().is("fail fails how") || term.next().is("down enough");
    // "Slow 3G" is a network profile.
    let names_a_grade = term.first.is("slow fast") && term.next().is("2g 3g 4g 5g");
    !names_a_feature && !names_a_grade && !is_idiom
}

fn is_quality(term: Phrase) -> bool {
    match term.first.word {
        // Before a noun these name a kind of thing: a secure token, the stable branch.
        "secure" | "stable" | "responsive" | "effective" | "lightweight" => {
            let is_predicate = term
                .first
                .before()
                .take(5)
                .any(|word| word.has(BE) || word.is("remain remains stay stays feel feels"));
            is_predicate
                && term.previous().word != "to"
                && (term.next().has(PUNCTUATION | CONJUNCTION)
                    || term.next().is("under enough at on"))
        }
        _ => {
            // "Stored securely in Vault" names the means.
            let link = if term.next().has(PARTICIPLE) { term.last.step(2) } else { term.next() };
            let names_means = link.is("using with via")
                || (term.first.word == "securely"
                    && link.is("in over")
                    && link.next().has(CAPITALISED | MASKED));
            term.next().word != "to" && !names_means && !term.is_referred()
        }
    }
}

fn is_judgement(term: Phrase) -> bool {
    // "The appropriate form" is whichever one matches, which other rules of the domain decide.
    let selects = term.previous().word == "the" && term.first.is("appropriate proper");
    // There are sufficient funds when they cover the request.
    let stocks = "funds balance stock credit credits inventory quota permissions privileges rights";
    let is_fixed = term.next().is("request gateway standing faith use that")
        || term.next().is(stocks)
        || (term.first.word == "sufficient" && term.first.step(-2).is(stocks))
        || (term.previous().word == "for" && term.next().has(PUNCTUATION));
    let has_criterion = term.next().word == "to" && term.next().next().has(VERB);
    !selects && !is_fixed && !has_criterion && !term.is_referred() && !gives_examples(term)
}

fn gives_examples(term: Phrase) -> bool {
    term.last.after().take(3).any(|word| word.is("( :"))
}

fn is_amount(term: Phrase) -> bool {
    match term.first.word {
        "most" => {
            !term.previous().has(DETERMINER | NUMBER)
                && term.previous().word != "at"
                && (term.next().word == "of" || term.last.after().take(2).any(|w| w.has(PLURAL)))
        }
        "significant" => !term.previous().is("most least") && !term.next().is("digits figures"),
        _ => !term.previous().is("how as the") && !gives_examples(term),
    }
}

fn is_size(term: Phrase) -> bool {
    let next = term.next();
    if term.previous().is("as how so") || term.previous().has(UNIT) || next.is("as enough") {
        return false;
    }
    let measures = next.is(
        "load loads traffic volume volumes number numbers amount amounts throughput demand usage \
         accuracy delay delays time period periods while",
    );
    match term.first.word {
        "briefly" => true,
        _ if term.previous().is("too very") => true,
        // Mostly the names of levels and kinds: high priority, low voltage.
        "high" | "low" | "heavy" | "brief" => measures,
        _ if next.is_content() => !next.is(
            "circuit circuits term range press pressing way form name names code codes cut text \
             description message polling poll integer business businesses print language \
             letters link url",
        ),
        _ => term.first.governor().has(BE) && !next.is("to of for"),
    }
}

fn is_nearness(term: Phrase) -> bool {
    let (previous, next) = (term.previous(), term.next());
    match term.first.word {
        "close" => {
            next.is("to proximity vicinity together")
                || (previous.has(PREPOSITION) && previous.word != "to" && next.has(PLURAL))
        }
        "near" => next.has(DETERMINER) || next.is("real-time real future me"),
        _ => true,
    }
}

fn is_unnamed(term: Phrase) -> bool {
    let is_fixed = term.next().is(
        "character characters case value values offer offers care tool tools equipment edition",
    );
    (term.next().is_content() || term.next().word == "of" || term.last.word == "times")
        && !is_fixed
        && !term.previous().is("no the most")
        && !term.is_referred()
        && !term.last.after().take(5).any(|word| word.is("( : e.g such"))
}
