//! Hints for amounts that are described in English, or by their first few members.

use super::constants::DOTS;
use crate::base::error::{Error, ErrorKind};
use crate::base::words::brief;
use crate::syntax::Scanner;

/// What people say, and how it is written. The first that occurs is taken.
const PHRASES: [(&[&str], &str); 16] = [
    (&["square", "k^2", "k**2", "k*k", "k²", "x^2", "i^2", "m^2"], "for any square, write `take squares`"),
    (&["cube", "k^3", "k**3", "k³", "x^3", "i^3", "m^3"], "for any cube, write `take cubes`"),
    (&["coprime", "relatively"], "for any amount that is coprime to the heap, write `take 1..n if gcd(k,n)==1`"),
    (&["prime"], "for any prime, write `take primes`"),
    (&["fib"], "for any Fibonacci number, write `take fibonacci`"),
    (&["triang"], "for any triangular number, write `take triangular`"),
    (&["power", "^k", "**k", "^i", "^x", "^m"], "for any power of 2, write `take powers(2)`"),
    (
        &["divisor", "factor"],
        "for any divisor of the heap, write `take divisors(n)`, and add `if k<n` for a proper one",
    ),
    (&["odd", "2k+1", "2k-1", "2*k+1", "2*k-1"], "for any odd amount, write `take 1..n if k%2==1`"),
    (&["even", "2k", "2*k"], "for any even amount, write `take 1..n if k%2==0`"),
    (&["multiple"], "for any multiple of 3, write `take 1..n if k%3==0`"),
    (&["half"], "the heap is n, so half of it is `n/2`, and at most half is `1..n/2`"),
    (&["or more", "at least", "more than"], "the heap is n, so 3 or more is `take 3..n`, and 3 to 6 is `take 3..6`"),
    (&["less", "fewer"], "a range includes both ends, so fewer than 7 is `take 1..6`"),
    (&["any"], "to take any amount, play `nim`; to leave some out, write `take all but 2,3`"),
    (
        &["stone", "token", "coin", "counter", "chip", "match", "stick", "object", "bean"],
        "write the amounts without a noun, as in `take 1, 3 or 4 from 7`",
    ),
];

/// Words and signs that are no part of any set of amounts, so that they are the cause wherever the reading fails.
const STRANGERS: [(&[&str], &str); 6] = [
    (&["but not", "without", "other than", "not "], "leave amounts out with a condition, as in `take 1..6 if k!=3`"),
    (&["through", "thru", ":", "..=", "..<"], "a range includes both its ends, and is written `1..6`"),
    (&["between"], "write a range with its ends, as in `take 2..n/2`, where n is the heap"),
    (&["either", "exactly"], "write the amounts alone, as in `take 1, 3 or 4 from 7`"),
    (&["<", "≤"], "at most 3 is `take 1..3`, and a condition comes after `if`"),
    (&[" of n", " of the"], "the heap is n, so a third of it is `n/3`, and at most a third is `1..n/3`"),
];

/// The first members of the families, by which a list with dots is known.
const BEGINNINGS: [([u64; 5], &str); 6] = [
    ([1, 4, 9, 16, 25], "squares"),
    ([1, 8, 27, 64, 125], "cubes"),
    ([2, 3, 5, 7, 11], "primes"),
    ([1, 3, 6, 10, 15], "triangular"),
    ([1, 2, 3, 5, 8], "fibonacci"),
    ([1, 1, 2, 3, 5], "fibonacci"),
];

/// The beginning of the amounts in lower case, without what follows `from` or `if`.
pub(super) fn amounts_text(scanner: &Scanner) -> String {
    let text = scanner.ahead().take(1000).collect::<String>().to_ascii_lowercase();
    let end = text.find("from").into_iter().chain(text.find(" if ")).min();
    text[..end.unwrap_or(text.len())].to_owned()
}

/// Many problems write the range from 1 to 6 as `[1,6]`. A list that a program prints has a space after its comma.
pub(super) fn note_interval(scanner: &mut Scanner) {
    let text = amounts_text(scanner);
    let Some(inside) = text.trim_end().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else { return };
    let Some((least, most)) = inside.split_once(',') else { return };
    let are_neighbours =
        matches!([least, most].map(str::parse::<u64>), [Ok(least), Ok(most)] if most <= least.saturating_add(1));
    if !are_neighbours && !most.contains([',', ' ']) && !inside.contains("..") {
        let (inside, range) = (brief(inside), brief(format!("{least}..{most}")));
        scanner.note(format!("`[{inside}]` is read as two amounts; for the interval, write `{range}`"));
    }
}

/// The error with a better hint, if the amounts suggest one. They come next.
pub(super) fn improved(error: Error, scanner: &Scanner) -> Error {
    let text = amounts_text(scanner);
    let Some(span) = error.span().filter(|_| error.kind() == ErrorKind::Input) else { return error };
    let is_in_amounts =
        scanner.slice(scanner.at()..span.start.max(scanner.at())).chars().count() < text.chars().count();
    let hint = if error.message() == DOTS {
        continued(&text)
    } else if text.is_empty() && scanner.ahead().take(4).eq("from".chars()) {
        Some("the amounts come first, and `from` comes before the heaps, as in `take 1 to 3 from 21`".into())
    } else if is_in_amounts {
        let is_at_a_word = scanner.slice(span).starts_with(char::is_alphabetic);
        let phrases = if is_at_a_word { &PHRASES[..] } else { &[] };
        let mut all = phrases.iter().chain(&STRANGERS);
        all.find(|(said, _)| said.iter().any(|said| text.contains(said))).map(|(_, hint)| (*hint).to_owned())
    } else {
        None
    };
    match hint {
        Some(hint) => error.with_hint(hint),
        None => error,
    }
}

/// How to write the set that a list with dots seems to begin.
fn continued(text: &str) -> Option<String> {
    let dots = ["...", "…", "\\dots", "\\ldots", "\\cdots", "etc"].iter().filter_map(|dots| text.find(dots)).min()?;
    let numbers = |text: &str| {
        Vec::from_iter(text.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse::<u64>().ok()))
    };
    let (listed, last) = (numbers(&text[..dots]), numbers(&text[dots..]).pop());
    let [first, second, ..] = listed[..] else { return None };
    let (step, end) = (second.saturating_sub(first), last.map_or("n".into(), |last| last.to_string()));
    let to = last.map(|last| format!(" to {last}")).unwrap_or_default();
    let ratio = second.checked_div(first)?;
    let set = if step > 0 && listed.windows(2).all(|pair| pair[0].checked_add(step) == Some(pair[1])) {
        let condition = if step > 1 { format!(" if k%{step}=={}", first % step) } else { String::new() };
        format!("{first}..{end}{condition}")
    } else if let Some((_, name)) = BEGINNINGS.iter().find(|(known, _)| known.iter().zip(&listed).all(|(a, b)| a == b))
    {
        format!("{name}{to}")
    } else if ratio > 1
        && (first == 1 || first == ratio)
        && listed.windows(2).all(|pair| pair[0].checked_mul(ratio) == Some(pair[1]))
    {
        format!("powers({ratio}){to}{}", if first == 1 { "" } else { " if k>1" })
    } else {
        return None;
    };
    Some(format!("did you mean `take {set}`?"))
}
