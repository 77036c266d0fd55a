//! What a child tells its parent. It goes among the solvers' prints, one marked line at a time, so
//! that each print can be put down to its run.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::sync::Mutex;

use crate::problem::Party;
use crate::search::Repeat;
use crate::support::threads::lock;

/// No solver is likely to start a line so.
const MARK: &str = "\u{1e}twincheck ";

/// A pipe takes a long entry in pieces, and no other may come between them.
static SENDING: Mutex<()> = Mutex::new(());

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Entry {
    /// A child says this first.
    Hello,
    /// A child says this now and then, to learn whether its parent still listens.
    Alive,
    /// The parent tells itself this, once the child has ended.
    Gone,
    /// A solver is about to run, on the input with this digest.
    Starts {
        solver: usize,
        digest: u64,
    },
    Ends,
    /// The watchdog is about to end the process.
    Hung {
        solver: usize,
        detail: String,
    },
    /// A child says this last, unless a solver kills it.
    Verdict {
        has_passed: bool,
        text: String,
    },

    // The rest are handed to the next child.
    /// What is under way, and so must be repeated if the process ends.
    UnderWay(Repeat),
    /// This solver's failure has been reported.
    Blamed(usize),
    // These tell what each judging of the case that is under way came to.
    Agreed,
    Rejected,
    /// A failure that did no harm, and is to be seen again.
    Failed,
    Fatal {
        solver: usize,
        digest: u64,
        is_hang: bool,
        detail: String,
        printed: String,
    },
    /// When an attempt at shrinking must end, in milliseconds since 1970.
    Deadline(u64),
    OutOfTime,
}

/// A solver as the journal numbers it.
pub(super) fn number_of(party: Party) -> usize {
    if let Party::Candidate(at) = party { at + 1 } else { 0 }
}

pub(super) fn party_of(number: usize) -> Party {
    number.checked_sub(1).map_or(Party::Reference, Party::Candidate)
}

fn escaped(text: &str) -> String {
    text.replace('%', "%p").replace('\n', "%n").replace('\r', "%r").replace('\t', "%t")
}

fn unescaped(text: &str) -> String {
    text.replace("%t", "\t").replace("%r", "\r").replace("%n", "\n").replace("%p", "%")
}

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MARK)?;
        match self {
            Entry::Starts { solver, digest } => write!(f, "Starts\t{solver}\t{digest}"),
            Entry::Hung { solver, detail } => write!(f, "Hung\t{solver}\t{}", escaped(detail)),
            Entry::Verdict { has_passed, text } => {
                write!(f, "Verdict\t{has_passed}\t{}", escaped(text))
            }
            Entry::Fatal { solver, digest, is_hang, detail, printed } => {
                write!(
                    f,
                    "Fatal\t{solver}\t{digest}\t{is_hang}\t{}\t{}",
                    escaped(detail),
                    escaped(printed)
                )
            }
            Entry::UnderWay(Repeat::Cases(cases)) => {
                write!(f, "Cases\t{}\t{}", cases.start, cases.end)
            }
            Entry::UnderWay(Repeat::Case(case, choices)) => {
                write!(f, "Case\t{case}\t")?;
                choices.iter().try_for_each(|choice| write!(f, "{choice} "))
            }
            Entry::Blamed(solver) => write!(f, "Blamed\t{solver}"),
            Entry::Deadline(time) => write!(f, "Deadline\t{time}"),
            plain => write!(f, "{plain:?}"),
        }
    }
}

impl Entry {
    pub(super) fn is_in(line: &[u8]) -> bool {
        line.starts_with(MARK.as_bytes())
    }

    pub(super) fn parse(line: &str) -> Option<Entry> {
        let fields: Vec<&str> =
            line.strip_prefix(MARK)?.trim_end_matches('\n').split('\t').collect();
        Some(match fields[..] {
            ["Hello"] => Entry::Hello,
            ["Alive"] => Entry::Alive,
            ["Gone"] => Entry::Gone,
            ["Starts", solver, digest] => {
                Entry::Starts { solver: solver.parse().ok()?, digest: digest.parse().ok()? }
            }
            ["Ends"] => Entry::Ends,
            ["Hung", solver, detail] => {
                Entry::Hung { solver: solver.parse().ok()?, detail: unescaped(detail) }
            }
            ["Verdict", has_passed, text] => {
                Entry::Verdict { has_passed: has_passed.parse().ok()?, text: unescaped(text) }
            }
            ["Cases", start, end] => {
                Entry::UnderWay(Repeat::Cases(start.parse().ok()?..end.parse().ok()?))
            }
            ["Case", case, choices] => {
                let choices = choices.split_whitespace().map(|choice| choice.parse().ok());
                Entry::UnderWay(Repeat::Case(case.parse().ok()?, choices.collect::<Option<_>>()?))
            }
            ["Blamed", solver] => Entry::Blamed(solver.parse().ok()?),
            ["Agreed"] => Entry::Agreed,
            ["Rejected"] => Entry::Rejected,
            ["Failed"] => Entry::Failed,
            ["Fatal", solver, digest, is_hang, detail, printed] => Entry::Fatal {
                solver: solver.parse().ok()?,
                digest: digest.parse().ok()?,
                is_hang: is_hang.parse().ok()?,
                detail: unescaped(detail),
                printed: unescaped(printed),
            },
            ["Deadline", time] => Entry::Deadline(time.parse().ok()?),
            ["OutOfTime"] => Entry::OutOfTime,
            _ => return None,
        })
    }

    /// Sends it on a line of its own, after all that has been printed.
    pub(super) fn send(&self) {
        let _whole = lock(&SENDING);
        let _ = io::stdout().write_all(format!("\n{self}\n").as_bytes());
    }

    /// Likewise, without waiting for a solver that may be holding standard output.
    pub(super) fn send_at_once(&self) {
        let _ = io::stderr().write_all(format!("\n{self}\n").as_bytes());
    }

    /// False once the parent has gone.
    pub(super) fn is_heard() -> bool {
        let Ok(_whole) = SENDING.try_lock() else { return true };
        io::stderr().write_all(format!("\n{}\n", Entry::Alive).as_bytes()).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_survives_as_one_line() {
        let text = "100%n\t%p\r\n\u{1e}twincheck Hello\n".to_owned();
        let entry = Entry::Fatal {
            solver: 2,
            digest: u64::MAX,
            is_hang: true,
            detail: text.clone(),
            printed: text,
        };
        assert_eq!(
            (entry.to_string().lines().count(), Entry::parse(&entry.to_string())),
            (1, Some(entry))
        );
    }
}
