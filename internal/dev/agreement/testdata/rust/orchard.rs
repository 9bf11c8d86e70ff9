//! Counts the fruit of some trees.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display};

const LIMIT: usize = 0xff_usize << 2;

/// What a tree bears.
#[derive(Debug, Clone, PartialEq)]
pub enum Fruit<'a> {
    Apple { grams: f64, grade: char },
    Other(&'a str),
}

macro_rules! total {
    ($($count:expr),*) => { 0 $(+ $count)* };
}

impl<'a> Display for Fruit<'a> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Apple { grams, grade: 'a'..='c' } if *grams > 1.5e2 => write!(f, "{grams:.1} g\n"),
            Self::Apple { .. } => f.write_str(r#"a "small" one"#),
            Self::Other(name) => name.fmt(f),
        }
    }
}

pub(crate) async fn count<T>(rows: &BTreeMap<String, Vec<T>>) -> Option<usize>
where
    T: Eq + std::hash::Hash,
{
    let mut sum = total!(1, 2); /* the /* two */ by the gate */
    for (_, row) in rows.iter().filter(|(name, _)| !name.is_empty()) {
        sum += row[1..].iter().collect::<HashSet<_>>().len();
    }
    let Some(first) = rows.keys().next() else { return None };
    if first.as_bytes()[0] == b'\t' { None } else { Some(sum.min(LIMIT)) } // capped
}
