//! Drives the real binary.

mod check;
mod commands;
mod editing;
mod faults;
mod folders;
mod functions;
mod habits;
mod large;
mod limits;
mod packages;
mod release;
mod rules;
mod solve;
mod support;
mod tasks;
mod validators;
mod warm;
