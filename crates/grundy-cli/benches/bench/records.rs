//! Long runs: how they use a second core, the published periods, and subtraction games beside a plain loop.

use std::hint::black_box;
use std::process::Stdio;
use std::time::Instant;

use serde_json::Value;

use crate::{Result, grundy, least, peak, scratch, timed};

/// Turns that alternate, so that a slow spell of the machine meets each setting alike.
const TURNS: usize = 7;
const SETS: [&[usize]; 3] =
    [&[1, 118, 187, 304, 305], &[200, 800, 2401, 3201], &[3, 8, 35, 65, 113, 137, 185, 215, 242, 247, 250]];

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub fn threads() -> Result<()> {
    println!(
        "\n| Game | Last heap | One thread | Two threads | Gain | Gain of two processes |\n|---|--:|--:|--:|--:|--:|"
    );
    for (code, last) in [("0.6", "4e6"), ("0.014", "2e6"), ("0.007", "2e5"), ("0.06", "2e5"), ("0.76", "1.5e5")] {
        let command = |threads: u8| grundy(&format!("values {code} --to {last} --summary --threads {threads}"));
        let [mut one, mut two, mut pair] = [(); 3].map(|()| Vec::new());
        for _ in 0..TURNS {
            one.push(timed(&mut command(1))?.1);
            two.push(timed(&mut command(2))?.1);
            // What the machine gives to work that shares nothing.
            let (start, mut other) = (Instant::now(), command(1).stdout(Stdio::null()).spawn()?);
            timed(&mut command(1)).and(other.wait().map_err(Into::into))?;
            pair.push(start.elapsed().as_secs_f64() / 2.0);
        }
        let [one, two, pair] = [one, two, pair].map(median);
        println!("| {code} | {last} | {one:.2} s | {two:.2} s | {:.2} | {:.2} |", one / two, one / pair);
    }
    Ok(())
}

pub fn periods() -> Result<()> {
    println!(
        "\n| Game | Preperiod | Period | Heaps | Time | Peak memory | `verify` | Its memory |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    );
    let path = scratch("period.json");
    for code in ["4.064", "0.376", "0.354", "0.454", "0.104", "0.054"] {
        let mut command = grundy(&format!("period {code} --to 1e9 --memory 2G --json --certificate"));
        let (output, seconds, memory) = peak(command.arg(&path))?;
        let found: Value = serde_json::from_str(&output)?;
        let [preperiod, period] = ["preperiod", "period"].map(|name| found[name].as_str().unwrap_or("none"));
        let (_, checking, its_memory) = peak(grundy("verify --time 1h").arg(&path))?;
        println!(
            "| {code} | {preperiod} | {period} | {} | {seconds:.2} s | {:.0} MiB | {checking:.1} s | {:.0} MiB |",
            found["computed_to"],
            memory / 1048576.0,
            its_memory / 1048576.0
        );
    }
    Ok(())
}

/// The sum of the values, with the options of a heap as bits of a register.
fn plain_sum(amounts: &[usize], len: usize) -> u64 {
    let mut values: Vec<u8> = Vec::with_capacity(len);
    for heap in 0..len {
        let reached = amounts.iter().filter_map(|&amount| values.get(heap.wrapping_sub(amount)));
        values.push(reached.fold(0u32, |options, &value| options | 1 << value).trailing_ones() as u8);
    }
    values.iter().map(|&value| u64::from(value)).sum()
}

pub fn subtraction() -> Result<()> {
    const LAST: usize = 200_000_000;
    println!("\n| Rule | Rust loop | grundy | Ratio |\n|---|--:|--:|--:|");
    for amounts in SETS {
        let rule = format!("take {}", Vec::from_iter(amounts.iter().map(usize::to_string)).join(","));
        let mut summary = Value::Null;
        let ours = least(|| {
            let (output, seconds) = timed(&mut grundy(&format!("values {rule} --to {LAST} --summary --json")))?;
            summary = serde_json::from_str(&output)?;
            Ok(seconds)
        })?;
        let theirs = least(|| {
            let (start, sum) = (Instant::now(), plain_sum(black_box(amounts), LAST + 1));
            if summary["sum"].as_str() != Some(&sum.to_string()) || summary["ground"] != "table" {
                return Err(format!("`{rule}` disagrees with the loop, or ends early with a period").into());
            }
            Ok(start.elapsed().as_secs_f64())
        })?;
        println!("| `{rule}` | {theirs:.2} s | {ours:.2} s | {:.1} |", theirs / ours);
    }
    Ok(())
}
