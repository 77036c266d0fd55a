//! Drives the real binary.

mod check;
mod commands;
mod faults;
mod folders;
mod functions;
mod habits;
mod large;
mod limits;
mod release;
mod rules;
mod solve;
mod support;
mod tasks;
mod validators;
mod warm;
