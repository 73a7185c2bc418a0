//! Names for the elements of a quotient, and relations among its generators.

use std::collections::HashSet;

use itertools::Itertools;

use super::check::{Claim, Element};

#[derive(Clone)]
pub(super) struct Presentation {
    /// For each element, its least word: by length, and then by the alphabet.
    pub names: Vec<String>,
    /// The elements in that order.
    pub order: Vec<Element>,
    /// Each word that is no name though all its factors are, with its element.
    pub relations: Vec<(String, Element)>,
}

/// A word is its generators in rising order. After z come a1, b1, and so on.
fn written(word: &[usize]) -> String {
    let power = |(count, generator): (usize, &usize)| {
        let round = if *generator < 26 { String::new() } else { (generator / 26).to_string() };
        let power = if count > 1 { format!("^{count}") } else { String::new() };
        format!("{}{round}{power}", char::from(b'a' + (generator % 26) as u8))
    };
    if word.is_empty() { "1".into() } else { word.iter().dedup_with_count().map(power).collect() }
}

impl Presentation {
    pub fn new(claim: &Claim) -> Self {
        let (mut names, mut relations) = (vec![String::new(); claim.is_losing.len()], Vec::new());
        let (mut words, mut is_name) = (vec![(Vec::new(), 0)], HashSet::from([Vec::new()]));
        names[0] = written(&[]);
        for done in 0..names.len() {
            let Some((word, element)) = words.get(done).cloned() else { break };
            for generator in word.last().copied().unwrap_or(0)..claim.generators.len() {
                let (longer, product) =
                    ([&word[..], &[generator]].concat(), claim.generators[generator].1[usize::from(element)]);
                let mut places = (0..word.len()).filter(|&place| longer[place] != longer[place + 1]);
                if !places.all(|place| is_name.contains(&[&longer[..place], &longer[place + 1..]].concat())) {
                    continue;
                } else if names[usize::from(product)].is_empty() {
                    names[usize::from(product)] = written(&longer);
                    is_name.insert(longer.clone());
                    words.push((longer, product));
                } else {
                    relations.push((written(&longer), product));
                }
            }
        }
        Self { names, order: words.into_iter().map(|(_, element)| element).collect(), relations }
    }
}
