//! Rules on lists, words, sets and graphs, on one thread, beside the same games in memoised Python.

use std::process::Command;

use crate::{Result, grundy, least, peak, timed};

/// The function in `searches.py`, the game's title, and its position.
const GAMES: [(&str, &str, &str); 6] = [
    (
        "circular_nim",
        "Circular Nim (`list`)",
        "list h -> put(put(h,i,a),j,b) for i in indices(h) let j=(i+1)%len(h) for a in 0..h[i] for b in 0..h[j] \
         if a+b<h[i]+h[j] from 6 7 5 7 6 4",
    ),
    (
        "amalgamation_nim",
        "Amalgamation Nim (`heaps`)",
        "heaps h -> put(h,i,k) for i in indices(h) for k in 0..h[i]-1 \
         | drop(put(h,i,h[i]+h[j]),j) for j in indices(h) for i in 0..j-1 from 5 8 10 12 14 17",
    ),
    (
        "duotaire",
        "Duotaire (`word`)",
        "word s -> s[:i]+'001'+s[i+3:] for i in indices(s) if s[i:i+3]=='110' \
         | s[:i]+'100'+s[i+3:] for i in indices(s) if s[i:i+3]=='011' from 011011011011011011011011011011110",
    ),
    ("divisor_game", "The divisor game (`set`)", "set s -> s - {d for d in divisors(k)} for k in s from {1..29}"),
    (
        "domination",
        "The domination game (a graph)",
        "set s -> s-adj(v)-{v} for v in V if len(s & (adj(v) | {v}))>0 on grid 2x14 from all",
    ),
    (
        "toggle",
        "Toggle on a path (bits)",
        "m -> t for i in 0..28 if (m>>i)&1 let t=xor(m, (7<<i>>1)&(2^29-1)) if popcount(t)<popcount(m) from 536870911",
    ),
];

fn solving(position: &str) -> Command {
    let mut command = grundy("solve --threads 1 --moves 0 --json");
    command.arg(position);
    command
}

/// The bytes for a position are the growth of the program's peak memory, over the positions that Python stores.
pub fn speed() -> Result<()> {
    println!(
        "\n| Game | Positions | grundy | Python | Python / grundy | Bytes a position |\n|---|--:|--:|--:|--:|--:|"
    );
    let (at_rest, mut logarithms) = (peak(&mut solving("list h -> h[1:] if h from 1"))?.2, 0.0);
    for (name, title, position) in GAMES {
        let (answer, _, bytes) = peak(&mut solving(position))?;
        let (ours, mut positions) = (least(|| Ok(timed(&mut solving(position))?.1))?, 0.0);
        let python = least(|| {
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/bench/searches.py");
            let printed = timed(Command::new("python3").args(["-B", script, name]))?.0;
            let [seconds, value, stored] = Vec::from_iter(printed.split_whitespace())[..] else {
                return Err("Python gave no answer".into());
            };
            if serde_json::from_str::<serde_json::Value>(&answer)?["value"] != value {
                return Err(format!("the values of {name} disagree").into());
            }
            positions = stored.parse()?;
            Ok(seconds.parse()?)
        })?;
        let (ratio, each) = (python / ours, (bytes - at_rest) / positions);
        println!("| {title} | {positions} | {:.0} ms | {python:.1} s | {ratio:.0} | {each:.0} |", 1e3 * ours);
        logarithms += ratio.ln();
    }
    println!("| Geometric mean | | | | {:.0} | |", (logarithms / GAMES.len() as f64).exp());
    Ok(())
}
