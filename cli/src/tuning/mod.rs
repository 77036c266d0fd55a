//! The numbers that were chosen by measuring or by judgement, each with its reason. Those that decide
//! which values are drawn are the library's.

pub(crate) mod limits;
pub(crate) mod pace;
pub(crate) mod phases;
pub(crate) mod spec;
pub(crate) mod validator;
