//! An error that points at its place in a text, and suggests the mend.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::ast::Span;

#[derive(Debug)]
pub(crate) struct SpecError {
    pub(super) span: Span,
    pub(super) message: String,
    pub(super) help: Option<String>,
}

impl SpecError {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        SpecError { span, message: message.into(), help: None }
    }

    pub(super) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// The message, the line of `source` with the place underlined, and the help.
    pub(crate) fn render(&self, source: &str, origin: &str) -> String {
        // Marks the end of the text when the error is that it ends.
        let source = format!("{source} ");
        let snippet = Snippet::source(&source)
            .path(origin)
            .annotation(AnnotationKind::Primary.span(self.span.clone()));
        let group = Level::ERROR.no_name().primary_title(&self.message).element(snippet);
        let group = group.elements(self.help.as_ref().map(|help| Level::HELP.message(help)));
        Renderer::plain().render(&[group])
    }
}
