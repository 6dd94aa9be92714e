fn main() -> std::process::ExitCode {
    warren_player::main(warren_three::Player::Two)
}
