//! Which values are drawn. Tables of weights stand beside the kinds that they weigh, in `values/`.

/// Random sizes follow a Pareto distribution from this least size, so that most inputs are small
/// enough to run quickly.
pub const LEAST_RANDOM_SIZE: f32 = 4.0;
/// With this exponent, about one input in sixty is above size 1,000.
pub const SIZE_EXPONENT: f32 = -4.0 / 3.0;
/// The largest size for a generator that does not say: past a word of bits, and quick to run.
pub const DEFAULT_LARGEST: usize = 100;
/// Above this size, extremes are so costly that only those of the largest size are tried.
pub const LARGEST_EARLY_EXTREME: usize = 4096;
/// Growth is fitted to the highest sizes, so this many rungs at the top are all timed.
pub const TOP_RUNGS: usize = 6;
/// The rows of an extreme input share at least this, which is the total that judges like.
pub const JUDGE_TOTAL: usize = 200_000;
/// A row may always be this long, so that many rows are not all trivial.
pub const LEAST_SHARE: usize = 8;
/// An input has about this many values at most. Its trace then takes a quarter of a gigabyte.
pub const HEAVIEST: usize = 4_000_000;

/// An input that cannot stop there is given up at this many, which still allows a square of side 4,096.
pub const MOST_VALUES: usize = 20_000_000;

/// It is also given up if its generators nest this deep, well before the stack would end.
pub const DEEPEST: usize = 10_000;
/// In one long input of this many, it is the inner sequences that are long. Most types have none.
pub const LONG_INNER_RARITY: usize = 4;
/// Beside a long sequence, those around it and within it have at most this many items to spare,
/// since the lengths multiply.
pub const SHORT_BESIDE_LONG: usize = 4;
/// After this many choices in a row, a user's loop may be waiting for a value that the input's style never gives.
/// So one in this many is free of the style.
pub const PATIENT_TURNS: usize = 128;
/// That is not suspected of a loop that takes up to this many choices for each unit of a drawn length.
pub const TURNS_PER_ITEM: usize = 8;

/// A generator that does not say how large its inputs are is drawn this often at the first random size, so that
/// a rare branch shows its lengths too.
pub const SMALL_TRIALS: u64 = 1000;

/// It is then drawn this often at the size that was seen, since one length may depend on another.
pub const LARGE_TRIALS: u64 = 16;

/// Either kind of trial ends once this many values have been drawn, since the user is waiting.
pub const TRIAL_VALUES: usize = 200_000;

/// A user's generators nested deeper than this are taken to be calling themselves.
pub const PLAIN_DEPTH: usize = 3;
/// The simplest value of a derived variant is looked for among types that nest this deep.
pub const DEEPEST_SIMPLEST: usize = 8;

/// In one input of this many, all integers are at edges, so that `MIN` meets `-1`.
pub const EDGES_RARITY: usize = 8;
/// In one input of this many, integers often repeat the last, so that a needle is in its haystack.
pub const ECHO_RARITY: usize = 8;
/// One input in this many has primes, squares and the like. Few bugs in long inputs need them.
pub const NOTABLE_RARITY: usize = 12;
/// An input of a few numbers has no other variety, so it has them more often.
pub const NOTABLE_RARITY_ALONE: usize = 3;
/// Among notable numbers, one in this many is plain, since a bug may need one of each.
pub const PLAIN_AMONG_NOTABLE: usize = 4;
/// Notable numbers are slower to draw, so only so many of an input's first numbers are notable.
pub const MOST_NOTABLE: usize = 64;
/// The later integers of a row are drawn from a table of this many bands. The table takes as long to
/// make as that many integers, so the row must be about that long first.
pub const BANDS: usize = 64;
/// At a mixed scale, this many of the bands are the whole range, so that a long row keeps getting new
/// values. Each of the others is one value.
pub const UNIFORM_BANDS: usize = 16;
/// Notable numbers are sought below this many limits in each order of magnitude, so that they can be
/// remembered.
pub const NOTABLE_STEPS: u64 = 64;
/// A thread remembers this many primes and the like, which is all that a few 64-bit ranges ask for.
pub const NOTABLE_MEMORY: usize = 1 << 16;
/// A range of up to this many values is drawn as letters are, since it is likely a set of kinds.
pub const ALPHABET: i128 = 3;
/// A range of up to this many values is too narrow to have magnitudes.
pub const NARROW: u128 = 10;

/// A shorter sequence has no room for a pattern that is in it twice.
pub const LEAST_TEXT: usize = 4;
/// A pattern that a text is strewn with may be this long, which is past two wide vectors.
pub const LONGEST_MOTIF: usize = 80;
/// A text gets about this many near matches at most, in one stretch.
pub const MOST_NEAR_MATCHES: usize = 16;
/// One sequence in this many quotes the last, and one pattern in this many does not, so that
/// unrelated pairs stay common.
pub const QUOTE_ODDS: usize = 6;
/// In one input of this many, rows of one length form a pattern in two dimensions.
pub const GRID_RARITY: usize = 4;
/// A graph may have this many edges for each unit of size, as judges' graphs commonly do.
pub const EDGES_PER_VERTEX: usize = 4;
/// One graph in this many has about as many edges as vertices, so that its tree's shape survives.
pub const SPARSE_RARITY: usize = 4;
/// A model gets up to this many steps, which is enough to grow most structures several times.
pub const MOST_STEPS: usize = 500;
/// The steps end after the model has panicked on so many, since each means running the earlier ones again.
pub const MOST_PANICS: usize = 32;
/// An operation that the model's state rules out is drawn again this often, so that few steps are
/// lost.
pub const OPERATION_TRIES: usize = 8;

/// The longest collection or string that `any` draws is just over two words of bits.
pub const LONGEST_ANY: usize = 130;
/// A buffer gets past what a byte can count in each lane of the widest vector.
pub const LONGEST_BUFFER: usize = 20_000;

/// A filter draws this often before it rejects the whole input, so that a long list of filtered
/// items survives.
pub const FILTER_TRIES: usize = 50;
/// One optional value in this many is `None`, since the others have more to show.
pub const NONE_RARITY: usize = 4;

/// The narrowest vector. Wider blocks are its multiples.
pub const LEAST_BLOCK: usize = 16;
/// An input that is aimed at blocks has at least this size, and half as many have four times any size. So
/// one in eight is above 2,048, and most of the time still goes to shorter ones.
pub const LEAST_BLOCKS_SIZE: f32 = 32.0;
/// Of the inputs that are aimed at literals, one in this many has a literal as its size. They may be long.
pub const LITERAL_SIZE_RARITY: usize = 8;
/// A numeral, or a few tokens, may need this size.
pub const ROOM_FOR_TOKENS: usize = 48;
/// An integer is remembered for about this many more, so that a key can come back.
pub const EARLIER_TURNS: usize = 8;
/// Smaller literals are drawn often enough anyway.
pub const LEAST_LITERAL: i128 = 10;
/// A longer string in the source is no keyword.
pub const LONGEST_LITERAL: usize = 64;
/// Past so many literals with no name between them, they are a table, and nothing is compared with them.
pub const LONGEST_TABLE: usize = 16;
/// How often a regular expression repeats a character and a group that have no bound, inside no repeated group,
/// one, and more. The first is past a kilobyte.
pub const MOST_REPEATS: [(usize, usize); 3] = [(1100, 130), (66, 8), (16, 3)];
/// Working out how a string matches may take exponential time, so it is given up after this many steps.
pub const MATCHING_STEPS: usize = 50_000;
/// A test reads this many bytes of source at most, so that an unoptimized build does not keep the user waiting.
pub const MOST_SOURCE: u64 = 400_000;
