mod fuzz;

use std::cell::Cell;

use proptest::strategy::Strategy;
use proptest::test_runner::TestRunner;

use super::{program, starts};
use crate::base::error::{ErrorKind, Result};
use crate::base::words::joined;
use crate::engine::heap::naive::seeded;
use crate::engine::typed::tree::Kind;
use crate::syntax::{Parser, Scanner, ast};

/// Runs `check` on seeded cases, and counts those for which it says that there was something to check.
pub(crate) fn count_checked<S: Strategy>(cases: u32, strategy: S, check: impl Fn(S::Value) -> bool) -> usize {
    let checked = Cell::new(0);
    let run = TestRunner::new(seeded(cases)).run(&strategy, |case| {
        checked.set(checked.get() + usize::from(check(case)));
        Ok(())
    });
    run.unwrap_or_else(|failure| panic!("{failure}"));
    checked.get()
}

/// An arrow rule, and its start if it has one, as they print.
fn printed(text: &str) -> Result<String> {
    let mut scanner = Scanner::new(text)?;
    let rule = program(&mut scanner)?;
    let Some(tree) = rule.tree.as_ref().filter(|_| scanner.keyword("from")) else { return Ok(rule.to_string()) };
    let positions = starts(&mut scanner, tree)?;
    scanner.end("the end")?;
    Ok(format!("{rule} from {}", joined(positions.iter().map(|position| tree.written(position)), " ")))
}

#[test]
fn rules_print_in_one_way() {
    for (typed, canonical) in [
        (
            "HEAPS h->h[ :-1 ] if LEN (h)>0|(x - 1 for x in h)if h",
            "heaps h -> h[:-1] if len(h)>0 | (x-1 for x in h) if h",
        ),
        (
            "list h -> h[:i]+[k]+h[i+1:] for (i) in indices(h) for k in [0,1]",
            "list h -> h[:i]+(k,)+h[i+1:] for i in indices(h) for k in {0,1}",
        ),
        ("word s -> s[::-1]+'\"' for w in “a” or 'b'", "word s -> s[::-1]+\"\\\"\" for w in \"a\",\"b\""),
        ("word s -> w for w in 'ab', if w<s", "word s -> w for w in \"ab\", if w<s"),
        ("set s -> ((s - {x}) | {y}) for x, y in subsets(s, 2)", "set s -> (s-{x} | {y}) for x,y in subsets(s,2)"),
        ("n -> [n-1 if n>2] | [n-1 if n>2 else 0, 1]", "n -> [n-1 if n>2] | [(n-1 if n>2 else 0), 1]"),
        (
            "n -> n - k for k in 1..n if k in 2..4 or k ∉ primes",
            "n -> n-k for k in 1..n if k in {2..4} or k not in primes",
        ),
        ("n -> (n&(~(1 << (k-1)))) for k in 5 - 1, 2-3", "n -> n&~(1<<k-1) for k in (5-1),2..3"),
        ("(a,b) -> (x,y) let x,y = b,a-1", "(a,b) -> (x,y) let x,y=(b,a-1)"),
        (
            "loopy v -> w for w in adj(v) on directed edges a->b b->a",
            "loopy v -> w for w in adj(v) on directed edges a-b b-a",
        ),
    ] {
        assert_eq!([printed(typed), printed(canonical)], [canonical, canonical].map(|text| Ok(text.to_owned())));
    }
}

#[test]
fn operators_bind_as_in_python() {
    for (bare, bracketed) in [
        ("a<b | c xor d&e<<f+g*h^i", "a<(b|(c xor (d&(e<<(f+(g*(h^i)))))))"),
        ("a*b+c>>d&e xor f | g==h", "((((((a*b)+c)>>d)&e) xor f)|g)==h"),
        ("not a in b and -~c[0]^2", "(not (a in b)) and (-(~((c[0])^2)))"),
        ("a or b if c else d if e else G(f)", "(a or b) if c else (d if e else G(f))"),
    ] {
        assert_eq!(ast(&mut Scanner::new(bracketed).unwrap()).unwrap().to_string(), bare);
    }
}

#[test]
fn new_words_remain_names_of_variables() {
    for word in "sum set len on turn let else loopy G V E list heaps word by adj up at most between except".split(' ') {
        for text in [
            format!("{word} -> {word}-1 if {word}>1 | {word}/2 if {word}"),
            format!("({word},n) -> (k,n) for k in 1,{word} if k<{word}"),
            format!("n -> [{word}, n-{word}] for {word} in 1..n-1 for k in 1,{word} | n-1"),
        ] {
            let rule = crate::Parser::new().rule(&text).unwrap();
            assert_eq!(rule.to_string(), text);
            assert!(program(&mut Scanner::new(&text).unwrap()).unwrap().tree.is_none(), "{text}");
        }
    }
}

#[test]
fn values_of_names_are_written_out() {
    let parser = Parser::new().bind("K=5,J=-2").unwrap();
    let rule = program(&mut Scanner::with("list h -> h[J:]*J^2 for k in K-1", &parser).unwrap()).unwrap().to_string();
    assert_eq!(rule, "list h -> h[-2:]*(-2)^2 for k in (5-1)");
}

#[test]
fn starts_of_every_kind() {
    let (list, heaps, word, set) =
        ("list h -> h[1:] if h", "heaps h -> h[1:] if h", "word s -> s[1:] if s", "set s -> s-{x} for x in s");
    let tokens = "(v,set s,n) -> (w,s-{w},n-1) for w in adj(v)&s on edges b-a a-all";
    let edges = "set s -> s-{(u,v)} for u,v in s on path 3";
    for (rule, typed, canonical) in [
        (list, "3 1 2", "(3,1,2)"),
        (list, "[3, 0; 2]", "(3,0,2)"),
        (list, "(3,1) (4,), (4) ()", "(3,1) (4,) (4,) ()"),
        (list, "[(3,1), (1..3)]", "(3,1) (1,2,3)"),
        (list, "(1,2)*2", "(1,2,1,2)"),
        (heaps, "5,0,2,1e1", "(2,5,10)"),
        (word, "abc 0110 \"\" 'a+ \\\\'", "\"abc\" \"0110\" \"\" \"a+ \\\\\""),
        (word, "\"é1\"*2", "\"é1é1\""),
        (set, "{5, 1..3} {} {1..0}", "{1,2,3,5} {} {}"),
        (set, "{1..5}-{2}", "{1,3,4,5}"),
        (set, "3 1", "{1,3}"),
        ("(heaps h,p) -> (h,p-1)", "((2,1),1) [(),0]", "((1,2),1) ((),0)"),
        (tokens, "(b, all, 1)", "(b,{a,\"all\",b},1)"),
        (tokens, "(\"all\", V-{a}, 0) (7, {}, 2)", "(\"all\",{\"all\",b},0) (7,{},2)"),
        (edges, "E {2-1} {(2,1)}", "{(0,1),(1,2)} {(1,2)} {(2,1)}"),
    ] {
        for start in [typed, canonical] {
            assert_eq!(printed(&format!("{rule} from {start}")), Ok(format!("{rule} from {canonical}")));
        }
    }
}

#[test]
fn a_set_holds_pairs_only_if_the_rule_needs_that() {
    let kinds = |text: &str| {
        let tree = program(&mut Scanner::new(text).unwrap()).unwrap().tree.unwrap();
        Vec::from_iter(tree.variables.iter().map(|variable| variable.kind))
    };
    assert_eq!(kinds("set s -> s-{e} for e in s"), [Kind::Set]);
    assert_eq!(kinds("set s -> {e for e in s if v not in e} for v in V on path 3"), [Kind::Pairs]);
    assert_eq!(kinds("(set a, set b) -> (a-{u}, b-{(u,v)}) for u,v in b"), [Kind::Set, Kind::Pairs]);
}

/// Each text has its fault between « and », and then a piece of the message or the hint.
#[test]
fn a_mistake_is_pointed_at() {
    for (marked, said) in [
        ("h -> «h»[1:]", "`list h -> …`"),
        ("(«array» h, n) -> (h,n-1)", "`heaps`"),
        ("list h -> «h+1»", "`(x,)`"),
        ("list h -> «h[0]-1»", "put(h,i,x)"),
        ("list h -> [«x-1» for x in h]", "round"),
        ("list h -> [0]«+»h", "round"),
        ("list h -> «(h[1:], h[:-1])»", "square brackets"),
        ("list h -> «h[1:] or h[:-1]»", "`|` between moves"),
        ("list h -> h[1«..2»]", "`h[i:j]`"),
        ("list h -> h[::«0»]", "step"),
        ("list h -> h«.pop»()", "no methods"),
        ("list h -> drop(h,i) for i in «range(3)»", "indices(h)"),
        ("list h -> «put(h,0)»", "the new entry"),
        ("list h -> «sortd(h)»", "`sorted`"),
        ("list h -> h[1:] if «h>0»", "`len`"),
        ("list h -> (h if h else «0»)", "both sides"),
        ("list h -> (x if x>1 «for» x in h)", "`else`"),
        ("list h -> g let «h»=sorted(h)", "already"),
        ("word s -> «(s[:1], s[1:])»", "square brackets"),
        ("word s -> s[1:] if «s[0]==1»", "quotes"),
        ("word s -> s[1:] if s[0]==«a»", "quotes"),
        ("word s -> s[1:] if s[0]==\"a\" or «\"b\"»", "c in"),
        ("word s -> s+«\"»a", "not closed"),
        ("word s -> w for w in \"a\", «(1,2)»", "one kind"),
        ("set s -> «s-x» for x in s", "braces"),
        ("set s -> «s+{1}»", "union"),
        ("set s -> «s^{1}»", "xor"),
        ("set s -> drop(«s»,1)", "s - {x}"),
        ("set s -> «s» | {v} for v in 1..3", "`(s | {v})`"),
        ("set s -> s-{«x»} | {x-1} for x in s", "separates moves"),
        ("set s -> s-«adj(v)» for v in s", "on grid"),
        ("set s -> s-{v} for v in «V»", "graph"),
        ("set s -> s-{«squares»}", "`squares to n`"),
        ("n -> a for «a,b» in 1..n", "of its own"),
        ("n -> «p» for p in partitions(n)", "[x for x in p]"),
        ("n -> n-1 if «n in 3»", "braces"),
        ("(n, set s) -> (n, «n»)", "whole set"),
        ("list h -> h[1:] from (1,«-2»)", "negative"),
        ("list h -> h[1:] from «(»1,2", "not closed"),
        ("list h -> h[1:] from («1-3»)", "1..6"),
        ("set s -> s-{1} from «all»", "no graph"),
        ("set s -> s-{1} from {«9..1»}", "empty"),
        ("set s -> s-{1} from {«(»1,2)}", "pairs"),
        ("set s -> s-{e} for e in s on path 3 from «E»", "for u,v in s"),
        ("word s -> s[1:] from «ab»+-", "quotes"),
        ("(list h, n) -> (h,n-1) from («1»,2)", "`((3,1,2),5)`"),
        ("(list h, n) -> (h,n-1) from «((1,2)»)", "1 coordinate"),
        ("v -> w for w in adj(v) on directed edges a-b from «c»", "no vertex"),
    ] {
        let text = marked.replace(['«', '»'], "");
        let error = printed(&text).expect_err(marked);
        let span = error.span().unwrap();
        assert_eq!(format!("{}«{}»{}", &text[..span.start], &text[span.clone()], &text[span.end..]), marked, "{error}");
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(said), "{marked}: {error}");
    }
}

#[test]
fn text_that_is_too_deep_or_asks_for_too_much_is_refused() {
    let nested = |opening: &str, closing: &str, times| format!("{}h{}", opening.repeat(times), closing.repeat(times));
    for text in [
        nested("{", "}", 10_000),
        nested("[", "]", 10_000),
        nested("h[", "]", 10_000),
        nested("", "[1:]", 10_000),
        nested("sorted(", ")", 10_000),
        nested("~", "", 10_000),
        nested("(x for x in ", ")", 5000),
        format!("({})", nested("h if h else ", "", 5000)),
        nested("", " if h", 100),
        nested("", " for _ in h", 17),
        format!("h for k in {}", nested("1 or ", "", 5000)),
        format!("h if {}", nested("(h<h*(", ")<h)", 22).replacen("(h)", "(1)", 1)),
        format!("({})", nested("1,", "", 60_000)),
        "h from (1..10^12)".into(),
        "h from (1,)*10^12".into(),
    ] {
        let error = printed(&format!("list h -> {text}")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Size, "{text:.40}: {error}");
    }
    // The deepest that is allowed fits on the stack of a test's thread.
    assert!(printed(&format!("list h -> {}", nested("sorted(", ")", 97))).is_ok());
    assert!(printed(&format!("list h -> {}", nested("(x for x in ", ")", 48))).is_ok());
}
