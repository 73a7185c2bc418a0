//! Misère quotients. Their one peer, MisereSolver, is in no registry, so these are times alone.

use serde_json::Value;

use crate::{Result, grundy, least, peak};

pub fn speed() -> Result<()> {
    println!("\n| `grundy quotient` | Status | Order | Losing | Time | Peak memory |\n|---|---|--:|--:|--:|--:|");
    for words in ["0.75", "0.34", "0.123", "0.77", "0.15", "0.07 --to 33", "0.4107"] {
        let (mut found, mut bytes) = (Value::Null, 0.0);
        let seconds = least(|| {
            let (output, seconds, used) = peak(&mut grundy(&format!("quotient {words} --json")))?;
            (found, bytes) = (serde_json::from_str(&output)?, used);
            Ok(seconds)
        })?;
        let (status, order, losing) =
            (found["status"].as_str().unwrap_or_default(), &found["order"], &found["losing_elements"]);
        println!(
            "| `{words}` | {status} | {order} | {losing} | {:.0} ms | {:.0} MiB |",
            1e3 * seconds,
            bytes / 1048576.0
        );
    }
    Ok(())
}
