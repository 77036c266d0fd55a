//! Drives the real binary.

mod check;
mod commands;
mod faults;
mod habits;
mod limits;
mod solve;
mod support;
mod tasks;
mod warm;
