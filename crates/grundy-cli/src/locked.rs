//! A file that one process keeps to itself, and that is whole at every moment, even after a crash.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::failure::Failure;
use crate::output::real_path;

pub struct Locked {
    /// As it was typed.
    pub name: PathBuf,
    path: PathBuf,
    pub file: File,
    /// Whether it was there before.
    pub is_old: bool,
}

/// Says whether the lock was free.
fn lock(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        // Some cluster file systems have no locks, and a run there is better than none.
        Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Unsupported => Ok(true),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn fill(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    lock(file)?;
    let mut writer = BufWriter::new(file);
    write(&mut writer).and_then(|()| writer.flush()).and_then(|()| file.sync_all())
}

impl Locked {
    /// Opens the file, or makes it with what `start` writes.
    pub fn open(name: &Path, start: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<Self, Failure> {
        if fs::metadata(name).is_ok_and(|existing| !existing.is_file()) {
            return Err(Failure::refusing(name, "it is not a plain file", "give the name of a file"));
        }
        let opened = real_path(name).and_then(|path| Self::try_open(name, path, start));
        let in_use =
            || Failure::refusing(name, "another process is using it", "wait for that one, or choose another file");
        opened.map_err(|error| Failure::writing(error, name))?.ok_or_else(in_use)
    }

    fn try_open(
        name: &Path,
        path: PathBuf,
        start: impl Fn(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Option<Self>> {
        match File::options().read(true).write(true).open(&path) {
            Ok(file) => {
                // Between the opening and the lock, its owner may have put a new file in its place.
                let is_ours = lock(&file)? && Handle::from_file(file.try_clone()?)? == Handle::from_path(&path)?;
                Ok(is_ours.then_some(Self { name: name.into(), path, file, is_old: true }))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let folder = path.parent().unwrap_or(&path);
                let draft =
                    tempfile::Builder::new().prefix(".grundy").make_in(folder, |draft| File::create_new(draft))?;
                fill(draft.as_file(), start)?;
                match draft.persist_noclobber(&path) {
                    Ok(file) => Ok(Some(Self { name: name.into(), path, file, is_old: false })),
                    Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists && path.exists() => Ok(None),
                    Err(failed) => Err(failed.error),
                }
            }
            Err(error) => Err(error),
        }
    }

    /// Puts new contents in its place, or fails and leaves the old ones.
    pub fn replace(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        // Always the same name, so that crashes leave no more than one.
        let mut draft = self.path.clone().into_os_string();
        draft.push(".grundy-draft");
        let _ = fs::remove_file(&draft);
        let replaced = File::create_new(&draft).and_then(|file| {
            file.set_permissions(self.file.metadata()?.permissions())?;
            fill(&file, write).and_then(|()| fs::rename(&draft, &self.path)).map(|()| self.file = file)
        });
        if replaced.is_err() {
            let _ = fs::remove_file(&draft);
        } else if let Some(Ok(folder)) = self.path.parent().map(File::open) {
            // Not every system can. A power cut then brings back the old contents, which are whole too.
            let _ = folder.sync_all();
        }
        replaced.map_err(|error| Failure::unwritten(&error, &self.name))
    }
}
