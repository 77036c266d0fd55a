//! The user's own programs as sources of inputs, and the source that takes turns among them and a spec.

mod dialogue;
mod generator;
mod origin;
mod validator;

pub(crate) use self::generator::OwnGenerator;
pub(crate) use self::origin::{Form, Origin};
pub(crate) use self::validator::Validator;
