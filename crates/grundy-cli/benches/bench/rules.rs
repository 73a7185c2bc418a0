//! Typed rules, beside plain Python and the same loops written in Rust.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use crate::loops::{table, wythoff_values};
use crate::{Result, grundy, least, timed};

pub const WYTHOFF: &str = "(a,b) -> (a-k,b) for k in 1..a | (a,b-k) for k in 1..b | (a-k,b-k) for k in 1..a";

type Loop = fn(usize) -> Vec<u32>;

const GAMES: [(&str, &str, usize, Loop); 4] = [
    ("squares", "take squares", 300_000, |last| {
        subtraction(last, (1..=last.isqrt()).map(|root| root * root).collect())
    }),
    ("primes", "take primes", 50_000, |last| {
        subtraction(last, (2..=last).filter(|n| (2..=n.isqrt()).all(|d| n % d != 0)).collect())
    }),
    ("divisors", "take divisors(n) if k<n", 100_000, divisors),
    ("wythoff", WYTHOFF, 300, |last| wythoff_values(last, last)),
];

pub fn speed() -> Result<()> {
    println!(
        "\n| Rule | To | grundy | Python | Python / grundy | Rust loop | grundy / Rust |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for (name, rule, last, by_hand) in GAMES {
        let listed = timed(&mut grundy(&format!("values {rule} --to {last} --format list")))?.0;
        let values: Vec<u32> = listed.split([',', ' ', '\n']).filter_map(|value| value.parse().ok()).collect();
        let agreed =
            |same: bool, seconds| if same { Ok(seconds) } else { Err(format!("the values of {name} disagree").into()) };
        let ours = least(|| Ok(timed(&mut grundy(&format!("values {rule} --to {last} --summary")))?.1))?;
        let python = least(|| {
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/bench/plain.py");
            let printed = timed(Command::new("python3").args([script, name, &last.to_string()]))?.0;
            let (seconds, theirs) = printed.split_once('\n').ok_or("Python gave no time")?;
            agreed(
                theirs.split_whitespace().map(str::parse).eq(values.iter().map(|&value| Ok(value))),
                seconds.trim().parse()?,
            )
        })?;
        let rust = least(|| {
            let start = Instant::now();
            let theirs = by_hand(black_box(last));
            let seconds = start.elapsed().as_secs_f64();
            agreed(theirs == values, seconds)
        })?;
        let shown = if rule == WYTHOFF { "Wythoff's game, as an arrow rule".into() } else { format!("`{rule}`") };
        let [ours_ms, rust_ms] = [ours, rust].map(|seconds| 1e3 * seconds);
        println!(
            "| {shown} | {last} | {ours_ms:.0} ms | {python:.1} s | {:.0} | {rust_ms:.0} ms | {:.1} |",
            python / ours,
            ours / rust
        );
    }
    Ok(())
}

fn subtraction(last: usize, amounts: Vec<usize>) -> Vec<u32> {
    table(last + 1, |n, values, seen| {
        amounts.iter().take_while(|&&k| k <= n).for_each(|k| seen[values[n - k] as usize] = n)
    })
}

fn divisors(last: usize) -> Vec<u32> {
    table(last + 1, |n, values, seen| {
        let pairs = (1..=n.isqrt()).filter(|d| n % d == 0).flat_map(|d| [d, n / d]);
        pairs.filter(|&k| k < n).for_each(|k| seen[values[n - k] as usize] = n);
    })
}
