//! Numbers, text and values, in frames that each carry a checksum. Nothing is read before its frame has been checked.

use std::io::{self, Read, Write};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::reserve;

const LARGEST_FRAME: usize = 1 << 20;

pub(crate) fn damaged() -> Error {
    Error::new(ErrorKind::Io, "it is damaged")
}

pub(crate) fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::new(ErrorKind::Io, "it is cut short"),
        _ => Error::new(ErrorKind::Io, format!("it cannot be read: {error}")),
    }
}

/// Each checksum goes on from the last, so that frames cannot be lost or swapped.
fn checksum(last: u32, frame: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(last);
    hasher.update(&(frame.len() as u32).to_le_bytes());
    hasher.update(frame);
    hasher.finalize()
}

pub(crate) struct Writer<'a> {
    out: &'a mut dyn Write,
    frame: Vec<u8>,
    checksum: u32,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(out: &'a mut dyn Write) -> Self {
        Self { out, frame: Vec::new(), checksum: 0 }
    }

    fn end_frame(&mut self) -> io::Result<()> {
        self.checksum = checksum(self.checksum, &self.frame);
        self.out.write_all(&(self.frame.len() as u32).to_le_bytes())?;
        self.frame.extend(self.checksum.to_le_bytes());
        self.out.write_all(&self.frame)?;
        self.frame.clear();
        Ok(())
    }

    /// An empty frame ends the file.
    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.end_frame().and_then(|()| self.end_frame()).and_then(|()| self.out.flush())
    }

    #[inline]
    pub fn bytes(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while let Some((fitting, rest)) = bytes.split_at_checked(LARGEST_FRAME - self.frame.len())
            && !rest.is_empty()
        {
            self.frame.extend(fitting);
            self.end_frame()?;
            bytes = rest;
        }
        self.frame.extend(bytes);
        Ok(())
    }

    pub fn number(&mut self, number: u64) -> io::Result<()> {
        self.bytes(&number.to_le_bytes())
    }

    pub fn optional(&mut self, number: Option<u64>) -> io::Result<()> {
        self.number(number.map_or(0, |number| number + 1))
    }

    pub fn text(&mut self, text: &str) -> io::Result<()> {
        self.number(text.len() as u64).and_then(|()| self.bytes(text.as_bytes()))
    }

    /// Their number, the bytes of each, and then the values.
    pub fn values<T: Copy + Ord + Into<u32>>(&mut self, values: &[T]) -> io::Result<()> {
        let largest = values.iter().copied().max().map_or(0, Into::into);
        let width = [1, 2].into_iter().find(|width| largest >> (8 * width) == 0).unwrap_or(4);
        self.number(values.len() as u64).and_then(|()| self.bytes(&[width]))?;
        values.chunks(1 << 14).try_for_each(|values| {
            let values = values.iter().map(|&value| value.into());
            self.bytes(&match width {
                1 => values.map(|value| value as u8).collect(),
                2 => Vec::from_iter(values.map(|value| (value as u16).to_le_bytes())).into_flattened(),
                _ => Vec::from_iter(values.map(u32::to_le_bytes)).into_flattened(),
            })
        })
    }
}

pub(crate) struct Reader<'a> {
    input: &'a mut dyn Read,
    frame: Vec<u8>,
    used: usize,
    checksum: u32,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(input: &'a mut dyn Read) -> Self {
        Self { input, frame: Vec::new(), used: 0, checksum: 0 }
    }

    /// Says whether the frame holds anything.
    fn next_frame(&mut self) -> Result<bool> {
        let mut word = [0; 4];
        self.input.read_exact(&mut word).map_err(unreadable)?;
        let len = Some(u32::from_le_bytes(word) as usize).filter(|&len| len <= LARGEST_FRAME).ok_or_else(damaged)?;
        self.frame.resize(len, 0);
        self.input.read_exact(&mut self.frame).and_then(|()| self.input.read_exact(&mut word)).map_err(unreadable)?;
        (self.used, self.checksum) = (0, checksum(self.checksum, &self.frame));
        if self.checksum == u32::from_le_bytes(word) { Ok(len > 0) } else { Err(damaged()) }
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        let goes_on = self.used < self.frame.len() || self.next_frame()?;
        if goes_on || self.input.read(&mut [0]).map_err(unreadable)? > 0 { Err(damaged()) } else { Ok(()) }
    }

    #[inline]
    pub fn fill(&mut self, mut bytes: &mut [u8]) -> Result<()> {
        while bytes.len() > self.frame.len() - self.used {
            let (first, rest) = bytes.split_at_mut(self.frame.len() - self.used);
            first.copy_from_slice(&self.frame[self.used..]);
            bytes = rest;
            self.next_frame()?.then_some(()).ok_or_else(damaged)?;
        }
        bytes.copy_from_slice(&self.frame[self.used..][..bytes.len()]);
        self.used += bytes.len();
        Ok(())
    }

    #[inline]
    pub fn bytes<const LEN: usize>(&mut self) -> Result<[u8; LEN]> {
        let mut bytes = [0; LEN];
        self.fill(&mut bytes).map(|()| bytes)
    }

    pub fn number(&mut self) -> Result<u64> {
        self.bytes().map(u64::from_le_bytes)
    }

    pub fn small<T: TryFrom<u64>>(&mut self) -> Result<T> {
        self.number()?.try_into().map_err(|_| damaged())
    }

    pub fn optional(&mut self) -> Result<Option<u64>> {
        Ok(self.number()?.checked_sub(1))
    }

    pub fn text(&mut self) -> Result<String> {
        let bytes = (0..self.number()?).map(|_| self.bytes().map(|[byte]| byte));
        String::from_utf8(bytes.collect::<Result<_>>()?).map_err(|_| damaged())
    }

    pub fn items<T, const WIDTH: usize>(&mut self, len: usize, item: impl Fn([u8; WIDTH]) -> T) -> Result<Vec<T>> {
        let (mut items, mut chunk) = (Vec::new(), vec![[0; WIDTH]; len.min(1 << 14)]);
        reserve(&mut items, len)?;
        while items.len() < len {
            chunk.truncate(len - items.len());
            self.fill(chunk.as_flattened_mut())?;
            items.extend(chunk.iter().map(|&bytes| item(bytes)));
        }
        Ok(items)
    }
}
