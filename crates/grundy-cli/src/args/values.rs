//! Reads the values of flags.

use std::time::Duration;

use clap::ValueEnum;
use grundy::BigUint;

use crate::failure::Failure;
use crate::layout::shortened;

pub fn rule(text: &str, parser: &grundy::Parser) -> Result<grundy::Rule, Failure> {
    parser.rule(text).map_err(|error| Failure::in_text(&error, text))
}

pub fn number(flag: &str, text: &str) -> Result<BigUint, Failure> {
    grundy::parse_number(text).map_err(|error| Failure::in_text(&error, text).after(flag))
}

pub fn optional_count(flag: &str, text: &Option<String>) -> Result<Option<u64>, Failure> {
    text.as_ref().map(|text| count(flag, text)).transpose()
}

/// The number after `flag`. One past 64 bits is beyond every limit, so it counts as the largest.
pub fn count(flag: &str, text: &str) -> Result<u64, Failure> {
    Ok(u64::try_from(number(flag, text)?).unwrap_or(u64::MAX))
}

/// The same, where `all` is the largest.
pub fn count_or_all(flag: &str, text: &str) -> Result<usize, Failure> {
    let count = if text.eq_ignore_ascii_case("all") { u64::MAX } else { count(flag, text)? };
    Ok(count.try_into().unwrap_or(usize::MAX))
}

/// A choice, as it is typed.
pub fn name(choice: impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

pub(super) fn size(text: &str) -> Result<u64, String> {
    let size = parse_size::Config::new().with_binary().parse_size(text.trim());
    size.ok().filter(|&size| size >= 1 << 10).ok_or_else(|| "write a size of 1K or more, such as 500M or 8G".into())
}

pub(super) fn shard(text: &str) -> Result<(u64, u64), String> {
    let numbers =
        text.split_once('/').and_then(|(part, parts)| part.trim().parse().ok().zip(parts.trim().parse().ok()));
    let shard = numbers.filter(|&(part, parts)| parts > 0 && part <= parts);
    shard.ok_or_else(|| "write a part and the number of parts, from 1/N to N/N".into())
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    // In lower case, so that 5M is not five months.
    let time = seconds.or_else(|| humantime::parse_duration(&text.to_lowercase()).ok());
    time.filter(|time| !time.is_zero()).ok_or_else(|| "write a time above 0, such as 500ms, 30s, 10m or 2h".into())
}

/// A number, or one plus or minus another, as contests write `1e9+7` and `2^30-1`.
pub fn near_number(flag: &str, text: &str) -> Result<BigUint, Failure> {
    number(flag, text).or_else(|failure| {
        let Some((at, sign)) = text.rmatch_indices(['+', '-']).next() else { return Err(failure) };
        match (grundy::parse_number(&text[..at]), grundy::parse_number(&text[at + 1..])) {
            (Ok(first), Ok(second)) if sign == "+" => Ok(first + second),
            (Ok(first), Ok(second)) if first >= second => Ok(first - second),
            _ => Err(failure),
        }
    })
}

/// The ends of the range after `--in`.
pub fn range(text: &str) -> Result<(BigUint, BigUint), Failure> {
    let is_plain = |&(least, most): &(&str, &str)| {
        [least, most].iter().all(|end| !end.is_empty() && end.trim().bytes().all(|c| c.is_ascii_digit()))
    };
    let ends = text.split_once("..").or_else(|| text.split_once(['-', '–']).filter(is_plain));
    let (least, most) = ends.ok_or_else(|| {
        Failure::input(
            format!("after --in: `{}` is not a range", shortened(text, 40)),
            "give both ends, as in --in 1..100",
        )
    })?;
    Ok((near_number("--in", least)?, near_number("--in", most.strip_prefix('=').unwrap_or(most))?))
}
