//! Bugs written by a model that had not seen the generators, five per problem.

pub mod blocks;
pub mod candy;
pub mod palindrome;
pub mod palindrome_count;
