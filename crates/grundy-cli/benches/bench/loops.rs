//! What a good contestant would write for each everyday question: flat arrays, a flag for each line, and a search that
//! stops at the first losing option. None uses a closed formula.

use std::collections::BTreeSet;
use std::hint::black_box;

fn outcome(loses: bool) -> String {
    if loses { "P" } else { "N" }.into()
}

fn sum(values: &[u32]) -> String {
    values.iter().map(|&value| u64::from(value)).sum::<u64>().to_string()
}

/// Fills a table. `mark` sets `seen[value]` to the place, for each option of that place.
pub fn table(len: usize, mut mark: impl FnMut(usize, &[u32], &mut [usize])) -> Vec<u32> {
    let (mut values, mut seen) = (Vec::with_capacity(len), vec![usize::MAX; 2 * len]);
    for place in 0..black_box(len) {
        mark(place, &values, &mut seen);
        values.push(seen.iter().take_while(|&&last| last == place).count() as u32);
    }
    values
}

/// A staircase is numbered by the steps along its edge, one bit for each. The memo has 1 for a loss and 2 for a win.
pub fn misere_chomp(height: usize, width: usize) -> String {
    fn loses(rows: [u8; 16], height: usize, memo: &mut [u8]) -> bool {
        let key: usize = (0..height).map(|row| 1 << (usize::from(rows[row]) + height - 1 - row)).sum();
        if memo[key] == 0 {
            let mut bites =
                (0..height).flat_map(|row| (u8::from(row == 0)..rows[row]).map(move |column| (row, column)));
            let wins = rows[0] + rows[1] == 1
                || bites.any(|(row, column)| {
                    let mut left = rows;
                    left[row..].iter_mut().for_each(|len| *len = column.min(*len));
                    loses(left, height, memo)
                });
            memo[key] = 1 + u8::from(wins);
        }
        memo[key] == 1
    }
    let rows = std::array::from_fn(|row| if row < height { width as u8 } else { 0 });
    outcome(loses(black_box(rows), height, &mut vec![0; 1 << (height + width)]))
}

pub fn misere_cram(height: usize, width: usize) -> String {
    fn loses(free: usize, dominoes: &[usize], memo: &mut [u8]) -> bool {
        if memo[free] == 0 {
            let mut moves = dominoes.iter().filter(|&&domino| free & domino == domino).peekable();
            let wins = moves.peek().is_none() || moves.any(|domino| loses(free ^ domino, dominoes, memo));
            memo[free] = 1 + u8::from(wins);
        }
        memo[free] == 1
    }
    let cells = black_box(height * width);
    let along = (0..cells).filter(|cell| (cell + 1) % width > 0).map(|cell| 3 << cell);
    let dominoes = Vec::from_iter(along.chain((0..cells - width).map(|cell| (1 | 1 << width) << cell)));
    outcome(loses((1 << cells) - 1, &dominoes, &mut vec![0; 1 << cells]))
}

fn wythoff_losing(last_a: usize, last_b: usize, is_misere: bool) -> Vec<(usize, usize)> {
    let (mut columns, mut diagonals, mut losing) =
        (vec![false; last_b + 1], vec![false; last_a + last_b + 1], Vec::new());
    for a in 0..=black_box(last_a) {
        let first = usize::from(is_misere && a == 0);
        if let Some(b) = (first..last_b + 1).find(|&b| !columns[b] && !diagonals[a + last_b - b]) {
            (columns[b], diagonals[a + last_b - b]) = (true, true);
            losing.push((a, b));
        }
    }
    losing
}

pub fn misere_wythoff(a: usize, b: usize) -> String {
    outcome(wythoff_losing(a, b, true).contains(&(a, b)))
}

pub fn wythoff_sum(last: usize, is_misere: bool) -> String {
    wythoff_losing(last, last, is_misere).iter().map(|(a, b)| a + b).sum::<usize>().to_string()
}

/// Project Euler 260. A flag says that a losing position has two given heaps, a heap and a difference, or two differences.
pub fn three_heaps_sum(last: usize) -> String {
    let side = black_box(last) + 1;
    let ([mut one, mut two, mut all], mut sum) = ([(); 3].map(|()| vec![false; side * side]), 0);
    for a in 0..side {
        for b in a..side {
            if one[a * side + b] {
                continue;
            }
            for c in b..side {
                let ones = [a * side + b, a * side + c, b * side + c];
                let twos = [(b - a) * side + c, (c - b) * side + a, (c - a) * side + b];
                let three = (b - a) * side + c - a;
                if !(ones.iter().any(|&line| one[line]) || twos.iter().any(|&line| two[line]) || all[three]) {
                    for (in_one, in_two) in ones.into_iter().zip(twos) {
                        (one[in_one], two[in_two]) = (true, true);
                    }
                    (all[three], sum) = (true, sum + a + b + c);
                    break;
                }
            }
        }
    }
    sum.to_string()
}

/// Each losing heap from `first` on marks the heaps that can move to it.
fn sieved_sum(first: usize, last: usize, amounts: &[usize]) -> String {
    let (mut wins, mut sum) = (vec![false; black_box(last) + 1], 0);
    for heap in first..=last {
        if !wins[heap] {
            sum += heap;
            for amount in amounts.iter().take_while(|&&amount| heap + amount <= last) {
                wins[heap + amount] = true;
            }
        }
    }
    sum.to_string()
}

pub fn triangular_sum(last: usize) -> String {
    sieved_sum(0, last, &Vec::from_iter((1..).map(|k| k * (k + 1) / 2).take_while(|&amount| amount <= last)))
}

pub fn misere_primes_sum(last: usize) -> String {
    let mut is_prime = vec![true; last + 1];
    for factor in 2..=last.isqrt() {
        if is_prime[factor] {
            (factor * factor..=last).step_by(factor).for_each(|multiple| is_prime[multiple] = false);
        }
    }
    sieved_sum(2, last, &Vec::from_iter((2..=last).filter(|&number| is_prime[number])))
}

pub fn divisors_sum(last: u32) -> String {
    let mut loses = vec![true; last as usize + 1];
    for n in 2..=black_box(last) {
        let mut divisors = (1..=n.isqrt()).filter(|d| n % d == 0).flat_map(|d| [d, n / d]);
        loses[n as usize] = !divisors.any(|k| k < n && loses[(n - k) as usize]);
    }
    (0..loses.len()).filter(|&heap| loses[heap]).sum::<usize>().to_string()
}

pub fn fibonacci_sum(last: usize) -> String {
    let (side, mut sum) = (black_box(last) + 1, 0);
    let mut loses = vec![false; side * side];
    for n in 0..side {
        for m in 0..side {
            loses[n * side + m] = !(1..m.min(n) + 1).any(|k| loses[(n - k) * side + last.min(2 * k)]);
            sum += if loses[n * side + m] { n } else { 0 };
        }
    }
    sum.to_string()
}

pub fn disjoint_bits(last: usize) -> String {
    sum(&table(last + 1, |n, values, seen| {
        for k in (1..n + 1).filter(|k| k ^ n == k + n) {
            seen[values[n - k] as usize] = n;
        }
    }))
}

/// The code 0.3F: take one and leave at most one heap, or take two and leave at most three.
pub fn hexadecimal(last: usize) -> String {
    sum(&table(last + 1, |n, values, seen| {
        if let Some(rest) = n.checked_sub(1) {
            seen[values[rest] as usize] = n;
        }
        let Some(rest) = n.checked_sub(2) else { return };
        for a in 0..rest / 3 + 1 {
            for b in a..(rest - a) / 2 + 1 {
                seen[(values[a] ^ values[b] ^ values[rest - a - b]) as usize] = n;
            }
        }
    }))
}

pub fn grundys_game(last: usize) -> String {
    sum(&table(last + 1, |n, values, seen| {
        for a in 1..n.div_ceil(2) {
            seen[(values[a] ^ values[n - a]) as usize] = n;
        }
    }))
}

/// A window slides over the values, with a count of each and the set of those that are missing.
pub fn third(last: usize) -> String {
    let (mut values, mut counts) = (Vec::<u32>::new(), vec![0u32; last + 1]);
    let (mut missing, mut fresh, mut first) = (BTreeSet::new(), 0, 0);
    for n in 0..=black_box(last) {
        while first < n - n / 3 {
            counts[values[first] as usize] -= 1;
            if counts[values[first] as usize] == 0 {
                missing.insert(values[first]);
            }
            first += 1;
        }
        let value = missing.pop_first().unwrap_or(fresh);
        fresh += u32::from(value == fresh);
        counts[value as usize] += 1;
        values.push(value);
    }
    sum(&values)
}

pub fn wythoff_values(last_a: usize, last_b: usize) -> Vec<u32> {
    let side = last_b + 1;
    table((last_a + 1) * side, |place, values, seen| {
        let (a, b) = (place / side, place % side);
        for (most, step) in [(a, side), (b, 1), (a.min(b), side + 1)] {
            (1..most + 1).for_each(|k| seen[values[place - k * step] as usize] = place);
        }
    })
}
