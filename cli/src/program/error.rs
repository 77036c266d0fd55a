//! Why a program cannot be built or run. Each message names the remedy.

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use twincheck::__private::problem::RunError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProgramError {
    #[error("cannot read {}: {error}", path.display())]
    Unreadable { path: PathBuf, error: io::Error },
    #[error("cannot write {}: {error}", path.display())]
    Unwritable { path: PathBuf, error: io::Error },
    #[error("cannot make a folder to build in: {0}")]
    NoFolder(io::Error),
    #[error("`{0}` is not a command")]
    NotACommand(String),
    #[error("--flags has an unclosed quote")]
    UnclosedQuote,
    #[error("`{tool}` was not found; {remedy}")]
    MissingTool { tool: String, remedy: &'static str },
    #[error("{} does not compile:\n{messages}", path.display())]
    DoesNotCompile { path: PathBuf, messages: String },
    #[error("{} has no class with a `{}` method", .0.display(), .1)]
    NoMethod(PathBuf, String),
    #[error(
        "{} is neither executable nor in a known language (.py .c .cpp .java .js .rs .go .kt); \
         say how to run it, as in {}", .0.display(), .1 )]
    UnknownLanguage(PathBuf, String),
    #[error(
        "a function can be called only in a C++, Java, JavaScript or Python source; give {} a `main` \
         that reads the input",
        .0.display()
    )]
    FunctionInWrongLanguage(PathBuf),
    #[error("--input-file takes the name of a file, not `{0}`")]
    BadInputFile(String),
    #[error("`{tool}` was ended by the system while building ({status}); is memory or disk short?")]
    BuildKilled { tool: String, status: ExitStatus },

    #[error(
        "{name} does not read standard input, and opens {files}; say which is its input with \
         --input-file"
    )]
    UnclearInput { name: String, files: String },
    #[error(
        "{name} seems to read its input from {}, which cannot be stood in for on this system; use \
         a relative path, or standard input",
        file.display()
    )]
    AbsoluteInput { name: String, file: PathBuf },
    #[error("cannot run {name}: {error}")]
    CannotRun { name: String, error: io::Error },
    #[error("{name} {remedy}.\n{errors}")]
    Unserved { name: String, remedy: &'static str, errors: String },
    #[error("interrupted")]
    Interrupted,
    #[error("the checker {name} failed: {why}\non this input:\n{input:.2000}")]
    CheckerFailed { name: String, why: String, input: String },
    #[error(
        "the checker {name} rejects the reference's own answer: {comment}\non this input:\n{input:.2000}"
    )]
    CheckerRejectsReference { name: String, comment: String, input: String },
    #[error(
        "the checker {0} cannot judge an output without the right answer; give a brute force with --reference"
    )]
    CheckerNeedsAnswer(String),
    #[error("the validator {name} failed: {why}\non this input:\n{input:.2000}")]
    ValidatorFailed { name: String, why: String, input: String },
    #[error("no inputs can be drawn from the validator {name}: {why}")]
    CannotDrive { name: String, why: String },
    #[error("the generator `{command}` failed: {why}")]
    GeneratorFailed { command: String, why: String },
}

impl From<ProgramError> for RunError {
    fn from(error: ProgramError) -> RunError {
        RunError::Broken(error.into())
    }
}
