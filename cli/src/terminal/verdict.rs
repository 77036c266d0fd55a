//! What a verdict lacks, in the terms of the command line.

use twincheck::__private::report::{DynReport, Gap, Hindrance};

/// Why there is no verdict, if there is none.
pub(crate) fn obstacle(report: &DynReport) -> Option<String> {
    report.obstacle(with_remedy)
}

pub(crate) fn warnings(report: &DynReport) -> Vec<String> {
    report.all_warnings(with_remedy)
}

pub(crate) fn with_remedy(gap: &Gap) -> String {
    let remedy = match gap {
        Gap::Blank(answer) if answer.contains("null") => {
            return "neither function returned anything, so there was nothing to compare. One that works in place must return its result".to_owned();
        }
        Gap::Blank(answer) if answer.contains(['[', '{']) || answer.contains(r#"\"\""#) => {
            return "neither function returned anything but an empty value. Narrow the spec to inputs that have an answer".to_owned();
        }
        Gap::Blank(_) => {
            return "neither program printed anything, so there was nothing to compare".to_owned();
        }
        Gap::Constant => "A program that always prints it would pass too",
        Gap::BlankAbove(_) => "A function that works in place must return its result",
        Gap::OnlySmallest { hindrance: Hindrance::SlowReference, .. } => {
            "Look for an endless loop in it, or raise --time"
        }
        Gap::OnlySmallest { hindrance: Hindrance::Rules, .. } => {
            "Make the spec or the generator keep the validator's rules"
        }
        Gap::OnlySmallest { hindrance: Hindrance::Checks, .. } => {
            "Give a spec with --input, or a generator"
        }
        Gap::NearlyAllRejected { .. } | Gap::ManyRejected { .. } => {
            "Make the spec or the generator keep the rules by construction"
        }
        Gap::Repeats { .. } => {
            "Widen the inputs, or if there are no more, give them as a spec with --input"
        }
        Gap::Unseeded { name, distinct, .. } => {
            let habit =
                if *distinct == 1 { "always prints the same input" } else { "ignores its seed" };
            return format!("{gap}. {name} {habit}; seed it with its last argument");
        }
        Gap::FellShort { .. } => "If larger ones are legal, a spec or a generator reaches them",
        Gap::OnlySmallest { hindrance: Hindrance::Time(_), .. }
        | Gap::NoCase
        | Gap::NeverRan(_)
        | Gap::NeverCovered(_)
        | Gap::FewCases(_)
        | Gap::StayedSmall { .. } => "Raise --time or --cases",
    };
    format!("{gap}. {remedy}")
}
