//! Why a document can't be read.

pub const MAX_FILE_BYTES: usize = 64 << 20;
pub const MAX_TEXT_BYTES: usize = 8 << 20;

/// The text is a clause that follows "can't be read: ".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DocumentError {
    #[error("it is larger than {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it contains more than {} MiB of text", MAX_TEXT_BYTES >> 20)]
    TooMuchText,
    #[error("it is damaged")]
    Damaged,
    #[error("it is damaged, or has the wrong extension")]
    WrongExtension,
    #[error("it is in Word's old format, or needs a password")]
    OldWordFormat,
    #[error("it is an archive, or an unknown kind of document")]
    UnknownArchive,
    #[error("it contains no readable text")]
    NotText,
    #[error("it contains pictures and no text")]
    OnlyPictures,
    #[error("it has no text, so it may be a scan")]
    Scan,
    #[error("it is damaged, needs a password, or takes too long to read")]
    UnreadablePdf,
    #[error("the PDF reader could not be run ({0})")]
    PdfReader(String),
}
