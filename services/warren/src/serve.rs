//! `warren serve`: every service in one process.

use clap::Args;
use warren_alien_sim::AlienArgs;
use warren_gateway::{GatewayArgs, Listeners};
use warren_ledger::LedgerArgs;
use warren_life_worker::LifeArgs;
use warren_messaging::{Profile, ServiceContext};
use warren_process::{ProcessArgs, run_process};
use warren_three::Player;
use warren_worker::WorkerArgs;

#[derive(Args)]
pub struct ServeArgs {
    /// RabbitMQ's URL, or the URLs of a cluster's nodes with commas between [default: a bus within the process]
    #[arg(long, env = "WARREN_AMQP_URL", hide_env_values = true, value_name = "URL")]
    amqp_url: Option<String>,
    #[command(flatten)]
    process: ProcessArgs,
    #[command(flatten, next_help_heading = "Gateway")]
    gateway: GatewayArgs,
    #[command(flatten, next_help_heading = "Ledger")]
    ledger: LedgerArgs,
    #[command(flatten, next_help_heading = "Workers")]
    worker: WorkerArgs,
    #[command(flatten, next_help_heading = "Life")]
    life: LifeArgs,
    #[command(flatten, next_help_heading = "Aliens")]
    aliens: AlienArgs,
}

pub fn run(args: &ServeArgs) -> anyhow::Result<()> {
    if args.process.profile == Profile::Local {
        let game = &args.life.default_game;
        return crate::life::watch_endlessly(game.pattern(Profile::Local)?.into(), game.interval(Profile::Local));
    }
    let amqp_url = args.amqp_url.as_deref().filter(|url| !url.is_empty());
    run_process("warren", &args.process, amqp_url, async |context| services(context, args).await)
}

/// Every service gets a clone of one context, so they all share one budget of memory and threads.
async fn services(context: ServiceContext, args: &ServeArgs) -> anyhow::Result<()> {
    let listeners = Listeners::bind(&args.gateway).await?;
    // The ledger stops last, since the others need it to finish what they have in hand.
    let ledger_context = context.with_own_stop();
    let ledger_args = args.ledger.clone();
    let stop_ledger = ledger_context.stop.clone();
    let ledger = async { tokio::spawn(async move { warren_ledger::run(ledger_context, &ledger_args).await }).await? };
    let infallible = async {
        tokio::join!(
            warren_player::run(context.clone(), Player::One, &args.worker),
            warren_player::run(context.clone(), Player::Two, &args.worker),
            warren_alien_sim::run(context.clone(), &args.aliens, &args.worker),
        );
        Ok(())
    };
    let others = async {
        tokio::try_join!(
            infallible,
            warren_life_worker::run(context.clone(), &args.life, &args.worker),
            warren_gateway::run(context.clone(), listeners, &args.gateway),
        )?;
        stop_ledger.cancel();
        Ok(())
    };
    tokio::try_join!(ledger, others).map(drop)
}
