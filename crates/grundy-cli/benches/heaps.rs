//! `cargo bench`: the program beside ogsolve, then its memory and its latency. See `docs/benchmark.md`.
//!
//! `cargo bench -- speed` (or `memory`, `latency`) runs one part. `cargo bench -- 0.127:1e6` races other games.

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use wait4::Wait4;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SUITE: &str = "0.6:1e6 0.161:2e6 0.14:5e5 0.354:4e6 0.376:3e5 0.106:5e6 0.104:1e7 0.007:1e5 0.06:1e5 0.76:6e4";
const PEER_VERSION: &str = "0.0.7";
const METHODS: [&str; 3] = ["rc2", "rc", "naive"];
const CAP: Duration = Duration::from_secs(120);
/// Each time is the least of this many runs, for both programs.
const RUNS: usize = 3;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without the flag.
    if !args.iter().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let words: Vec<&str> = args.iter().map(String::as_str).filter(|arg| !arg.starts_with('-')).collect();
    let (games, parts): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| word.contains(':'));
    if let Some(other) = parts.iter().find(|part| !["speed", "memory", "latency"].contains(part)) {
        return Err(format!("expected speed, memory, latency or CODE:HEAP, but found {other}").into());
    }
    let wanted = |part| words.is_empty() || parts.contains(&part);
    // First, while this process is small: a child's peak memory starts from its parent's.
    if wanted("memory") {
        memory()?;
    }
    if wanted("latency") {
        latency()?;
    }
    if !games.is_empty() {
        speed(&games)?;
    } else if wanted("speed") {
        speed(&SUITE.split(' ').collect::<Vec<_>>())?;
    }
    Ok(())
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn grundy(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command.args(words.split(' '));
    command
}

/// The output, and the seconds from the start of the process to its end.
fn timed(command: &mut Command) -> Result<(String, f64)> {
    let start = Instant::now();
    let output = command.stderr(Stdio::inherit()).output()?;
    let seconds = start.elapsed().as_secs_f64();
    if !output.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok((String::from_utf8(output.stdout)?, seconds))
}

fn least(mut run: impl FnMut() -> Result<f64>) -> Result<f64> {
    (0..RUNS).try_fold(f64::INFINITY, |least, _| Ok(run()?.min(least)))
}

fn install_peer() -> Result<PathBuf> {
    let root = scratch("ogsolve");
    let mut install = Command::new(env!("CARGO"));
    install.args(["install", "--quiet", "ogsolve", "--version", PEER_VERSION, "--root"]).arg(&root);
    timed(install.env("RUSTFLAGS", "-C target-cpu=native").env_remove("CARGO_ENCODED_RUSTFLAGS"))?;
    Ok(root.join("bin/ogsolve"))
}

/// The peer's own figure for its calculation, or `None` if it passes `cap`.
fn peer_seconds(command: &mut Command, cap: Duration) -> Result<Option<f64>> {
    let (start, mut child) = (Instant::now(), command.stdout(Stdio::piped()).spawn()?);
    while child.try_wait()?.is_none() {
        if start.elapsed() > cap {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    let report = String::from_utf8(child.wait_with_output()?.stdout)?;
    let time = report.split_once("calculation time: ").ok_or("ogsolve gave no time")?.1.trim();
    Ok(Some(humantime::parse_duration(time)?.as_secs_f64()))
}

fn speed(games: &[&str]) -> Result<()> {
    let peer = install_peer()?;
    println!(
        "\n| Game | Last heap | ogsolve | Method | grundy | Ratio | One thread | Ratio |\n|---|--:|--:|---|--:|--:|--:|--:|"
    );
    let mut ratios = Vec::new();
    for game in games {
        let (code, typed) = game.split_once(':').ok_or("expected CODE:HEAP")?;
        let last = grundy::parse_number(typed)?.to_string();
        let ogsolve = |method: &str| {
            let mut command = Command::new(&peer);
            command.args([code, "-n", &last, "-m", method]);
            command
        };
        let mut best: Option<(f64, &str)> = None;
        for method in METHODS {
            // A method that takes a quarter longer than another has lost.
            let cap = best.map_or(CAP, |(seconds, _)| Duration::from_secs_f64(1.25 * seconds + 0.1));
            for _ in 0..RUNS {
                let Some(seconds) = peer_seconds(&mut ogsolve(method), cap)? else { break };
                best = best.filter(|&(least, _)| least <= seconds).or(Some((seconds, method)));
            }
        }
        let (theirs, method) = best.ok_or("every method of ogsolve passed the cap")?;
        let printed = timed(ogsolve(method).arg("--print-nimbers"))?.0;
        let expected =
            printed.lines().find_map(|line| line.trim().strip_prefix("nimbers: ")).ok_or("ogsolve gave no values")?;
        let [all, one] =
            ["", " --threads 1"].map(|threads| race(&format!("values {code} --to {last}{threads}"), expected));
        let (all, one) = (all?, one?);
        let (ratio, single) = (theirs / all, theirs / one);
        println!(
            "| {code} | {typed} | {theirs:.2} s | {method} | {all:.3} s | {ratio:.1} | {one:.3} s | {single:.1} |"
        );
        ratios.push([ratio, single]);
    }
    let mean = |column: usize| (ratios.iter().map(|row| row[column].ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("| Geometric mean | | | | | **{:.1}** | | **{:.1}** |", mean(0), mean(1));
    Ok(())
}

/// Our seconds for a `values` command, once every value has been held to `expected`.
fn race(words: &str, expected: &str) -> Result<f64> {
    let listed = timed(&mut grundy(&format!("{words} --format list")))?.0;
    if !listed.trim().split(", ").eq(expected.split_whitespace()) {
        return Err(format!("`{words}` disagrees with ogsolve").into());
    }
    least(|| {
        let (summary, seconds) = timed(&mut grundy(&format!("{words} --summary --json")))?;
        if serde_json::from_str::<Value>(&summary)?["ground"] != "table" {
            return Err(format!("`{words}` ends early with a period, so the race would be unfair").into());
        }
        Ok(seconds)
    })
}

fn memory() -> Result<()> {
    println!("\n| Heaps of 0.161 | Time | Time a heap | Peak memory | Memory a heap |\n|--:|--:|--:|--:|--:|");
    for heaps in [1e7, 1e8] {
        let start = Instant::now();
        let used = grundy(&format!("values 0.161 --to {heaps} --summary")).stdout(Stdio::null()).spawn()?.wait4()?;
        let (seconds, peak) = (start.elapsed().as_secs_f64(), used.rusage.maxrss as f64);
        if !used.status.success() {
            return Err("the run failed".into());
        }
        println!(
            "| {heaps:e} | {seconds:.2} s | {:.0} ns | {:.0} MiB | {:.1} bytes |",
            1e9 * seconds / heaps,
            peak / 1048576.0,
            peak / heaps
        );
    }
    Ok(())
}

fn latency() -> Result<()> {
    let heaps = scratch("heaps.txt");
    let sizes = (1..=200_000u64).map(|place| format!(" {}", place.wrapping_mul(0x9e37_79b9_7f4a_7c15) % 10u64.pow(18)));
    fs::write(&heaps, format!("nim{}\n", sizes.collect::<String>()))?;
    println!("\n| Command | Median of 21 runs |\n|---|--:|");
    for words in [
        "solve kayles 13 + nim 5 7 + take 1,3,4 from 20",
        "solve kayles 10^100",
        "period 0.16",
        "solve -",
        "solve - --json",
    ] {
        let run = |_| Ok(timed(grundy(words).stdin(File::open(&heaps)?).stdout(Stdio::null()))?.1);
        let mut times = (0..21).map(run).collect::<Result<Vec<f64>>>()?;
        times.sort_by(f64::total_cmp);
        let input = if words.starts_with("solve -") { ", on 200,000 Nim heaps below 10^18" } else { "" };
        println!("| `{words}`{input} | {:.1} ms |", 1e3 * times[times.len() / 2]);
    }
    Ok(())
}
