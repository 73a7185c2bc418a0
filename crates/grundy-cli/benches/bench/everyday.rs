//! Everyday questions, beside the plain loops of `loops.rs`. Both run as processes, on one thread.

use std::process::Command;

use crate::rules::WYTHOFF;
use crate::{Result, grundy, least, loops, timed};

const THREE_HEAPS: &str = "(a,b,c) -> (a-k,b,c) for k in 1..a | (a,b-k,c) for k in 1..b | (a,b,c-k) for k in 1..c \
    | (a-k,b-k,c) for k in 1..a | (a-k,b,c-k) for k in 1..a | (a,b-k,c-k) for k in 1..b | (a-k,b-k,c-k) for k in 1..a";

/// The command's words, the field of its JSON that has the answer, and a loop that finds the same.
type Question = (&'static str, &'static str, fn() -> String);

const QUESTIONS: [Question; 16] = [
    ("solve chomp 7x8 --misere --moves 0", "outcome", || loops::misere_chomp(7, 8)),
    ("solve chomp 12x12 --misere --moves 0", "outcome", || loops::misere_chomp(12, 12)),
    ("solve cram 4x7 --misere --moves 0", "outcome", || loops::misere_cram(4, 7)),
    ("solve wythoff 2000 1500 --misere --moves 0", "outcome", || loops::misere_wythoff(2000, 1500)),
    ("losing wythoff --misere --to 3000 --sum a+b", "sum", || loops::wythoff_sum(3000, true)),
    ("losing WYTHOFF --to 6000 --sum a+b", "sum", || loops::wythoff_sum(6000, false)),
    ("losing THREE_HEAPS --to 1000 --where a<=b<=c --sum a+b+c", "sum", || loops::three_heaps_sum(1000)),
    ("losing take triangular --to 1e7 --sum n", "sum", || loops::triangular_sum(10_000_000)),
    ("losing take primes --misere --to 1e6 --sum n", "sum", || loops::misere_primes_sum(1_000_000)),
    ("losing take divisors(n) if k<n --to 1e6 --sum n", "sum", || loops::divisors_sum(1_000_000)),
    ("losing (n,m) -> (n-k,2*k) for k in 1..m --to 1000 --sum n", "sum", || loops::fibonacci_sum(1000)),
    ("values take 1..n if xor(k,n)==k+n --to 20000 --summary", "sum", || loops::disjoint_bits(20_000)),
    ("values 0.3F --to 3000 --summary", "sum", || loops::hexadecimal(3000)),
    ("values grundys-game --to 50000 --summary", "sum", || loops::grundys_game(50_000)),
    ("values take 1..n/3 --to 1e7 --summary", "sum", || loops::third(10_000_000)),
    ("solve WYTHOFF from (500,400) --moves 0", "value", || loops::wythoff_values(500, 400)[501 * 401 - 1].to_string()),
];

/// Prints the answer of one loop. The benchmark starts itself again for that.
pub fn run_loop(number: usize) {
    println!("{}", QUESTIONS[number].2());
}

pub fn speed() -> Result<()> {
    println!("\n| `grundy` | Loop | grundy | Ratio |\n|---|--:|--:|--:|");
    let mut logarithms = 0.0;
    for (number, (shown, field, _)) in QUESTIONS.iter().enumerate() {
        let words = shown.replace("WYTHOFF", WYTHOFF).replace("THREE_HEAPS", THREE_HEAPS) + " --threads 1 --json";
        let mut expected = String::new();
        let theirs = least(|| {
            let (printed, seconds) =
                timed(Command::new(std::env::current_exe()?).args(["--loop", &number.to_string()]))?;
            expected = printed;
            Ok(seconds)
        })?;
        let ours = least(|| {
            let (printed, seconds) = timed(&mut grundy(&words))?;
            let answer = serde_json::from_str::<serde_json::Value>(&printed)?[field].to_string();
            if answer.trim_matches('"') == expected.trim() {
                Ok(seconds)
            } else {
                Err(format!("`{shown}` gives {answer}, and the loop {expected}").into())
            }
        })?;
        println!("| `{shown}` | {:.0} ms | {:.0} ms | {:.1} |", 1e3 * theirs, 1e3 * ours, theirs / ours);
        logarithms += (theirs / ours).ln();
    }
    println!("| Geometric mean | | | **{:.1}** |", (logarithms / QUESTIONS.len() as f64).exp());
    Ok(())
}
