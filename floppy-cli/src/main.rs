//! The `floppy` binary.

// Loading a large memory makes many small allocations on several threads at once.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    floppy_cli::run(std::env::args_os().collect())
}
