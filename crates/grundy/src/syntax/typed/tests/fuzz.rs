//! Random rules of every kind, whole and damaged.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{count_checked, printed};
use crate::syntax::{Scanner, program};

/// For a number, a condition, a list, a word and a set: the ways to write one. A capital stands for an expression of
/// that sort, and the first few ways have none.
const FORMS: [(char, usize, &str); 5] = [
    (
        'N',
        5,
        "n;k;0;1;12;N+N;N-N;N - N;N*N;N/N;N%N;N^N;-N;~N;(N);(N|N);N&N;N xor N;N<<N;N>>N;(N or N);(N and N);(N if C else N);(C);len(L);len(W);len(S);L[N];min(N,N,N);max(S);sum(N for x in L if C);lcm(L);gcd(N,N);bit_length(N);valuation(N,N)",
    ),
    (
        'C',
        2,
        "n>0;h;N<N;N<=N<N;N==N;L==L;W<W<=W;S<=S;N in L;N not in S;W in W;N in squares;N in N..N;not C;C and C;C or C;(C);any(C for x in S);N;S",
    ),
    (
        'L',
        3,
        "h;();(1,);(N,N);(N,);L+L;(L)*2;h*(N);h+[N];L[N:];L[:N];L[N:N:2];L[::-1];put(L,N,N);drop(L,N);sorted(L);sorted(S);digits(N);(N for x in L);(x for x in N..N let y=N if C);(L if C else L);min(L,L)",
    ),
    ('W', 3, "w;\"\";'a\"|';W+W;W[N];W[N:N];reversed(W);put(W,N,W);(W if C else W);max(W,W)"),
    (
        'S',
        3,
        "s;{};{1-3};{N};{N,N..N};{N or N};{primes to N};S-S;(S|S);S&S;S xor S;(S);{N for x in S if C};indices(L);divisors(N);set(L);(S if C else S)",
    ),
];

const RULES: [&str; 6] = [
    "(n,list h,word w,set s) -> (N,L,W,S) for k in N..N",
    "loopy (n,heaps h,word w,set s) -> [(N,h,W,s), (n,L,w,S)] let k=N if C | (n,L,w,s) for k in L",
    "(n,list h,word w,set s) -> [(N,h,w,s) for c in W if C] for k in N or N,S if C",
    "(n,list h,word w,set s) -> ((n,L,w,s) if C else (N,h,W,s)) for k,j in subsets(S,2)",
    "(n,k,list h,word w,set s) -> (N,k,h,u,adj(n)&S) for u in W,W if C on cycle 4",
    "(n,k,list h,word w,set s) -> (n,j,L,w,s) for j in (N or N)..N and N, from (1,2,(3,0),\"ab\",{1..4})",
];

/// Writes out the capitals of `form`, by the next of `choices`.
fn filled(form: &str, depth: usize, choices: &mut dyn Iterator<Item = Index>) -> String {
    let mut text = String::new();
    for letter in form.chars() {
        let Some((_, simple, ways)) = FORMS.iter().find(|(sort, ..)| *sort == letter) else {
            text.push(letter);
            continue;
        };
        let ways = Vec::from_iter(ways.split(';'));
        let way = choices.next().map_or(0, |choice| choice.index(if depth == 0 { *simple } else { ways.len() }));
        text += &filled(ways[way], depth.saturating_sub(1), choices);
    }
    text
}

fn any_rule() -> impl Strategy<Value = String> {
    (select(&RULES[..]), 0..4usize, prop::collection::vec(any::<Index>(), 60))
        .prop_map(|(rule, depth, choices)| filled(rule, depth, &mut choices.into_iter()))
}

/// Whether the text was accepted. If so, it prints as text that has the same typed tree.
fn reads_back(text: &str) -> bool {
    let canonical = match printed(text) {
        Ok(canonical) => canonical,
        Err(error) => {
            assert!(error.span().is_some_and(|span| text.get(span).is_some()), "{error:?}");
            return false;
        }
    };
    assert_eq!(printed(&canonical).as_ref(), Ok(&canonical));
    let moves =
        |text: &str| program(&mut Scanner::new(text).unwrap()).unwrap().tree.map(|tree| format!("{:?}", tree.moves));
    assert_eq!(moves(text), moves(&canonical), "{canonical}");
    true
}

#[test]
fn a_rule_prints_as_text_that_has_the_same_tree() {
    let accepted = count_checked(2000, any_rule(), |text| reads_back(&text));
    assert!(accepted > 600, "{accepted}");
}

#[test]
fn a_damaged_rule_reads_back_or_gives_an_error_within_it() {
    let pieces = "; ;(;);[;];{;};,;:;|;\";';\\;..;-;*; or ; and ; if ; else ; for ; in ; let ; to ; not ;n;s;0;all;é;＂;’;9999999999999999999";
    let edits = prop::collection::vec((any::<Index>(), 0..4usize, select(Vec::from_iter(pieces.split(';')))), 1..3);
    let accepted = count_checked(6000, (any_rule(), edits), |(text, edits)| {
        let mut letters = Vec::from_iter(text.chars());
        for (place, removed, piece) in edits {
            let place = place.index(letters.len() + 1);
            letters.splice(place..letters.len().min(place + removed), piece.chars());
        }
        reads_back(&String::from_iter(letters))
    });
    assert!(accepted > 50, "{accepted}");
}
