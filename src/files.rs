//! Writing a file so that a failure leaves the old one.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A file that appears at its path, whole, on [`Self::commit`], and otherwise not at all.
pub struct AtomicFile {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Draft(BufWriter<NamedTempFile>),
    /// A pipe or a device, such as `/dev/stdout`, which must be written to and not replaced.
    Stream(BufWriter<fs::File>),
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            let stream = fs::OpenOptions::new().write(true).open(path)?;
            return Ok(Self { path: path.to_owned(), sink: Sink::Stream(BufWriter::new(stream)) });
        }
        // Through a link, it is the file pointed at that is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::metadata(folder)?;
        let create = |draft: &Path| fs::File::create_new(draft);
        let draft = tempfile::Builder::new().prefix(".carom").make_in(folder, create)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { path, sink: Sink::Draft(BufWriter::new(draft)) })
    }

    pub fn commit(self) -> io::Result<()> {
        match self.sink {
            Sink::Stream(mut stream) => stream.flush(),
            Sink::Draft(draft) => {
                let draft = draft.into_inner()?;
                draft.as_file().sync_all()?;
                draft.persist(&self.path)?;
                Ok(())
            }
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Draft(draft) => draft,
            Sink::Stream(stream) => stream,
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Writes `bytes` to `path` through an [`AtomicFile`].
pub fn write_atomic(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// `text` as a CSV cell that a spreadsheet will not take for a formula.
pub fn inert_cell(text: &str) -> String {
    let formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if formula { format!("'{text}") } else { text.to_owned() }
}
