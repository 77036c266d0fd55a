//! Every built-in solver agrees with its reference, by the same tests that a user's problem gets.

use twincheck::problems::{blocks, candy, palindrome, palindrome_count};

twincheck::tests! {
    candy_solvers_agree: candy(),
    blocks_solvers_agree: blocks(),
    palindrome_solvers_agree: palindrome(),
    palindrome_count_solvers_agree: palindrome_count(),
}
