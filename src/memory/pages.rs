//! Pages between guards, and the signal handler that notes a touch of one.
//!
//! A mapping is a wall, a guard, the room for a buffer, a guard and a wall. When a watched thread touches a
//! guard, the handler opens that and lets it go on, so that the failure is shrunk like any other. A touch
//! of a wall, or from another thread, ends the process.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::io::Write;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::{mem, ptr, slice};

use super::stray::{POISON, Side, Stray};
use crate::support::threads::lock;

/// Each mapping counts twice against a limit of the system's, which on Linux is 65,530.
const MOST_MAPPINGS: usize = 1 << 14;
/// Rooms of up to 2 to this power of pages are used again, since mapping takes as long as many cases.
const LARGEST_KEPT: usize = 6;
/// A thread keeps so many of each size to itself, and all threads together so many pages of each size. That
/// leaves most mappings free for other sizes.
const KEPT_BY_THREAD: usize = 8;
const KEPT_PAGES: usize = 1 << 11;
const SIGNALS: [c_int; 2] = [libc::SIGSEGV, libc::SIGBUS];

/// What the handler knows of a mapping. It can take no lock.
struct Mapping {
    /// Null while there is none.
    room: AtomicPtr<u8>,
    room_bytes: AtomicUsize,
    /// The addresses of the buffer.
    buffer: [AtomicUsize; 2],
    /// For each side, the thread that has opened its guard, or 0; and the address that it touched.
    openers: [AtomicUsize; 2],
    touched: [AtomicUsize; 2],
}

static MAPPINGS: [Mapping; MOST_MAPPINGS] = [const {
    Mapping {
        room: AtomicPtr::new(ptr::null_mut()),
        room_bytes: AtomicUsize::new(0),
        buffer: [const { AtomicUsize::new(0) }; 2],
        openers: [const { AtomicUsize::new(0) }; 2],
        touched: [const { AtomicUsize::new(0) }; 2],
    }
}; MOST_MAPPINGS];
/// How many of those have ever been used.
static USED: AtomicUsize = AtomicUsize::new(0);

type Spares = [Vec<&'static Mapping>; LARGEST_KEPT + 1];
static SPARE: Mutex<Spares> = Mutex::new([const { Vec::new() }; _]);
static UNMAPPED: Mutex<Vec<&Mapping>> = Mutex::new(Vec::new());

// SAFETY: `sysconf` only reads a setting.
static PAGE: LazyLock<usize> =
    LazyLock::new(|| unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize);
static EARLIER_HANDLERS: OnceLock<[libc::sigaction; 2]> = OnceLock::new();

struct OwnSpares(Spares);

impl Drop for OwnSpares {
    fn drop(&mut self) {
        lock(&SPARE).iter_mut().zip(&mut self.0).for_each(|(all, own)| all.append(own));
    }
}

thread_local! {
    static OWN_SPARES: RefCell<OwnSpares> = const { RefCell::new(OwnSpares([const { Vec::new() }; _])) };
    /// These two have no destructor, so that the handler may use them.
    pub(super) static MAY_GO_ON: Cell<bool> = const { Cell::new(false) };
    pub(super) static HAS_TOUCHED: Cell<bool> = const { Cell::new(false) };
}

/// The room of a mapping, for as long as a buffer is in it.
pub(super) struct Pages(&'static Mapping);

impl Pages {
    /// Room for at least so many bytes. `None` if the system, or our table, has no more.
    #[inline]
    pub(super) fn new(bytes: usize) -> Option<Pages> {
        let pages = bytes.div_ceil(*PAGE).next_power_of_two();
        let class = pages.ilog2() as usize;
        let own = || OWN_SPARES.try_with(|own| own.borrow_mut().0.get_mut(class)?.pop()).ok()?;
        own()
            .or_else(|| lock(&SPARE).get_mut(class)?.pop())
            .or_else(|| map(if class <= LARGEST_KEPT { pages } else { bytes.div_ceil(*PAGE) }))
            .map(Pages)
    }

    #[inline]
    pub(super) fn room(&self) -> (*mut u8, usize) {
        (self.0.room.load(Relaxed), self.0.room_bytes.load(Relaxed))
    }

    #[inline]
    pub(super) fn hold(&self, buffer: Range<usize>) {
        self.0.buffer[0].store(buffer.start, Relaxed);
        self.0.buffer[1].store(buffer.end, Relaxed);
    }
}

impl Drop for Pages {
    #[inline]
    fn drop(&mut self) {
        // Its opener is yet to close the guard, so it must stay as it is.
        if self.0.openers.iter().any(|opener| opener.load(Acquire) != 0) {
            return;
        }
        let (mapping, pages) = (self.0, self.room().1 / *PAGE);
        let class = pages.next_power_of_two().ilog2() as usize;
        let keep = |spares: &mut Spares, most: usize| {
            spares.get_mut(class).filter(|kept| kept.len() < most).map(|kept| kept.push(mapping))
        };
        let kept =
            OWN_SPARES.try_with(|own| keep(&mut own.borrow_mut().0, KEPT_BY_THREAD)).ok().flatten();
        if kept.or_else(|| keep(&mut lock(&SPARE), KEPT_PAGES / pages)).is_none() {
            let room = mapping.room.swap(ptr::null_mut(), AcqRel);
            // SAFETY: `map` made just this mapping, and the buffer that was in it is gone.
            unsafe { libc::munmap(room.sub(2 * *PAGE).cast(), (pages + 4) * *PAGE) };
            lock(&UNMAPPED).push(mapping);
        }
    }
}

#[cold]
fn map(pages: usize) -> Option<&'static Mapping> {
    EARLIER_HANDLERS.get_or_init(|| SIGNALS.map(install_handler));
    let unused = || {
        MAPPINGS.get(
            USED.fetch_update(AcqRel, Acquire, |used| (used < MOST_MAPPINGS).then_some(used + 1))
                .ok()?,
        )
    };
    let mapping = lock(&UNMAPPED).pop().or_else(unused)?;
    let (bytes, whole) = (pages * *PAGE, (pages + 4) * *PAGE);
    // SAFETY: this asks for new memory at an address of the system's choosing, and changes only that.
    let room = unsafe {
        let start = libc::mmap(
            ptr::null_mut(),
            whole,
            libc::PROT_NONE,
            libc::MAP_PRIVATE | libc::MAP_ANON,
            -1,
            0,
        );
        let room = start.wrapping_byte_add(2 * *PAGE);
        if start == libc::MAP_FAILED
            || libc::mprotect(room, bytes, libc::PROT_READ | libc::PROT_WRITE) != 0
        {
            if start != libc::MAP_FAILED {
                libc::munmap(start, whole);
            }
            lock(&UNMAPPED).push(mapping);
            return None;
        }
        room
    };
    mapping.room_bytes.store(bytes, Relaxed);
    mapping.room.store(room.cast(), Release);
    Some(mapping)
}

impl Mapping {
    fn guard(&self, side: Side) -> *mut u8 {
        let room = self.room.load(Acquire);
        if side == Side::Start {
            room.wrapping_sub(*PAGE)
        } else {
            room.wrapping_add(self.room_bytes.load(Relaxed))
        }
    }

    /// The side whose guard or wall `address` is in.
    fn side_of(&self, address: usize) -> Option<Side> {
        let (start, end) = (self.room.load(Acquire).addr(), self.guard(Side::End).addr());
        let side = if address < start { Side::Start } else { Side::End };
        (start != 0
            && (start - 2 * *PAGE..end + 2 * *PAGE).contains(&address)
            && !(start..end).contains(&address))
        .then_some(side)
    }

    fn read_at(&self, address: usize, side: Side) -> Stray {
        let [start, end] = self.buffer.each_ref().map(|edge| edge.load(Relaxed));
        let distance = if side == Side::Start { start - address } else { address - end + 1 };
        Stray { is_store: false, distance, side, bytes: end - start }
    }

    /// Lets this thread's access at `address` go through. False if that is no guard's.
    fn open(&self, address: usize, side: Side) -> bool {
        let guard = self.guard(side);
        if address.wrapping_sub(guard.addr()) >= *PAGE {
            return false;
        }
        // Another thread is opening or closing it, so the access is tried again.
        if self.openers[side as usize].compare_exchange(0, this_thread(), AcqRel, Acquire).is_err()
        {
            return true;
        }
        self.touched[side as usize].store(address, Relaxed);
        HAS_TOUCHED.set(true);
        // SAFETY: the page is this mapping's own, and holds nothing. It is written only once that is allowed.
        unsafe {
            let is_open =
                libc::mprotect(guard.cast(), *PAGE, libc::PROT_READ | libc::PROT_WRITE) == 0;
            guard.write_bytes(POISON, if is_open { *PAGE } else { 0 });
            is_open
        }
    }

    /// Closes a guard that this thread has opened, and says what it was opened for.
    fn close(&self, side: Side) -> Stray {
        let guard = self.guard(side);
        let nearest =
            self.read_at(guard.addr() + if side == Side::Start { *PAGE - 1 } else { 0 }, side);
        // SAFETY: the page is open, and stays mapped for as long as it has an opener.
        let store = unsafe {
            let store = Stray::store_in(
                slice::from_raw_parts(guard, *PAGE),
                side,
                nearest.distance - 1,
                nearest.bytes,
            );
            libc::mprotect(guard.cast(), *PAGE, libc::PROT_NONE);
            store
        };
        let read = self.read_at(self.touched[side as usize].load(Relaxed), side);
        self.openers[side as usize].store(0, Release);
        store.unwrap_or(read)
    }
}

fn this_thread() -> usize {
    HAS_TOUCHED.with(|own| ptr::from_ref(own).addr())
}

fn used_mappings() -> &'static [Mapping] {
    &MAPPINGS[..USED.load(Acquire)]
}

/// Closes the guards that this thread has touched, and gives the worst of those touches.
#[cold]
pub(super) fn close_guards() -> Option<Stray> {
    let sides =
        used_mappings().iter().flat_map(|mapping| [(mapping, Side::Start), (mapping, Side::End)]);
    sides
        .filter(|(mapping, side)| mapping.openers[*side as usize].load(Acquire) == this_thread())
        .map(|(mapping, side)| mapping.close(side))
        .max()
}

/// Gives the handler that was there before.
fn install_handler(signal: c_int) -> libc::sigaction {
    // SAFETY: zeros are a valid `sigaction`, and `on_fault` has the signature that `SA_SIGINFO` asks for.
    unsafe {
        let (mut ours, mut earlier): (libc::sigaction, libc::sigaction) =
            (mem::zeroed(), mem::zeroed());
        ours.sa_sigaction = on_fault as *const () as usize;
        // A stack overflow must still reach Rust's own handler, on its own stack.
        ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(signal, &ours, &mut earlier);
        earlier
    }
}

/// It allocates nothing and takes no lock.
extern "C" fn on_fault(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the system passes a valid `siginfo_t`, which for these signals holds an address.
    let address = unsafe { (*info).si_addr() }.addr();
    if let Some((mapping, side)) =
        used_mappings().iter().find_map(|mapping| Some((mapping, mapping.side_of(address)?)))
    {
        if MAY_GO_ON.get() && mapping.open(address, side) {
            return;
        }
        let mut line = [0; 160];
        let mut rest = &mut line[..];
        let _ = writeln!(rest, "{}", mapping.read_at(address, side));
        let left = rest.len();
        // SAFETY: so many bytes of `line` have been written.
        unsafe { libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len() - left) };
    }
    let earlier = EARLIER_HANDLERS.get().map(|all| &all[usize::from(signal != SIGNALS[0])]);
    // SAFETY: a handler with `SA_SIGINFO` has this signature. Otherwise the signal ends the process.
    unsafe {
        match earlier.filter(|earlier| {
            earlier.sa_flags & libc::SA_SIGINFO != 0 && earlier.sa_sigaction > libc::SIG_IGN
        }) {
            Some(earlier) => {
                mem::transmute::<usize, extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void)>(
                    earlier.sa_sigaction,
                )(signal, info, context);
            }
            None => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
        }
    }
}
