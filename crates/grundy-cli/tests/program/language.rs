//! Rules on lists, words, sets and graphs.

use super::{feed, object, run};

const CANDY: &str = "heaps h -> h[:-1] if len(h)>0 | (x-1 for x in h) if len(h)>0";
const STRINGS: &str = "word s -> [s[:i], s[i+len(w):]] for w in 'ab','bca','c' for i in indices(s) if s[i:i+len(w)]==w";
const NODE_KAYLES: &str = "set s -> parts(s - adj(v) - {v}) for v in s";
const SHIRITORI: &str = "loopy word s -> w for w in 'abcd','bcda','ada' if w[:3]==s[-3:]";

#[test]
fn each_kind_of_position_has_its_value_and_its_winning_moves() {
    for (position, value, wins) in [
        (format!("{CANDY} from 5 0 2 7 2 6"), "1", 2),
        ("list h -> drop(h,i) for i in indices(h) if h!=sorted(h) from 5 3 2 1 4".into(), "0", 0),
        ("set s -> s - divisors(k) for k in s from {1..12}".into(), "8", 2),
        (format!("{NODE_KAYLES} on grid 3x5 from all"), "3", 1),
        ("(v, set seen) -> (w, (seen | {w})) for w in adj(v) - seen on grid 3x3 from (1, {1})".into(), "1", 3),
        ("m -> ((m >> k) | (m & (2^(k-1) - 1))) for k in 1..bit_length(m) from 9".into(), "2", 1),
    ] {
        let answer = object(&format!("solve {position}"));
        let moves = answer["winning_moves"].as_array().unwrap();
        assert_eq!((answer["value"].as_str(), moves.len()), (Some(value), wins), "{position}");
        for made in moves {
            assert_eq!(object(&format!("solve {}", made["to"].as_str().unwrap()))["outcome"], "P");
        }
    }
}

#[test]
fn a_typed_game_plays_as_the_built_in_one_in_sums_and_in_misere_play() {
    for (graph, beside) in [("grid 3x3", "nim 1"), ("petersen 5 2", "kayles 4"), ("path 7", "nim 2 2")] {
        for flag in ["", " --misere"] {
            let [typed, built_in] = [format!("{NODE_KAYLES} on {graph} from all"), format!("node-kayles {graph}")]
                .map(|game| object(&format!("solve {game} + {beside}{flag}")));
            assert_eq!((&typed["outcome"], &typed["value"]), (&built_in["outcome"], &built_in["value"]), "{graph}");
        }
    }
    assert_eq!(object(&format!("solve {CANDY} from 1 2 3 --misere"))["outcome"], "P");
}

#[test]
fn a_loopy_rule_has_draws_and_without_the_word_a_cycle_is_an_error() {
    for (start, outcome) in [("abcd", "N"), ("ada", "D"), ("ada + nim 5", "D"), ("abcd --misere", "P")] {
        assert_eq!(object(&format!("solve {SHIRITORI} from {start}"))["outcome"], outcome, "{start}");
    }
    let refused = run(&format!("solve {} from ada", SHIRITORI.trim_start_matches("loopy ")));
    assert!(refused.code == 2 && refused.err.contains("\"ada\" -> \"ada\"") && refused.err.contains("`loopy`"));
    assert!(run("values loopy n -> n-1 --to 5").err.contains("may be a draw"));
}

#[test]
fn play_draws_the_position_and_takes_natural_moves() {
    for (position, typed, drawn, told) in [
        (format!("{STRINGS} from abcab"), "c", "a  b  c  a  b", "leaving \"ab\" and \"ab\""),
        (format!("{NODE_KAYLES} on edges a-b b-c from all"), "b", "● b ── a c", "chose v=b, leaving nothing"),
        (format!("{CANDY} from 1 2 3"), "take 3 from heap 3", "heap 3   3  ●●●", "moved (1,2,3) to (1,2)"),
    ] {
        let played = feed(&format!("play {position} --first 1"), format!("{typed}\nquit\n").as_bytes());
        assert!(played.text().contains(drawn) && played.text().contains(told), "{}", played.text());
    }
}

#[test]
fn bad_rules_stop_and_say_where() {
    let deep = format!("list h -> {}h{} from 1", "(".repeat(5000), ")".repeat(5000));
    for (position, code, said) in [
        ("list h -> h[1:] if h[3]>0 from 1 2 3 4 5", 2, "an index is out of range at position (3,4,5)"),
        ("list h -> h[1:] if max(h)>0 from 1 2", 2, "of nothing at position ()"),
        ("list h -> (h[0]*h[0],) from 2", 3, "overflows 64 bits at position (4294967296,)"),
        ("set s -> adj(v) for v in s on path 3 from {7}", 2, "no vertex of the graph"),
        ("list h -> h+1 from 1", 2, "cannot join a list and a number"),
        ("list h -> h+(1,)*50 from 1", 3, "limit of 5,000 members"),
        ("set s -> c for c in subsets(s) from {1..1000}", 3, "limit of 10^8 turns"),
        ("word s -> 'a'*10^12 from a", 3, "limit of 10^7 members"),
        ("word s -> s[1:] if len('a'*10^7)>0 from a --memory 20M", 3, "memory limit"),
        ("loopy n -> n+1 from 0 --memory 4M", 3, "memory limit"),
        ("loopy n -> [n,n] from 0", 3, "over 1000 parts"),
        ("set s -> s-{x} for x in s from {1..40} --time 100ms", 3, "time limit"),
        ("take primes from 1e9", 3, ""),
        (&deep, 3, "deep"),
    ] {
        let refused = run(&format!("solve {position}"));
        assert!(refused.code == code && refused.err.contains(said), "{position}: {} {}", refused.code, refused.err);
    }
}
