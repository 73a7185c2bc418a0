//! Whole numbers of any size: `1_000`, `1e18`, `2.5e6`, `10^100`, `10**18`, `10¹⁸`.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use super::{Scanner, plain};
use crate::base::error::{Error, ErrorKind, Result};

const MOST_DIGITS: u64 = 100_000;
/// For all the powers in one text together.
const MOST_POWER_DIGITS: u64 = 20_000_000;
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// Reads one whole number in any of the notation's spellings.
///
/// ```
/// assert_eq!(grundy::parse_number("2.5e6")?, grundy::parse_number("2_500_000")?);
/// assert_eq!(grundy::parse_number("2^10")?, 1024u32.into());
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn parse_number(text: &str) -> Result<BigUint> {
    let mut scanner = Scanner::new(text)?;
    let value = number(&mut scanner, "a number")?;
    let hint = "write one number, such as 1000000, 1_000_000, 1e6 or 10^6";
    scanner.end("the end of the number").map(|()| value).map_err(|error| error.with_hint(hint))
}

/// Reads a number, which messages call `what`.
pub(crate) fn number(scanner: &mut Scanner, what: &str) -> Result<BigUint> {
    let start = scanner.next_token();
    let mut value = literal(scanner, what)?;
    // Powers group to the right, so the bases wait for the last exponent.
    let mut bases = Vec::new();
    while scanner.symbol("^") || scanner.symbol("**") {
        bases.push(std::mem::replace(&mut value, literal(scanner, "an exponent")?));
    }
    let raised = scanner.take_while(|c| SUPERSCRIPTS.contains(c));
    if !raised.is_empty() {
        let digits = raised.chars().filter_map(|c| SUPERSCRIPTS.chars().position(|digit| digit == c));
        let exponent = digits.fold(0usize, |exponent, digit| exponent.saturating_mul(10).saturating_add(digit));
        bases.push(std::mem::replace(&mut value, exponent.into()));
    }
    while let Some(base) = bases.pop() {
        value = power(scanner, start, &base, &value)?;
    }
    // Thin spaces group digits and invisible ones hide a gap, so neither can be trusted to separate.
    let mut rest = scanner.rest().chars();
    let hidden = matches!(rest.next(), Some('\u{2009}'..='\u{200f}' | '\u{202f}' | '\u{2060}' | '\u{feff}'));
    if hidden && rest.next().is_some_and(|c| plain(c).is_ascii_digit()) {
        let gap = scanner.at();
        scanner.bump();
        let error =
            Error::input(gap..scanner.at(), "a thin or invisible space between digits could be read in two ways");
        return Err(error.with_hint("delete it for one number, or type an ordinary space for two"));
    }
    if scanner.peek().is_some_and(|c| (c.is_alphanumeric() || c == '_') && c != '×') {
        scanner.go_to(start);
        return Err(scanner.expected(what).with_hint("numbers look like 1000, 1_000, 1e3 or 10^3"));
    }
    Ok(value)
}

/// Reads rows by columns, as in `5x7`. A side past 64 bits counts as the largest.
pub(crate) fn rectangle(scanner: &mut Scanner) -> Result<(usize, usize)> {
    let side = |scanner: &mut Scanner, what| {
        let side =
            literal(scanner, what).map_err(|error| error.with_hint("write the rows and the columns, as in 5x7"))?;
        Ok::<_, Error>(side.to_usize().unwrap_or(usize::MAX))
    };
    let rows = side(scanner, "a number of rows")?;
    if !["x", "X", "×", "*", "by"].iter().any(|by| scanner.symbol(by)) {
        return Err(scanner.expected("`x`").with_hint("write the rows and the columns, as in 5x7"));
    }
    Ok((rows, side(scanner, "a number of columns")?))
}

pub(crate) fn literal(scanner: &mut Scanner, what: &str) -> Result<BigUint> {
    let start = scanner.next_token();
    let digit_after = |scanner: &Scanner, skipped| scanner.ahead().nth(skipped).is_some_and(|c| c.is_ascii_digit());
    let mut whole = digits(scanner);
    let point = scanner.peek() == Some('.') && digit_after(scanner, 1);
    if whole.is_empty() && scanner.peek() == Some('-') && digit_after(scanner, 1) {
        return Err(scanner.refuse(start, format!("{what} cannot be negative")));
    } else if whole.is_empty() && !point {
        return Err(scanner.expected(what));
    } else if whole.len() > 1 && whole[0] == 0 {
        let error = Error::input(scanner.since(start), "a number may not begin with 0");
        return Err(error.with_hint("commas and spaces separate numbers, so write a thousand as 1000, 1_000 or 1e3"));
    }
    let fraction = if point && scanner.eat('.') { digits(scanner) } else { Vec::new() };
    let signed = scanner.ahead().nth(1) == Some('+');
    let mut exponent = None;
    if matches!(scanner.peek(), Some('e' | 'E')) && digit_after(scanner, 1 + usize::from(signed)) {
        scanner.bump();
        scanner.eat('+');
        exponent = Some(
            digits(scanner).iter().fold(0usize, |sum, &digit| sum.saturating_mul(10).saturating_add(digit.into())),
        );
    }
    // Data frames save whole numbers as `12.0`. But `12.000` may be twelve thousand.
    let used = fraction.iter().rposition(|&digit| digit > 0).map_or(0, |last| last + 1);
    let Some(zeros) = exponent.or((fraction.len() <= 1).then_some(0)).and_then(|exponent| exponent.checked_sub(used))
    else {
        let error = Error::input(scanner.since(start), format!("{what} must be a whole number"));
        let is_grouped = fraction.len() == 3 && whole.first().is_some_and(|&digit| digit > 0);
        return Err(error.with_hint(if is_grouped {
            "write a thousand as 1000, 1_000 or 1e3"
        } else {
            "if this is the code of another game, put `+` before it"
        }));
    };
    whole.extend(&fraction[..used]);
    if (whole.len() as u64).saturating_add(zeros as u64) > MOST_DIGITS {
        return Err(too_long(scanner, start));
    }
    let value = match whole.len() {
        ..=19 => whole.iter().fold(0u64, |sum, &digit| sum * 10 + u64::from(digit)).into(),
        _ => BigUint::from_radix_be(&whole, 10).expect("each digit is below 10"),
    };
    Ok(if zeros == 0 { value } else { value * power(scanner, start, &10u32.into(), &zeros.into())? })
}

/// The values of the next digits, which single underscores may group.
fn digits(scanner: &mut Scanner) -> Vec<u8> {
    let mut digits = Vec::with_capacity(20);
    loop {
        digits.extend(scanner.take_while(|c| c.is_ascii_digit()).chars().map(|c| plain(c) as u8 - b'0'));
        if digits.is_empty() || !scanner.ahead().nth(1).is_some_and(|c| c.is_ascii_digit()) || !scanner.eat('_') {
            return digits;
        }
    }
}

fn power(scanner: &mut Scanner, start: usize, base: &BigUint, exponent: &BigUint) -> Result<BigUint> {
    if exponent.is_zero() {
        return Ok(BigUint::one());
    } else if base.bits() <= 1 {
        return Ok(base.clone());
    }
    let dropped = base.bits().saturating_sub(64);
    let log = (base >> dropped).to_f64().unwrap_or(f64::MAX).log10() + dropped as f64 * std::f64::consts::LOG10_2;
    let Some(exponent) = exponent.to_u32().filter(|&exponent| log * f64::from(exponent) < MOST_DIGITS as f64) else {
        return Err(too_long(scanner, start));
    };
    scanner.power_digits += (log * f64::from(exponent)) as u64;
    if scanner.power_digits > MOST_POWER_DIGITS {
        let message = format!("the powers in one position may have at most {MOST_POWER_DIGITS} digits in all");
        return Err(Error::new(ErrorKind::Size, message).at(scanner.since(start)));
    }
    Ok(base.pow(exponent))
}

fn too_long(scanner: &Scanner, start: usize) -> Error {
    Error::new(ErrorKind::Size, format!("a number may have at most {MOST_DIGITS} digits")).at(scanner.since(start))
}
