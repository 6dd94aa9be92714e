/// Small allocations were a seventh of the time under load.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    warren_player::main(warren_three::Player::Two)
}
