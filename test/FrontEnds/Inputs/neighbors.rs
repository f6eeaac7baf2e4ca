#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]

use core::arch::nvptx;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { nvptx::trap() }
}

/// Adds each element to its two right neighbors. A short input panics.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn neighbors(input: *const i32, length: usize, output: *mut i32) {
    let input = unsafe { core::slice::from_raw_parts(input, length) };
    let i = unsafe { nvptx::_thread_idx_x() } as usize;
    let sum = input[i..i + 3].iter().sum();
    unsafe { output.add(i).write(sum) };
}
