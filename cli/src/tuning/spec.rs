//! How hard a draw from a spec tries.

/// One draw may try this many whole inputs before it counts as rejected, since a rule may fail
/// late.
pub(crate) const ATTEMPTS: usize = 24;
/// So many keep the preset that was asked for. After that, the rules are taken to forbid it.
pub(crate) const ATTEMPTS_WITH_PRESET: usize = 2;
/// So many keep the size. After that, it may be the size that breaks the rules.
pub(crate) const ATTEMPTS_AT_SIZE: usize = 6;
/// One draw may spend this many values, so that a small input can be retried often.
pub(crate) const LEAST_BUDGET: usize = 50_000;
/// It may spend this many more for each unit of size, which allows for a large square grid.
pub(crate) const VALUES_PER_SIZE: usize = 2000;

/// A new spec gets this many trial draws, so that a rule which is met only now and then still
/// passes.
pub(crate) const TRIALS: usize = 100;
/// It passes once this many have given an input, since the user is waiting.
pub(crate) const ENOUGH_INPUTS: usize = TRIALS / 20;
/// It gets at least this many, which include the extreme ones that show an overflow.
pub(crate) const LEAST_TRIALS: usize = 10;
/// A draw may always spend this many times what the first input took, since some specs have only
/// large inputs.
pub(crate) const ROOM_OVER_SMALLEST: usize = 4;

/// Up to this many values that an item may be one of are all equally likely, since each may be a
/// case of its own.
pub(crate) const FEW_CANDIDATES: usize = 8;
/// A number or a string that breaks a condition is cheap to draw again, and is drawn this often.
pub(crate) const VALUE_RETRIES: usize = 24;
/// A whole repeat is costly, and is drawn again only this often.
pub(crate) const ROW_RETRIES: usize = 2;
/// A row that is like an earlier one is drawn again this often, since most styles repeat rows.
pub(crate) const LIKE_ROW_RETRIES: usize = 64;
/// It gets this many more tries for each earlier row, since the last of all possible rows takes
/// about as many tries as there are rows.
pub(crate) const RETRIES_PER_EARLIER_ROW: usize = 16;
/// So many of the values that an item may be one of are held against the conditions, so that a long
/// list costs no more.
pub(crate) const CANDIDATES_TRIED: usize = 64;
