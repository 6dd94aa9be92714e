//! Which of a game's inputs make its board, once undos, redos and rewinds are taken into account.
//!
//! Each edit follows an earlier input, back to an origin: `START_GAME`, `RESET` or `RANDOMIZE`. So the inputs form
//! trees, and any board that the game has had is a path through one of them, played up to some generation.

use warren_api::life::{GENERATION, LifeEvent};
use warren_events::Problem;
use warren_game::{Context, Game, GameError};
use warren_host::Reservation;

use crate::board::Board;
use crate::model::Life;

pub struct Timeline {
    inputs: Vec<Input>,
    /// The last input on the present path.
    latest: usize,
    undo: Vec<Moment>,
    redo: Vec<Moment>,
    reservation: Reservation,
}

struct Input {
    event: LifeEvent,
    /// When the edit was made. For an origin, the generation of its board.
    generation: u128,
    /// Absent for an origin.
    previous: Option<usize>,
}

/// The board that the path up to an input gives at a generation.
struct Moment {
    input: usize,
    generation: u128,
}

#[derive(Clone, Copy)]
pub enum Travel {
    Undo,
    Redo,
    RewindTo(u128),
}

pub struct Arrival {
    pub generation: u128,
    /// The old path and the new give the same boards up to this generation. Absent if their origins differ.
    shared_until: Option<u128>,
}

impl Arrival {
    pub fn has_same_origin(&self) -> bool {
        self.shared_until.is_some()
    }

    /// Whether a landmark of this generation is still one of the game's boards.
    pub fn keeps_landmark(&self, generation: u128) -> bool {
        self.shared_until.is_some_and(|shared_until| generation <= shared_until)
    }
}

/// Whether an undo can take the event back.
pub fn is_undoable(event: &LifeEvent) -> bool {
    match event {
        LifeEvent::Reset { from_generation, .. } | LifeEvent::Randomize { from_generation, .. } => {
            from_generation.is_some()
        }
        _ => generation_of_edit(event).is_some(),
    }
}

/// `None` for an event that is not an edit.
pub fn generation_of_edit(event: &LifeEvent) -> Option<u128> {
    match event {
        LifeEvent::Cells { generation, .. }
        | LifeEvent::Paste { generation, .. }
        | LifeEvent::Fill { generation, .. }
        | LifeEvent::Change { generation, rule: Some(_), .. } => Some(generation.0),
        _ => None,
    }
}

impl Timeline {
    pub fn new(opening: LifeEvent, context: &Context) -> Self {
        // Release 0.1.0 did not record a first generation, so this can be too low, but never too high.
        let generation = if let LifeEvent::StartGame(opening) = &opening { opening.first_generation.0 } else { 0 };
        let inputs = vec![Input { event: opening, generation, previous: None }];
        let reservation = context.host.memory.empty_reservation(context.purpose());
        Self { inputs, latest: 0, undo: Vec::new(), redo: Vec::new(), reservation }
    }

    /// Reads the game's chain.
    pub async fn of_game(game: &Game<Life>, context: &Context) -> Result<Self, Problem> {
        let mut timeline: Option<Self> = None;
        let mut next_page = Some(0);
        while let Some(from) = next_page.filter(|&from| from <= game.sequence) {
            context.cancel.check()?;
            let (events, next) = context.events(from, Some(GENERATION)).await?;
            next_page = next;
            for event in events.iter().filter(|event| event.sequence <= game.sequence) {
                match &mut timeline {
                    Some(timeline) => {
                        timeline.add(&event.body()?)?;
                    }
                    None => timeline = Some(Self::new(event.body()?, context)),
                }
            }
        }
        timeline.ok_or_else(|| Problem::conflict("the chain has no START_GAME"))
    }

    /// Takes the chain's next event. For an undo, a redo or a rewind, tells where it leads.
    pub fn add(&mut self, event: &LifeEvent) -> Result<Option<Arrival>, Problem> {
        let (travel, restored) = match event {
            LifeEvent::Undo(restored) => (Travel::Undo, restored),
            LifeEvent::Redo(restored) => (Travel::Redo, restored),
            LifeEvent::Rewind(restored) => (Travel::RewindTo(restored.generation.0), restored),
            _ => return self.add_input(event).map(|()| None),
        };
        self.travel(travel, restored.from_generation.0).map(Some)
    }

    /// `from` is the generation that the game is at.
    pub fn travel(&mut self, travel: Travel, from: u128) -> Result<Arrival, Problem> {
        let old_path = self.path();
        let now = Moment { input: self.latest, generation: from };
        let goal = match travel {
            Travel::Undo => {
                let goal = self.undo.pop().ok_or_else(|| Problem::conflict("there is nothing to undo"))?;
                self.redo.push(now);
                goal
            }
            Travel::Redo => {
                let goal = self.redo.pop().ok_or_else(|| Problem::conflict("there is nothing to redo"))?;
                self.undo.push(now);
                goal
            }
            Travel::RewindTo(generation) => {
                // Going back to the last edit loses nothing. An undo after it takes back that edit.
                if generation != self.generation_of_last_edit() {
                    self.undo.push(now);
                    self.redo.clear();
                }
                let input = old_path.iter().rfind(|&&input| self.inputs[input].generation <= generation);
                Moment { input: input.copied().unwrap_or(old_path[0]), generation }
            }
        };
        self.latest = goal.input;

        let new_path = self.path();
        let shared = old_path.iter().zip(&new_path).take_while(|(old, new)| old == new).count();
        let first_differences = [old_path.get(shared), new_path.get(shared)].into_iter().flatten();
        let until = first_differences.map(|&input| self.inputs[input].generation).fold(goal.generation, u128::min);
        Ok(Arrival { generation: goal.generation, shared_until: (shared > 0).then_some(until) })
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// The origin's generation, if there has been no edit since.
    pub fn generation_of_last_edit(&self) -> u128 {
        self.inputs[self.latest].generation
    }

    pub fn origin(&self) -> &LifeEvent {
        &self.inputs[self.path()[0]].event
    }

    /// The edits since the origin, in order, each with its generation.
    pub fn edits(&self) -> impl Iterator<Item = (u128, &LifeEvent)> {
        self.path().into_iter().skip(1).map(|input| (self.inputs[input].generation, &self.inputs[input].event))
    }

    /// Takes a board from its origin, or from a landmark, to `generation`, with the edits made at that generation.
    pub fn play(&self, board: &mut Board, generation: u128) -> Result<(), GameError> {
        let wanted = board.generation()..=generation;
        for (at, edit) in self.edits().filter(|(at, _)| wanted.contains(at)) {
            board.jump(at)?;
            board.apply_to_cells(edit)?;
        }
        board.jump(generation)
    }

    fn add_input(&mut self, event: &LifeEvent) -> Result<(), Problem> {
        let (input, from) = match (event, generation_of_edit(event)) {
            (_, Some(generation)) => {
                (Input { event: event.clone(), generation, previous: Some(self.latest) }, Some(generation))
            }
            (LifeEvent::Reset { from_generation, .. } | LifeEvent::Randomize { from_generation, .. }, _) => {
                (Input { event: event.clone(), generation: 0, previous: None }, from_generation.map(|from| from.0))
            }
            _ => return Ok(()),
        };
        self.reservation.try_grow(memory_bytes(event))?;
        match from {
            Some(generation) => self.undo.push(Moment { input: self.latest, generation }),
            // A reset of release 0.1.0 does not say where the game stood, so no undo can go back past it.
            None => self.undo.clear(),
        }
        self.redo.clear();
        self.latest = self.inputs.len();
        self.inputs.push(input);
        Ok(())
    }

    /// From the origin to the latest input.
    fn path(&self) -> Vec<usize> {
        let mut path: Vec<_> = std::iter::successors(Some(self.latest), |&input| self.inputs[input].previous).collect();
        path.reverse();
        path
    }
}

fn memory_bytes(event: &LifeEvent) -> u64 {
    let contents = match event {
        LifeEvent::Cells { edits, .. } => {
            let lists = [&edits.alive, &edits.dead, &edits.toggle].map(|cells| size_of_val(&cells[..]));
            lists.iter().sum::<usize>() + size_of_val(&edits.states[..])
        }
        LifeEvent::Paste { pasted, .. } => pasted.rle.len(),
        LifeEvent::Change { rule_file, .. }
        | LifeEvent::Reset { rule_file, .. }
        | LifeEvent::Randomize { rule_file, .. } => rule_file.as_ref().map_or(0, String::len),
        _ => 0,
    };
    (size_of::<Input>() + size_of::<Moment>() + contents) as u64
}
