//! A plugin in Rust, with no crates. It declares just the part of abi.h that it uses.
//!
//!     rustc --edition 2021 --crate-type cdylib -O collatz.rs -o collatz.so
//!     benchdock run --plugin ./collatz.so
use std::mem::size_of;
use std::os::raw::{c_char, c_void};
use std::ptr::{null, read_volatile};

const OK: i32 = 0;
const ERROR: i32 = 1;
const WRONG: i32 = 3;

#[repr(C)]
pub struct Host {
    size: usize,
    abi_version: [u16; 2],
    get_extension: usize,
    fail: unsafe extern "C" fn(status: i32, message: *const c_char) -> i32,
    message: usize,
    add_case: unsafe extern "C" fn(plugin: *mut c_void, definition: &Case) -> i32,
    add_op_to_conclude: [usize; 9],
    next_slice: unsafe extern "C" fn(state: *mut c_void) -> i64,
}

/// The start of bd_case. Its size tells the worker runtime where it ends.
#[repr(C)]
struct Case {
    size: usize,
    name: *const c_char,
    doc: *const c_char,
    params: *const c_void,
    param_count: usize,
    op: *const c_char,
    run: unsafe extern "C" fn(host: &Host, state: *mut c_void) -> i32,
    user: &'static Host,
}

#[repr(C)]
struct Note {
    owner_size: u32,
    payload_size: u32,
    kind: u32,
    owner: [u8; 12],
    abi_version: [u16; 2],
    flags: u32,
    name: [u8; 64],
    version: [u8; 64],
}

const fn padded<const N: usize>(text: &str) -> [u8; N] {
    let mut bytes = [0; N];
    let mut i = 0;
    while i < text.len() {
        bytes[i] = text.as_bytes()[i];
        i += 1;
    }
    bytes
}

#[used]
#[link_section = ".note.benchdock"]
static NOTE: Note = Note {
    owner_size: 10,
    payload_size: 136,
    kind: 1,
    owner: padded("benchdock"),
    abi_version: [1, 0],
    flags: cfg!(debug_assertions) as u32,
    name: padded("collatz"),
    version: padded("1.0.0"),
};

fn steps_to_one(mut n: u64) -> u32 {
    let mut steps = 0;
    while n != 1 {
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
        steps += 1;
    }
    steps
}

/// Hides a value from the optimiser. From Rust 1.66 on, `std::hint::black_box` does that.
fn black_box<T: Copy>(value: T) -> T {
    unsafe { read_volatile(&value) }
}

unsafe extern "C" fn run(host: &Host, state: *mut c_void) -> i32 {
    // A panic must not cross the boundary.
    let outcome = std::panic::catch_unwind(|| {
        let mut steps = 0;
        loop {
            let count = (host.next_slice)(state);
            if count == 0 {
                return steps;
            }
            for _ in 0..count {
                steps = black_box(steps_to_one(black_box(27)));
            }
        }
    });
    match outcome {
        Ok(111) => OK,
        Ok(_) => (host.fail)(WRONG, "27 takes 111 steps\0".as_ptr().cast()),
        Err(_) => (host.fail)(ERROR, "it panicked\0".as_ptr().cast()),
    }
}

/// # Safety
/// Only the worker runtime calls it, as abi.h describes.
#[no_mangle]
pub unsafe extern "C" fn benchdock_plugin_entry(host: &'static Host, plugin: *mut c_void) -> i32 {
    let case = Case {
        size: size_of::<Case>(),
        name: "steps\0".as_ptr().cast(),
        doc: "Follows the Collatz sequence from 27 down to 1\0".as_ptr().cast(),
        params: null(),
        param_count: 0,
        op: null(),
        run,
        user: host,
    };
    (host.add_case)(plugin, &case)
}
