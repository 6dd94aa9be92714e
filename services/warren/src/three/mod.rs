//! `warren three`: play the Game of Three, in this process or on a server. A person may take either seat.

mod arguments;
mod local;
mod presenter;
mod remote;
mod source;

use std::process::ExitCode;

use warren_three::RANDOM_STARTS;

pub use arguments::Command;
use local::LocalThree;
use remote::RemoteThree;

pub fn run(Command::Play(args): Command) -> anyhow::Result<ExitCode> {
    let start = args.value.unwrap_or_else(|| rand::random_range(RANDOM_STARTS));
    match args.server.named()? {
        None => presenter::present(LocalThree::new(start, args.setup()), start, &args)?,
        Some(server) => {
            let game = remote::create_game(&server, start, args.setup())?;
            game.print_location();
            presenter::present(RemoteThree::new(game, args.setup()), start, &args)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
