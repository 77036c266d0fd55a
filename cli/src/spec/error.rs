//! An error that points at its place in a text, and suggests a fix.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A place in the spec's text, in bytes.
pub(super) type Span = Range<usize>;

#[derive(Debug)]
pub(crate) struct SpecError {
    pub(super) span: Span,
    pub(super) message: String,
    pub(super) help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// These values break a rule; others might not.
    Values,
    Condition,
    TooLarge,
    /// No other values would mend it.
    Fatal,
}

/// Why a walk gave no input.
#[derive(Debug)]
pub(super) struct WalkError {
    pub(super) cause: Cause,
    pub(super) error: SpecError,
    /// The supplier's position.
    pub(super) position: usize,
}

/// A [`SpecError`] that is ready to print.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Diagnostic(String);

impl SpecError {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        SpecError { span, message: message.into(), help: None }
    }

    pub(super) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// The message, the line of `text` with the place underlined, and the help.
    pub(crate) fn render(&self, text: &str, origin: &str) -> Diagnostic {
        // Marks the end of the text when the error is that it ends.
        let text = format!("{text} ");
        let snippet = Snippet::source(&text)
            .path(origin)
            .annotation(AnnotationKind::Primary.span(self.span.clone()));
        let group = Level::ERROR.no_name().primary_title(&self.message).element(snippet);
        let group = group.elements(self.help.as_ref().map(|help| Level::HELP.message(help)));
        Diagnostic(Renderer::plain().render(&[group]))
    }
}
