//! The line that marks a post as ours and says what it answers. A stored format.

use std::fmt;

use reqreview_review::Review;

const PREFIX: &str = "reqreview/";
const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reference {
    /// The request for which the post was created.
    pub request: String,
    /// A later request that rewrote the post in place. It is answered here too.
    pub rewritten_for: Option<String>,
    pub role: Role,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Role {
    /// Says that a review has begun. Answers nothing.
    Acknowledgement,
    Notice,
    Review {
        stamp: Stamp,
        part: usize,
    },
    /// A part left over when its answer was rewritten shorter.
    Spare,
}

/// What the parts of one review have in common. Parts whose stamps differ are never one review.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stamp {
    /// `here` where the document lives; elsewhere, the subject, such as `page:123`.
    pub about: String,
    /// Of the extracted text and the review settings.
    pub hash: String,
    /// Names the review, wherever it is posted and however often it is rendered.
    pub edition: String,
    pub finality: Finality,
    /// When the document was read, in milliseconds since the epoch.
    pub read_at: u64,
    /// Of the rendered parts, so that two ways of splitting one review are not mixed either.
    pub layout: String,
    pub parts: usize,
}

impl Stamp {
    pub const HERE: &str = "here";
}

/// What a review is worth to the next one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finality {
    /// Reviewing the same text again would be wasted.
    Final,
    /// Unverified. The next review finishes it.
    Interim,
    /// See [`Review::is_stopgap`].
    Stopgap,
}

impl Finality {
    pub fn of(review: &Review) -> Self {
        match review {
            _ if review.is_final() => Self::Final,
            _ if review.is_stopgap() => Self::Stopgap,
            _ => Self::Interim,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Final => "final",
            Self::Interim => "interim",
            Self::Stopgap => "stopgap",
        }
    }

    fn named(word: &str) -> Option<Self> {
        [Self::Final, Self::Interim, Self::Stopgap].into_iter().find(|it| it.name() == word)
    }
}

impl Reference {
    /// `None` unless the whole line is a reference.
    pub fn parse(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.trim().strip_prefix(PREFIX)?.split_whitespace().collect();
        let [version, requests, role @ ..] = &words[..] else { return None };
        let role = match version.parse::<u32>().ok()? {
            VERSION => Role::parse(role)?,
            // After a rollback, a newer release's post still answers its request. It reads as a
            // notice, which is never built upon.
            version => {
                tracing::warn!(version, "a post's reference is from a newer release of reqreview");
                Role::Notice
            }
        };
        let (request, rewritten_for) = match requests.split_once('+') {
            Some((first, later)) => (first, Some(later.to_owned())),
            None => (*requests, None),
        };
        Some(Self { request: request.to_owned(), rewritten_for, role })
    }

    pub fn is_review_of_here(&self) -> bool {
        matches!(&self.role, Role::Review { stamp, .. } if stamp.about == Stamp::HERE)
    }

    pub fn names(&self, request: &str) -> bool {
        self.request == request || self.rewritten_for.as_deref() == Some(request)
    }
}

impl Role {
    fn parse(words: &[&str]) -> Option<Self> {
        Some(match *words {
            ["started"] => Self::Acknowledgement,
            ["notice"] => Self::Notice,
            ["spare"] => Self::Spare,
            [finality, about, hash, edition, read_at, layout, part] => {
                let (part, parts) = part.split_once('/')?;
                let stamp = Stamp {
                    about: about.to_owned(),
                    hash: hash.to_owned(),
                    edition: edition.to_owned(),
                    finality: Finality::named(finality)?,
                    read_at: read_at.parse().ok()?,
                    layout: layout.to_owned(),
                    parts: parts.parse().ok()?,
                };
                Self::Review { stamp, part: part.parse().ok()? }
            }
            _ => return None,
        })
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{PREFIX}{VERSION} {}", self.request)?;
        if let Some(later) = &self.rewritten_for {
            write!(formatter, "+{later}")?;
        }
        match &self.role {
            Role::Acknowledgement => formatter.write_str(" started"),
            Role::Notice => formatter.write_str(" notice"),
            Role::Spare => formatter.write_str(" spare"),
            Role::Review { stamp, part } => {
                let Stamp { about, hash, edition, finality, read_at, layout, parts } = stamp;
                let finality = finality.name();
                write!(
                    formatter,
                    " {finality} {about} {hash} {edition} {read_at} {layout} {part}/{parts}"
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: [&str; 6] = [
        "reqreview/1 00000000000000a1 started",
        "reqreview/1 00000000000000a1 notice",
        "reqreview/1 00000000000000a1+00000000000000b2 spare",
        "reqreview/1 00000000000000a1 final here 9f86d081884c7d65 5e884898 1798900000000 c0ffee 1/1",
        "reqreview/1 00000000000000a1 stopgap here 9f86d081884c7d65 5e884898 1 c0ffee 1/1",
        "reqreview/1 00000000000000a1+00000000000000b2 interim page:123 9f86d081884c7d65 5e884898 \
         1798900000000 c0ffee 2/3",
    ];

    #[test]
    fn version_1_reads_and_writes_the_same() {
        for line in VERSION_1 {
            assert_eq!(Reference::parse(line).expect(line).to_string(), line);
        }
    }

    #[test]
    fn a_reference_among_other_words_is_none() {
        for line in VERSION_1 {
            assert_eq!(Reference::parse(&format!("see {line}")), None);
            assert_eq!(Reference::parse(&format!("{line} is wrong")), None);
        }
    }

    #[test]
    fn a_newer_version_answers_its_request_and_no_more() {
        let reference = Reference::parse("reqreview/2 00000000000000a1 final of a new shape");
        let reference = reference.expect("a reference");
        assert!(reference.names("00000000000000a1"));
        assert_eq!(reference.role, Role::Notice);
    }
}
