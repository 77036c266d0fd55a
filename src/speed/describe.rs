//! Says in a line what an input looks like. It goes by the values, whatever made them.

use std::collections::{HashMap, HashSet};

use crate::choice::{Column, Kind, Role, Site, choice_to_float};

const MOST_PHRASES: usize = 8;
const LONGEST_PERIOD: usize = 1000;
/// Up to this many different values are "few".
const FEW: usize = 4;

/// Empty if the columns show nothing, as those of a recipe do.
pub(super) fn describe(columns: &[Column], name_of: &dyn Fn(Site) -> Option<String>) -> String {
    // A validator does not say which of its numbers are the ends of edges.
    let trees =
        Vec::from_iter(columns.windows(2).map(|pair| tree(&pair[0].values, &pair[1].values)));
    let tree_at = |at: usize| trees.get(at).cloned().flatten();
    let phrase = |(at, column): (usize, &Column)| {
        let name = match (column.key.kind, name_of(column.key.site)) {
            (Kind::Length, Some(name)) => format!("length of `{name}`"),
            (_, Some(name)) => format!("`{name}`"),
            (_, None) if column.role == Role::Count && column.values.len() > 1 => {
                "inner length".to_owned()
            }
            (_, None) if column.role == Role::Count => "length".to_owned(),
            (_, None) if column.values.len() == 1 => "a number".to_owned(),
            (_, None) => "values".to_owned(),
        };
        match column.role {
            Role::Value | Role::Pick if tree_at(at).is_some() => tree_at(at),
            Role::Value | Role::Pick if at.checked_sub(1).and_then(tree_at).is_some() => None,
            Role::EdgeStart => Some(walk(&column.values, &columns.get(at + 1)?.values).phrase()),
            Role::EdgeEnd | Role::Walk => None,
            _ if column.is_fixed => None,
            Role::Count | Role::Value | Role::Pick => Some(format!("{name} {}", pattern(column))),
        }
    };
    let phrases = columns.iter().enumerate().filter_map(phrase);
    phrases.take(MOST_PHRASES).collect::<Vec<_>>().join(", ")
}

fn pattern(column: &Column) -> String {
    let values = &column.values[..];
    let variety = values.iter().collect::<HashSet<_>>().len();
    let turns = || {
        let steps: Vec<_> = values.windows(2).map(|pair| pair[0].cmp(&pair[1])).collect();
        let moves: Vec<_> = steps.into_iter().filter(|it| it.is_ne()).collect();
        (moves[0].is_lt(), moves.chunk_by(PartialEq::eq).count() - 1)
    };
    let is_period = |&period: &usize| values[period..].iter().zip(values).all(|(a, b)| a == b);
    let odd_ones = |usual: i128| values.iter().filter(|&&it| it != usual).count();
    match values {
        [only] if column.key.kind == Kind::Float => format!("= {}", choice_to_float(*only)),
        [only] => format!("= {only}"),
        [first, ..] if variety == 1 && column.role == Role::Count => {
            format!("= {first} in each of {} parts", values.len())
        }
        _ if column.is_least => "always the least".to_owned(),
        _ if column.is_most => "always the most".to_owned(),
        _ if variety == 1 => "all equal".to_owned(),
        [first, .., last] if values.len() > FEW && odd_ones(*first).min(odd_ones(*last)) == 1 => {
            "all equal but one".to_owned()
        }
        _ => match (turns(), (2..LONGEST_PERIOD.min(values.len() / 2)).find(is_period)) {
            ((true, 0), _) => "ascending".to_owned(),
            ((false, 0), _) => "descending".to_owned(),
            ((true, 1), _) => "rising and then falling".to_owned(),
            ((false, 1), _) => "falling and then rising".to_owned(),
            (_, Some(period)) => format!("with period {period}"),
            ((_, turns), _) if turns + 2 == values.len() => "zigzagging".to_owned(),
            _ if common_factor(values) > 1 => format!("multiples of {}", common_factor(values)),
            _ if variety <= FEW => format!("of {variety} different values"),
            _ if variety == values.len() => "all different".to_owned(),
            _ if column.key.kind == Kind::Float || column.role == Role::Pick => "mixed".to_owned(),
            _ => format!(
                "mixed between {} and {}",
                values.iter().min().unwrap_or(&0),
                values.iter().max().unwrap_or(&0)
            ),
        },
    }
}

/// Of all but the least value, which a bound may have moved.
fn common_factor(values: &[i128]) -> u128 {
    fn gcd(a: u128, b: u128) -> u128 {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    let least = values.iter().min().filter(|_| values.len() > FEW);
    let others: HashSet<_> = values.iter().filter(|&value| Some(value) != least).collect();
    if others.len() <= FEW {
        1
    } else {
        others.into_iter().fold(0, |all, value| gcd(value.unsigned_abs(), all))
    }
}

/// What the edges look like, if they make a tree.
fn tree(starts: &[i128], ends: &[i128]) -> Option<String> {
    let walk = (starts.len() > FEW && starts.len() == ends.len()).then(|| walk(starts, ends))?;
    walk.is_tree.then(|| walk.phrase())
}

/// What a breadth-first search from the least vertex meets.
struct Walk {
    edges: usize,
    is_tree: bool,
    depth: usize,
    degree: usize,
}

fn walk(starts: &[i128], ends: &[i128]) -> Walk {
    let mut neighbours: HashMap<i128, Vec<i128>> = HashMap::new();
    for (&start, &end) in starts.iter().zip(ends) {
        neighbours.entry(start).or_default().push(end);
        neighbours.entry(end).or_default().push(start);
    }
    let degree = neighbours.values().map(Vec::len).max().unwrap_or(0);
    let mut level = Vec::from_iter(neighbours.keys().min().copied());
    let (vertices, mut depth) = (neighbours.len(), 0_usize);
    while !level.is_empty() {
        level = level.iter().filter_map(|vertex| neighbours.remove(vertex)).flatten().collect();
        level.retain(|vertex| neighbours.contains_key(vertex));
        depth += usize::from(!level.is_empty());
    }
    let is_tree = neighbours.is_empty() && vertices == starts.len() + 1;
    Walk { edges: starts.len(), is_tree, depth, degree }
}

impl Walk {
    fn phrase(&self) -> String {
        let Walk { edges, depth, degree, .. } = *self;
        match degree {
            _ if degree == edges => "edges in a star".to_owned(),
            2 if 2 * depth + 1 >= edges => "edges in a path".to_owned(),
            _ => format!("edges of depth {depth} and greatest degree {degree}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::choice::{Choice, columns};

    fn described(values: &[i128]) -> String {
        let request = Choice::request(Site(1), Kind::Number, 0, 99);
        let trace: Vec<_> =
            [0].iter().chain(values).map(|&value| Choice { value, ..request }).collect();
        describe(&columns(&trace), &|_| Some("a".into()))
    }

    #[test]
    fn columns_are_named_by_what_they_hold() {
        let cases: [(&[i128], _); 8] = [
            (&[7], "= 7"),
            (&[99, 99], "always the most"),
            (&[5, 5, 5, 5, 6], "all equal but one"),
            (&[1, 2, 2, 9], "ascending"),
            (&[9, 2, 1, 4], "falling and then rising"),
            (&[1, 2, 3, 1, 2, 3, 1, 2, 3], "with period 3"),
            (&[1, 14, 7, 21, 49, 35, 28], "multiples of 7"),
            (&[4, 1, 2, 9, 8, 3], "all different"),
        ];
        for (values, phrase) in cases {
            assert_eq!(described(values), format!("`a` {phrase}"));
        }
    }

    #[test]
    fn two_columns_that_make_a_tree_are_named_as_one() {
        let described = |pairs: [[i128; 2]; 5]| {
            let choice =
                |site, value| Choice { value, ..Choice::request(Site(site), Kind::Number, 0, 99) };
            let ends =
                pairs.into_iter().flat_map(|[one, other]| [choice(2, one), choice(3, other)]);
            describe(&columns(&Vec::from_iter([choice(1, 0)].into_iter().chain(ends))), &|_| {
                Some("a".into())
            })
        };
        assert_eq!(described([[1, 4], [4, 2], [6, 2], [3, 6], [5, 3]]), "edges in a path");
        assert_eq!(
            described([[1, 2], [2, 3], [3, 1], [4, 5], [5, 6]]),
            "`a` ascending, `a` all different"
        );
    }

    #[test]
    fn graphs_are_named_by_their_depth_and_degree() {
        let graph = |starts: &[i128], ends: &[i128]| walk(starts, ends).phrase();
        assert_eq!(graph(&[2, 1, 3], &[1, 3, 4]), "edges in a path");
        assert_eq!(graph(&[4, 4, 4], &[1, 2, 3]), "edges in a star");
        assert_eq!(graph(&[1, 2, 2, 4], &[2, 3, 4, 5]), "edges of depth 3 and greatest degree 3");
    }
}
