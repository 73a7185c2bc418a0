//! Runs that are killed, interrupted, starved of disk, or given the wrong file.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use super::*;

fn wait_until(mut condition: impl FnMut() -> bool) {
    assert!((0..60_000).inspect(|_| sleep(Duration::from_millis(2))).any(|_| condition()));
}

fn has_work(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() > 1000)
}

/// Kills the command at random moments, which come later and later, until it gets to its end.
pub fn killed_until_done(words: &str, seed: u64) -> (Run, u32) {
    let mut dice = fastrand::Rng::with_seed(seed);
    for kills in 0.. {
        let mut child = start(words);
        sleep(Duration::from_micros(dice.u64(..30_000 * (1 + u64::from(kills)))));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        if let Some(code) = output.status.code() {
            return (Run { code, out: output.stdout, err: String::from_utf8(output.stderr).unwrap() }, kills);
        }
    }
    unreachable!()
}

#[test]
fn a_run_that_is_killed_at_random_moments_ends_as_an_unbroken_one() {
    for (seed, words) in (0..).zip([
        "values 0.6 --to 3e5 --summary",
        "values 0.104 --to 6e6 --summary --memory 2M",
        "values 0.06 --to 4e4 --summary",
        "period 0.354 --to 3e7 --memory 8M",
        "period take 40,160,481,641 --memory 128K",
        "solve cram 5x7 --moves 1",
        "solve chomp 11x11",
    ]) {
        let folder = tempfile::tempdir().unwrap();
        let flags = format!("--checkpoint {} --checkpoint-every 5ms", folder.path().join("run").display());
        let (resumed, kills) = killed_until_done(&format!("{words} --json {flags}"), seed);
        assert_eq!((resumed.code, resumed.objects(), resumed.err.as_str()), (0, vec![object(words)], ""), "{words}");
        assert!(kills > 0, "{words}");
    }
}

#[test]
fn a_larger_range_extends_and_a_smaller_one_is_answered() {
    let folder = tempfile::tempdir().unwrap();
    let flags = format!("--memory 1M --checkpoint {}", folder.path().join("run").display());
    for question in
        ["--to 1000", "--to 3e5 --summary", "--to 5e5", "--to 2e5 --summary", "--to 9", "--to 1e6 --summary"]
    {
        assert_eq!(object(&format!("values 0.104 {question} {flags}")), object(&format!("values 0.104 {question}")));
    }
    assert_eq!(object(&format!("period 0.104 --to 2e6 {flags}")), object("period 0.104 --to 2e6"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_signal_saves_the_work_and_a_second_process_is_refused() {
    for name in ["INT", "TERM"] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run");
        let words = format!("period 0.06 --to 1e9 --checkpoint {}", path.display());
        let child = start(&format!("{words} --checkpoint-every 1h"));
        wait_until(|| path.exists());
        let (before, second) = (fs::read(&path).unwrap(), run(&words));
        assert!(second.code == 1 && second.err.contains("another process is using it"), "{}", second.err);
        assert_eq!(fs::read(&path).unwrap(), before);
        signal(&child, name);
        let stopped = finish(child);
        assert!(stopped.code == 130 && stopped.err.contains("the work is saved in"), "{}", stopped.err);
        assert!(has_work(&path));
        assert_eq!(
            object(&format!("values 0.06 --to 500 --checkpoint {}", path.display())),
            object("values 0.06 --to 500")
        );
    }
}

#[test]
fn the_wrong_file_is_refused_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    let with = |words: &str| run(&format!("{words} --checkpoint {}", path.display()));
    assert_eq!(with("values 0.06 --to 2000 --summary").code, 0);
    let good = fs::read(&path).unwrap();
    let changed = |place: usize| [&good[..place], &[good[place] ^ 2], &good[place + 1..]].concat();
    for (bytes, words, reason) in [
        (good.clone(), "values 0.6", "it is for 0.06, and not for 0.6"),
        (good.clone(), "solve cram 3x3", "it is for 0.06, and not for cram 3x3"),
        (changed(1000), "period 0.06 --to 99", "it is damaged"),
        (changed(18), "values 0.06", "it has version 3"),
        (good[..1000].to_vec(), "values 0.06", "it is cut short"),
        (b"my notes\n".to_vec(), "values 0.06", "it is not a grundy checkpoint"),
        (Vec::new(), "values 0.06", "it is not a grundy checkpoint"),
    ] {
        fs::write(&path, &bytes).unwrap();
        let refused = with(words);
        assert!(refused.code == 1 && refused.out.is_empty() && refused.err.contains(reason), "{}", refused.err);
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
    fs::remove_file(&path).unwrap();
    let to_the_same = format!("values 0.6 --output {}", path.display());
    for words in ["solve nim 3", "solve cram 3x3 --misere", "solve -", "values wythoff", &to_the_same] {
        assert_eq!((with(words).code, path.exists()), (2, false), "{words}");
    }
}

/// A limit on the size of files fails a write as a full disk does.
#[test]
fn a_full_disk_leaves_the_last_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    let words = |question: &str| format!("values 0.06 {question} --summary --checkpoint {}", path.display());
    assert_eq!(run(&words("--to 2000")).code, 0);
    let good = fs::read(&path).unwrap();
    for (question, is_answered) in [("--to 2e4", true), ("--to 1e8 --checkpoint-every 1s", false)] {
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {}", words(question));
        let output = Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_grundy")]).output().unwrap();
        assert_eq!((output.status.code(), !output.stdout.is_empty()), (Some(1), is_answered));
        assert!(String::from_utf8_lossy(&output.stderr).contains("it still holds the last save"));
        assert_eq!((fs::read(&path).unwrap(), fs::read_dir(folder.path()).unwrap().count()), (good.clone(), 1));
    }
    assert_eq!(object(&words("--to 3000")), object("values 0.06 --to 3000 --summary"));
}

#[test]
fn only_a_proved_period_gets_a_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("period.json");
    let unproved = run(&format!("period 0.6 --to 999 --certificate {}", path.display()));
    assert!(unproved.code == 0 && unproved.text().contains("No certificate") && !path.exists());
    assert_eq!(object(&format!("period 0.156 --certificate {}", path.display()))["period"], "349");
    assert_eq!(object(&format!("verify {}", path.display()))["valid"], true);
    let forged = fs::read_to_string(&path).unwrap().replace("\"3479\"", "\"3478\"");
    let refused = feed("verify - --json", forged.as_bytes());
    assert_eq!((refused.code, &refused.objects()[0]["valid"]), (1, &json!(false)));
}
