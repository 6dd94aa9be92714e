//! Reads a path from the terminal, with completion, arrow keys and the earlier tries.

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::Validator;
use rustyline::{Behavior, CompletionType, Config, Context, Editor, Helper};

use crate::interrupt;

pub struct PathEditor(Editor<PathCompleter, DefaultHistory>);

impl PathEditor {
    pub fn open() -> anyhow::Result<Self> {
        // It draws on the terminal itself, since standard output may be a file that takes the result.
        let config = Config::builder().behavior(Behavior::PreferTerm).completion_type(CompletionType::List);
        let mut editor = Editor::with_config(config.auto_add_history(true).build())?;
        editor.set_helper(Some(PathCompleter(FilenameCompleter::new())));
        Ok(Self(editor))
    }

    /// `None` after Ctrl-D.
    pub fn read_line(&mut self, question: &str, style: Style) -> anyhow::Result<Option<String>> {
        let has_colour = AutoStream::choice(&std::io::stderr()) != ColorChoice::Never;
        let style = if has_colour { style } else { Style::new() };
        match self.0.readline(&(format!("{question} "), format!("{style}{question}{style:#} "))) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof) => Ok(None),
            // While a line is being edited, Ctrl-C is a key and sends no signal.
            Err(ReadlineError::Interrupted) => std::process::exit(interrupt::EXIT_STATUS.into()),
            Err(error) => Err(error.into()),
        }
    }
}

struct PathCompleter(FilenameCompleter);

impl Completer for PathCompleter {
    type Candidate = Pair;

    fn complete(&self, line: &str, position: usize, context: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        self.0.complete(line, position, context)
    }
}

impl Hinter for PathCompleter {
    type Hint = String;
}

impl Highlighter for PathCompleter {}
impl Validator for PathCompleter {}
impl Helper for PathCompleter {}
