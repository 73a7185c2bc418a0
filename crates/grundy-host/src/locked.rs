//! A file that one process keeps to itself, and that is whole at every moment, even after a crash.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use grundy::{Error, ErrorKind};
use same_file::Handle;

pub struct Locked {
    /// As it was typed.
    pub name: PathBuf,
    path: PathBuf,
    pub file: File,
    /// Whether it was there before.
    pub is_old: bool,
}

/// The path with its links followed, though the file may not exist.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let in_real_folder = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    Ok(fs::canonicalize(&path).ok().or_else(in_real_folder).unwrap_or(path))
}

/// A file that is there, and will not be used.
pub(crate) fn refusal(path: &Path, reason: &str, hint: &str) -> Error {
    Error::new(ErrorKind::Io, format!("cannot use {}: {reason}", path.display())).with_hint(hint)
}

/// `verb` is `read` or `write`.
pub(crate) fn failure(verb: &str, path: &Path, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot {verb} {}: {error}", path.display()))
}

/// A lock on Windows would keep readers out too. There the file is opened so that others may read it, but not write.
fn options() -> OpenOptions {
    let mut options = File::options();
    options.read(true).write(true);
    #[cfg(windows)]
    {
        const FILE_SHARE_READ: u32 = 1;
        const FILE_SHARE_DELETE: u32 = 4;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ | FILE_SHARE_DELETE);
    }
    options
}

fn is_opened_by_another(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// Takes the lock, and says whether it was free.
fn lock(file: &File) -> bool {
    cfg!(windows) || was_free(&file.try_lock())
}

/// File systems without locks fail in many ways, such as ENOLCK on NFS and ENOSYS on Lustre. A run there is better
/// than none, so only a lock that someone holds is a refusal.
fn was_free(locking: &Result<(), TryLockError>) -> bool {
    !matches!(locking, Err(TryLockError::WouldBlock))
}

fn fill(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    lock(file);
    let mut writer = BufWriter::new(file);
    write(&mut writer).and_then(|()| writer.flush()).and_then(|()| file.sync_all())
}

impl Locked {
    /// Opens the file, or makes it with what `start` writes.
    pub fn open(name: &Path, start: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<Self, Error> {
        if fs::metadata(name).is_ok_and(|existing| !existing.is_file()) {
            return Err(refusal(name, "it is not a plain file", "give the name of a file"));
        }
        let opened = real_path(name).and_then(|path| Self::try_open(name, path, start));
        let in_use = || refusal(name, "another process is using it", "wait for that one, or choose another file");
        opened.map_err(|error| failure("write", name, &error))?.ok_or_else(in_use)
    }

    /// `None` if another process has it.
    fn try_open(
        name: &Path,
        path: PathBuf,
        start: impl Fn(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Option<Self>> {
        match options().open(&path) {
            Ok(file) => {
                // Between the opening and the lock, its owner may have put a new file in its place.
                let is_ours = lock(&file) && Handle::from_file(file.try_clone()?)? == Handle::from_path(&path)?;
                Ok(is_ours.then_some(Self { name: name.into(), path, file, is_old: true }))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let create = |draft: &Path| options().create_new(true).open(draft);
                let draft =
                    tempfile::Builder::new().prefix(".grundy").make_in(path.parent().unwrap_or(&path), create)?;
                fill(draft.as_file(), start)?;
                match draft.persist_noclobber(&path) {
                    Ok(file) => Ok(Some(Self { name: name.into(), path, file, is_old: false })),
                    Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists && path.exists() => Ok(None),
                    Err(failed) => Err(failed.error),
                }
            }
            Err(error) if is_opened_by_another(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Puts new contents in its place, or fails and leaves the old ones.
    pub fn replace(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        // Always the same name, so that crashes leave no more than one.
        let mut draft = self.path.clone().into_os_string();
        draft.push(".grundy-draft");
        let _ = fs::remove_file(&draft);
        let replaced = options().create_new(true).open(&draft).and_then(|file| {
            file.set_permissions(self.file.metadata()?.permissions())?;
            fill(&file, write).and_then(|()| fs::rename(&draft, &self.path)).map(|()| self.file = file)
        });
        if replaced.is_err() {
            let _ = fs::remove_file(&draft);
        } else if let Ok(folder) = File::open(self.folder()) {
            // Not every system can. A power cut then brings back the old contents, which are whole too.
            let _ = folder.sync_all();
        }
        replaced.map_err(|error| failure("write", &self.name, &error))
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_locks_refuses_nothing() {
        // ENOLCK, ENOSYS, EOPNOTSUPP and EINVAL on Linux.
        for code in [37, 38, 95, 22] {
            assert!(was_free(&Err(TryLockError::Error(io::Error::from_raw_os_error(code)))));
        }
        assert!(!was_free(&Err(TryLockError::WouldBlock)));
    }

    #[test]
    fn others_may_read_a_locked_file_but_not_take_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let mut locked = Locked::open(&path, |out| out.write_all(b"first")).unwrap();
        for contents in ["first", "second"] {
            assert_eq!(fs::read_to_string(&path).unwrap(), contents);
            assert!(Locked::open(&path, |_| Ok(())).is_err_and(|error| error.message().contains("another process")));
            locked.replace(|out| out.write_all(b"second")).unwrap();
        }
        drop(locked);
        assert!(Locked::open(&path, |_| Ok(())).unwrap().is_old);
    }
}
