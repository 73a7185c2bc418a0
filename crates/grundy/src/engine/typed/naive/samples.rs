//! Random rules of every kind, with random starts.
//!
//! In a form, each capital that `FORMS` lists stands for some expression of that sort. The expressions use the numbers
//! `n` and `k`, the list `h`, the word `w` and the set `s`, so a rule defines those that are not its variables.

use fastrand::Rng;

/// Each sort, how many of its first ways hold no other expression, and all its ways.
const FORMS: [(char, usize, &str); 11] = [
    (
        'N',
        7,
        "n;k;k;0;1;2;len(h);(N+N);(N+1);(N-N);(N-1);N*N;(N/N);(N/2);(N%N);(N%3);(N^2);(-N);(~N);(N|N);(N&N);(N xor N);\
         (N<<k%3);(N>>N);(N or N);(N and N);(N if C else N);(C);len(L);len(W);len(S);L[N];h[-1];min(N,N);max(N,N);\
         max(S);min(L);sum(L);xor(L);gcd(L);lcm(S);sum(X for x in L if Y);max(X for x in S);lcm(N,N);abs(N);isqrt(N);\
         popcount(N);bit_length(N);odd_part(N);valuation(N,2);prime_pi(N);nim_product(N%4,k%4)",
    ),
    (
        'C',
        4,
        "n>0;k!=1;k%2==0;len(s)>0;N<N;N>=N;N<=N<N;N==N;L==L;L!=L;L<L;W==W;W<=W;S<=S;S<S;S>=S;S==S;N in L;N in S;\
         N not in S;W in W;N in primes;N in {N..N};(not C);(C and C);(C or C);any(Y for x in S);all(Y for x in L);\
         len(S)>0;w[k:k+2]==\"ab\";isprime(N)",
    ),
    (
        'L',
        4,
        "h;h;h;(1,);(N,N);(N,);(L+L);(L*2);L[N:];L[:N];L[N:N];L[::2];L[::-1];put(L,N,N);put(h,0,N);put(h,-1,N);drop(L,N);\
         drop(h,0);sorted(L);sorted(S);digits(N);digits(N,2);factors(N);(X for x in L);(X for x in L if Y);\
         (X for x in S);(y for x in N..N let y=X if C);(x+y for x in L for y in 0..1);(L if C else L);min(L,L)",
    ),
    (
        'W',
        5,
        "w;w;w;\"\";\"b\";\"ca\";(W+W);(W*2);W[N];W[N:N];W[:N];W[N:];reversed(W);sorted(W);put(W,N,W);drop(W,N);\
         (W if C else W);max(W,W)",
    ),
    (
        'S',
        4,
        "s;s;s;{1..3};{N};{N,N};{N..N};{N,N..N};{primes to N};(S-S);(s-{k});(S-{N}-{N});(S|S);(S&S);(S xor S);\
         {X for x in S};{x for x in S if Y};indices(L);divisors(N);set(L);(S if C else S)",
    ),
    // A number and a condition on a generator's `x`.
    ('X', 4, "x;x-1;x%2;x+k;x*N;(x if Y else N);x-N;x/2"),
    ('Y', 3, "x>1;x!=k;x%2==1;x<N;x in S;x in L"),
    // What a loop of numbers goes over, a set of vertices, and a graph.
    ('R', 4, "0..2;indices(h);s;h;N..N;1..n;S;L;1,N,3..4;divisors(n)"),
    ('A', 4, "s;adj(k);{k};V;(A-A);(A|A);(A&A);(A xor A);(s-adj(k)-{k});{x for x in A if adj(x)&s};(A if C else A)"),
    (
        'G',
        5,
        "cycle 5;grid 2x3;directed edges 0-1 1-2 2-0 2-3 4-3 5-5;edges 0-1 1-2 0-2 3-4 4-70;edges 1-0 1-2 1-3 1-4",
    ),
    // The clauses that define `k`.
    ('K', 2, "for k in 0..2;for k in s;for k in R;for k in R if C;for j in 0..1 for k in j..N;for k in R if C if C"),
];

/// Each rule, and the sorts of its start. Play need not end.
pub const RULES: [(&str, &str); 21] = [
    ("n -> N let h=(2,0,3) let w=\"abba\" let s={1,n} let z=1 for k in 0..n if C", "n"),
    ("n -> [N, n-k] let h=digits(n) let w=\"ab\" let s={1,2} for k in 0..5 if n>>k&1", "n"),
    ("list h -> L let n=len(h) let w=\"ab\" let s={0,2} K", "h"),
    ("heaps h -> L let n=sum(h) let w=\"ab\" let s=set(h) K | drop(h,i) for i in indices(h)", "h"),
    ("heaps h -> put(h,k,N) let n=2 let w=\"ab\" let s={1,2} for k in indices(h)", "h"),
    ("heaps h -> [L, h[:k]] let n=2 let w=\"ab\" let s={1,2} K | [(x,) for x in h] | [] if len(h)==2", "h"),
    ("list h -> (h[k]-(k in c) for k in indices(h)) for c in subsets(indices(h)) | p for p in partitions(len(h))", "h"),
    ("word w -> W let n=len(w) let h=(1,0) let s={0,3} K", "w"),
    (
        "word w -> [w[:k], W] let n=1 let h=(1,2) let s={1} for u in \"ab\",\"b\" for k in indices(w) if w[k:k+len(u)]==u",
        "w",
    ),
    ("word w -> put(w,k,u) for k in indices(w) if w[k]==\"a\" for u in \"bc\" | u+u for u in w", "w"),
    ("set s -> S let n=len(s) let h=(3,1) let w=\"ab\" K", "s"),
    ("set s -> s-c for c in subsets(s) if sum(c)%3==1 | s-{a,b} for a,b in subsets(s,2) if a+1==b", "s"),
    ("set s -> (S-c) let n=len(s) let h=(3,1) let w=\"ab\" for k in 0..3 for c in subsets(S,N)", "s"),
    ("(n,list h,word w,set s) -> (N,L,W,S) K", "nhws"),
    ("(n,heaps h,set s) -> [(N,h,S), (n,L,s)] let w=\"ba\" K", "nhs"),
    ("(n,set s) -> [(X,S) for x in L if Y] let h=(1,2) let w=\"c\" K", "ns"),
    ("set s -> A let n=1 let h=(1,2) let w=\"a\" for k in s if C on G", "v"),
    ("set s -> parts(A) let n=1 let h=(1,2) let w=\"a\" for k in V on G", "v"),
    ("(n,set s) -> (k,A) let h=(1,2) let w=\"a\" for j,k in E if j==n or C on G", "nv"),
    ("set e -> parts(e-{(j,k)}) for j,k in e | {(a,b) for a,b in e if a!=j and b!=j} for j in V on G", "e"),
    ("(n,set e) -> (j+k-n,(e xor {(k,j)})) for j,k in E if (j,k) in e or n==j on G", "ne"),
];

/// Rules under which play ends, since `n` falls. The other variables may grow.
pub const FINITE_RULES: [(&str, &str); 7] = [
    ("(n,list h) -> (n-1,L) if n>0 let w=\"ab\" let s={0,2} K", "fh"),
    ("(n,heaps h) -> [(n-1,L), (n/2,h[1:])] if n>0 let w=\"ab\" let s={1,2} K", "fh"),
    ("(n,word w) -> (n-1,W) if n>0 let h=(1,0) let s={0,3} K | [] if w==\"b\"", "fw"),
    ("(n,set s) -> (n-1,S) if n>0 let h=(3,1) let w=\"ab\" K | (n-2,s)", "fs"),
    ("(n,m) -> (n-1,m*1000+k) if n>0 let h=digits(m) let w=\"ab\" let s={1,2} K", "fn"),
    ("set s -> parts(s-A-{k}) let n=1 let h=(1,2) let w=\"a\" for k in s on G", "v"),
    ("heaps h -> g let n=2 let w=\"ab\" let s={0,1} K let g=L if sum(g)<sum(h)", "h"),
];

/// Rules that reach finitely many positions, and may circle.
pub const LOOPY_RULES: [(&str, &str); 4] = [
    ("loopy n -> (N)%6 if n>0 let h=(2,0,3) let w=\"ab\" let s={1,2} K | n-1", "n"),
    ("loopy (n,m) -> (n,(N)%3) if m>0 let h=(m,1) let w=\"ab\" let s={1,2} K | [(n-1,m), (n/2-1,1)]", "ff"),
    ("loopy word w -> W[:2] if w>\"ab\" let n=len(w) let h=(1,0) let s={0,1} K | w[1:] if w", "w"),
    ("loopy n -> j for j in adj(n) let k=j let h=(1,2) let w=\"a\" let s={0,3} if C on G", "f"),
];

fn filled(form: &str, depth: usize, dice: &mut Rng) -> String {
    let mut text = String::new();
    for letter in form.chars() {
        let Some((_, simple, ways)) = FORMS.iter().find(|(sort, ..)| *sort == letter) else {
            text.push(letter);
            continue;
        };
        let ways = Vec::from_iter(ways.split(';'));
        let way = ways[dice.usize(..if depth == 0 { *simple } else { ways.len() })];
        let mut part = filled(way, depth.saturating_sub(1), dice);
        // What a loop goes over cannot use that loop's own number.
        if letter == 'K' {
            let (head, over) = part.split_once("for k in ").unwrap();
            let (over, tests) = over.split_at(over.find(" if ").filter(|_| way.contains(" if ")).unwrap_or(over.len()));
            part = format!("{head}for k in {}{tests}", over.replace('k', "1"));
        }
        text += &part;
    }
    text
}

/// One position. Now and then its numbers are large or its sequences long, so that it needs a wide key or none.
pub fn start(sorts: &str, dice: &mut Rng) -> String {
    let (most, longest) = [(4, 4), (4, 4), (4, 4), (7, 3), (200, 4), (3, 30)][dice.usize(..6)];
    let mut values = Vec::new();
    for sort in sorts.chars() {
        let numbers = Vec::from_iter((0..dice.usize(..=longest)).map(|_| dice.usize(..=most)));
        let listed = |each: &dyn Fn(usize) -> String| String::from_iter(numbers.iter().map(|&number| each(number)));
        values.push(match sort {
            'f' => dice.usize(1..=3).to_string(),
            'n' => dice.usize(..=most.min(40)).to_string(),
            'h' => format!("({})", listed(&|number| format!("{number},"))),
            'w' => format!("\"{}\"", listed(&|number| ["a", "b", "a", "c"][number % 4].into())),
            's' => format!("{{{}}}", listed(&|number| format!("{number},"))),
            'v' => format!("all-{{{}}}", dice.usize(..8)),
            _ => "E".into(),
        });
    }
    if values.len() == 1 { values.remove(0) } else { format!("({})", values.join(",")) }
}

pub fn rule(form: &str, dice: &mut Rng) -> String {
    filled(form, dice.usize(1..=3), dice)
}
