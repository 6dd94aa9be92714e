// The API's schemas. scripts/web-types writes this file from the OpenAPI document: do not edit it.

export type AlienCounts = number[] | number | string;

export type AlienMove = {
  round: number;
  alien: number;
  from: string | null;
  to: string | null;
};

export type AliensEndGameEvent = {
  type: "END_GAME";
  seed: string;
  rules: number;
  cities: number;
  roads: number;
  aliens: number;
  rounds: number;
  moves: number;
  destroyed: number;
  trapped: number;
  survivors: number;
  map?: BlobId | null;
  cancelled?: boolean;
  game: "aliens";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type AliensEvent = AliensStartGameEvent | AliensRoundsEvent | AliensEndGameEvent;

export type AliensRoundsEvent = {
  type: "ROUNDS";
  rounds: number;
  moves: number;
  destroyed: number;
  trapped: number;
  survivors: number;
  fights: Fight[];
  fightsLeftOut: number;
  game: "aliens";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type AliensStartGameEvent = {
  type: "START_GAME";
  aliens: number;
  rules: number;
  fightAt: number;
  maxMoves: number;
  seed: string;
  map: BlobId;
  cities: number;
  roads: number;
  format?: number | null;
  game: "aliens";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type AliensSummary = {
  gameId: string;
  game: "aliens";
  name?: string | null;
  status: Status;
  reason?: string | null;
  sequence: number;
  hash: string;
  created: string;
  updated: string;
  settings: InvasionSettings;
  result: InvasionResult;
  waitingFor?: string | null;
  progress?: Progress | null;
};

export type Area = {
  x: number | string;
  y: number | string;
  width: number | string;
  height: number | string;
};

export type Arrival = "added" | "extended" | "unchanged";

export type BlobId = string;

export type Bounds = {
  x: string;
  y: string;
  width: string;
  height: string;
};

export type BriefResult = {
  done: number;
  total: number;
  cancelled?: boolean;
  resultBlob: BlobId;
};

export type CellEdits = {
  alive?: Array<[number | string, number | string]>;
  dead?: Array<[number | string, number | string]>;
  toggle?: Array<[number | string, number | string]>;
  states?: Array<[number | string, number | string, number | string]>;
};

export type CellState = {
  alive: boolean;
};

export type CensusEndGameEvent = {
  type: "END_GAME";
  done: number;
  tally: BlobId;
  cancelled?: boolean;
  game: "census";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type CensusEvent = CensusStartGameEvent | CensusProgressEvent | CensusEndGameEvent;

export type CensusObject = {
  apgcode: string;
  name: string | null;
  count: number;
  samples: number[];
};

export type CensusProgressEvent = {
  type: "PROGRESS";
  done: number;
  total: number;
  ms: number;
  shards: ShardRecord[];
  game: "census";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type CensusResult = {
  soups: number;
  seed: string;
  first: number;
  rule: string;
  symmetry: Symmetry;
  soupsDone: number;
  totalObjects: number;
  objects: CensusObject[];
  unlistedObjects: number;
  unsettled: UnsettledSoup[];
  unsettledTotal: number;
  longest: LongLivedSoup[];
  done: number;
  total: number;
  cancelled?: boolean;
};

export type CensusSettings = {
  soups: number;
  seed: string;
  first: number;
  rule: string;
  symmetry: Symmetry;
};

export type CensusStartGameEvent = {
  type: "START_GAME";
  settings: {
    soups: number;
    seed: string;
    first: number;
    rule: string;
    symmetry: Symmetry;
  };
  format: number;
  game: "census";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type CensusSummary = {
  gameId: string;
  game: "census";
  name?: string | null;
  status: Status;
  reason?: string | null;
  sequence: number;
  hash: string;
  created: string;
  updated: string;
  settings: CensusSettings;
  result: CensusResult | BriefResult;
  waitingFor?: string | null;
  progress?: Progress | null;
};

export type CityChances = {
  aliens: number;
  trials: number;
  chances: number[];
};

export type Cleared = {
  cleared: boolean;
};

export type DeadLetter = {
  id: string;
  queue: string;
  reason: string;
  bytes: number;
  body: string;
};

export type DeadLetters = {
  total: number;
  letters: DeadLetter[];
};

export type Dropped = {
  dropped: number;
};

export type ExtinctionEnding = {
  kind: "extinction";
};

export type Fight = {
  round: number;
  city: string;
  aliens: number[];
};

export type Fill = {
  x: number | string;
  y: number | string;
  width: number | string;
  height: number | string;
  state?: number | null;
  density?: number | null;
  seed?: number | string | null;
};

export type Flaw = {
  sequence: number;
  reason: string;
};

export type GameChanges = {
  name?: string | null;
};

export type GameEvent = ThreeEvent | LifeEvent | AliensEvent | CensusEvent | TrialsEvent | LedgerEvent | OtherEvent;

export type GamePage = {
  games: Summary[];
  next: string | null;
};

export type GameServices = {
  name: string;
  services: string[];
};

export type GameState = {
  population?: number | string | null;
  generation?: number | string | null;
  grid: Array<CellState[]>;
};

export type GridKind = "unbounded" | "plane" | "torus" | "kleinBottle" | "crossSurface" | "sphere";

export type GridSettings = {
  kind: GridKind;
  x: string;
  y: string;
  width: string;
  height: string;
};

export type IdentifyPattern = {
  pattern: string | null;
  rule?: string | null;
  generations?: number | string;
};

export type Identity = {
  kind: PatternKind;
  rule: string;
  period?: number | null;
  dx?: number | null;
  dy?: number | null;
  speed?: string | null;
  lifespan?: number | null;
  apgcode?: string | null;
  name?: string | null;
  objects: ObjectCount[];
  reason?: string | null;
};

export type Imported = {
  gameId: string;
  outcome: Arrival;
  replayed: boolean;
};

export type InvasionResult = {
  seed: string;
  rules: number;
  cities: number;
  roads: number;
  aliens: number;
  rounds: number;
  moves: number;
  destroyed: number;
  trapped: number;
  survivors: number;
  cancelled?: boolean;
};

export type InvasionSettings = {
  aliens: number;
  rules: number;
  fightAt: number;
  maxMoves: number;
  seed: string;
  warnings: string[];
};

export type Jump = {
  generations?: number | string | null;
  to?: number | string | null;
};

export type Layout = {
  width: number;
  height: number;
  cities: Place[];
};

export type LedgerEvent = LedgerFailEvent | LedgerRetryEvent;

export type LedgerFailEvent = {
  type: "FAIL";
  reason: string;
  game: string;
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LedgerRetryEvent = {
  type: "RETRY";
  game: string;
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeCellsEvent = {
  type: "CELLS";
  alive?: Array<[number | string, number | string]>;
  dead?: Array<[number | string, number | string]>;
  toggle?: Array<[number | string, number | string]>;
  states?: Array<[number | string, number | string, number | string]>;
  generation: string;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeChangeEvent = {
  type: "CHANGE";
  generation: string;
  intervalMs?: number | null;
  generations?: string | null;
  rule?: string | null;
  ruleFile?: string | null;
  endless?: boolean | null;
  stepSize?: string | null;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeChanges = {
  intervalMs?: number | null;
  generations?: number | string | null;
  rule?: string | null;
  endless?: boolean | null;
  stepSize?: number | string | null;
};

export type LifeEndGameEvent = {
  type: "END_GAME";
  generation: string;
  population: string;
  rule: string;
  bounds: Bounds | null;
  ending?: LifeEnding | null;
  stats?: LifeStats | null;
  board: BlobId;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeEnding = ExtinctionEnding | StillLifeEnding | OscillatorEnding | SpaceshipEnding | LimitEnding | SettledEnding;

export type LifeEvent = LifeStartGameEvent | LifeStartEvent | LifeStopEvent | LifeGenerationEvent | LifeCellsEvent | LifePasteEvent | LifeFillEvent | LifeUndoEvent | LifeRedoEvent | LifeRewindEvent | LifeChangeEvent | LifeResetEvent | LifeRandomizeEvent | LifeJumpEvent | LifeJumpedEvent | LifeEndGameEvent;

export type LifeFillEvent = {
  type: "FILL";
  state?: number;
  density?: string;
  seed?: string;
  area: Area;
  generation: string;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeGenerationEvent = {
  type: "GENERATION";
  generation: string;
  population: string;
  births?: string | null;
  deaths?: string | null;
  step?: string | null;
  peakBeforeJump?: string | null;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeJumpEvent = {
  type: "JUMP";
  generation: string;
  to: string;
  peakBeforeJump?: string | null;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeJumpedEvent = {
  type: "JUMPED";
  generation: string;
  population: string;
  rule: string;
  bounds: Bounds | null;
  ending?: LifeEnding | null;
  stats?: LifeStats | null;
  board: BlobId;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifePasteEvent = {
  type: "PASTE";
  x: string;
  y: string;
  rle: string;
  mode: PasteMode;
  clear?: Area | null;
  generation: string;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeRandomizeEvent = {
  type: "RANDOMIZE";
  random: string;
  density: string;
  seed: string;
  rule: string;
  ruleFile?: string | null;
  fromGeneration?: string | null;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeRedoEvent = {
  type: "REDO";
  fromGeneration: string;
  generation: string;
  firstGeneration: string;
  rule: string;
  population: string;
  board: BlobId;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeResetEvent = {
  type: "RESET";
  rule: string;
  ruleFile?: string | null;
  fromGeneration?: string | null;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeResult = {
  generation: string;
  population: string;
  rule: string;
  bounds: Bounds | null;
  ending?: LifeEnding | null;
  stats?: LifeStats | null;
  peakBeforeJump?: string | null;
};

export type LifeRewindEvent = {
  type: "REWIND";
  fromGeneration: string;
  generation: string;
  firstGeneration: string;
  rule: string;
  population: string;
  board: BlobId;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeSettings = {
  rule: string;
  grid: GridSettings;
  intervalMs: number;
  generations: string;
  firstGeneration: string;
  jumpingTo: string | null;
  endless?: boolean;
  stepSize?: string;
  canUndo?: boolean;
  canRedo?: boolean;
  states?: number;
  colors?: string[] | null;
  warnings?: string[];
};

export type LifeStartEvent = {
  type: "START";
  generation: string;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeStartGameEvent = {
  type: "START_GAME";
  board?: BlobId;
  random?: string;
  density?: string;
  seed?: string;
  rule: string;
  ruleFile?: string | null;
  generations: string;
  intervalMs: number;
  jump?: string | null;
  endless?: boolean;
  format?: number | null;
  start?: boolean;
  firstGeneration?: string;
  stepSize?: string | null;
  title?: string | null;
  notes?: BlobId | null;
  warnings?: string[];
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeStats = {
  generations: string;
  initialPopulation: string;
  finalPopulation: string;
  peakPopulation: string;
  births: string;
  deaths: string;
  averageBirths: string;
  averageDeaths: string;
  averagePopulation: string;
  survivalRate: string;
  lastBirths: string;
  lastDeaths: string;
};

export type LifeStopEvent = {
  type: "STOP";
  generation: string;
  reason?: string | null;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LifeSummary = {
  gameId: string;
  game: "life";
  name?: string | null;
  status: Status;
  reason?: string | null;
  sequence: number;
  hash: string;
  created: string;
  updated: string;
  settings: LifeSettings;
  result: LifeResult;
  waitingFor?: string | null;
  progress?: Progress | null;
};

export type LifeUndoEvent = {
  type: "UNDO";
  fromGeneration: string;
  generation: string;
  firstGeneration: string;
  rule: string;
  population: string;
  board: BlobId;
  game: "life";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type LimitEnding = {
  kind: "limit";
};

export type LongLivedSoup = {
  index: number;
  lifespan: number;
};

export type MoveType = "START_GAME" | "NEXT_MOVE" | "END_GAME";

export type NamedRule = {
  name: string;
  rule: string;
  family: string;
  description: string;
};

export type NewCensus = {
  soups?: number | string | null;
  seed?: string | null;
  first?: number | string | null;
  rule?: string | null;
  symmetry?: Symmetry | null;
  name?: string;
};

export type NewInvasion = {
  map: string | null;
  aliens: number | string;
  rules?: number | null;
  fightAt?: number | null;
  maxMoves?: number | null;
  seed?: number | string | null;
  name?: string;
};

export type NewLife = {
  pattern?: string | null;
  rule?: string | null;
  random?: string | null;
  density?: number | null;
  seed?: number | string | null;
  generations?: number | string | null;
  endless?: boolean | null;
  intervalMs?: number | null;
  jump?: number | string | null;
  start?: boolean | null;
  stepSize?: number | string | null;
  name?: string;
};

export type NewMap = {
  side: number | string;
  partial?: boolean;
  missing?: number;
  seed?: number | string | null;
};

export type NewThree = {
  value?: number | string | null;
  player1?: Seat | null;
  player2?: Seat | null;
  intervalMs?: number | null;
  name?: string;
};

export type NewTrials = {
  map: string | null;
  aliens?: AlienCounts | null;
  destroy?: Share | null;
  trials?: number | string | null;
  rules?: number | null;
  fightAt?: number | null;
  maxMoves?: number | null;
  seed?: number | string | null;
  name?: string;
};

export type ObjectCells = {
  apgcode: string;
  rle: string | null;
};

export type ObjectCount = {
  apgcode: string;
  name: string | null;
  count: number;
};

export type Orientation = "identity" | "rotate90" | "rotate180" | "rotate270" | "flipX" | "flipY" | "swapXY" | "swapXYFlip";

export type OscillatorEnding = {
  period: string;
  kind: "oscillator";
};

export type OtherEvent = {
  type: string;
  game: string;
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type OtherSummary = {
  gameId: string;
  game: string;
  name?: string | null;
  status: Status;
  reason?: string | null;
  sequence: number;
  hash: string;
  created: string;
  updated: string;
  settings: Record<string, unknown>;
  result: Record<string, unknown>;
  waitingFor?: string | null;
  progress?: Progress | null;
};

export type Paste = {
  pattern: string | null;
  x: number | string;
  y: number | string;
  orientation?: Orientation | null;
  mode?: PasteMode | null;
  clear?: Area | null;
};

export type PasteMode = "or" | "xor" | "and" | "copy";

export type Pattern = {
  name: string;
  title: string;
  kind: string;
  description: string;
  rule: string;
  family: string;
  rle: string;
};

export type PatternKind = "extinction" | "still-life" | "oscillator" | "spaceship" | "settled" | "linear-growth" | "unknown";

export type PersonsMove = {
  add: number;
};

export type Place = {
  name: string;
  x: number;
  y: number;
  roads: Array<number | null>;
};

export type PlainCount = {
  count: string;
};

export type Player = "PLAYER_1" | "PLAYER_2";

export type PopulationPoint = {
  generation: string;
  population: string;
  peak: string;
};

export type Populations = {
  points: PopulationPoint[];
  exact: boolean;
  complete: boolean;
};

export type PostedMove = {
  gameId: string;
  type: MoveType;
  player: Player;
  moveValue: number;
  previousMoveValue?: number | null;
  eventId?: string | null;
};

export type Preview = {
  x: string;
  y: string;
  width: string;
  height: string;
  rule: string;
  population: string;
  rle: string;
  name?: string | null;
};

export type PreviewPattern = {
  pattern: string | null;
  rule?: string | null;
  orientation?: Orientation | null;
};

export type Problem = {
  type: string;
  title: string;
  status: number;
  detail: string;
  gameId?: string | null;
};

export type Progress = {
  done: string;
  total: string;
  unit: string;
  perSecond?: number | null;
  workers?: WorkerProgress[];
};

export type QueueDepth = {
  name: string;
  waiting: number;
  held: number | null;
  consumers: number;
  kind: QueueKind;
  game: string | null;
  description: string;
  sentBy: string[];
  takenBy: string[];
  bindings: string[];
  publishRate: number | null;
  deliveryRate: number | null;
};

export type QueueKind = "work" | "store" | "recent" | "feed" | "outside";

export type Queued = {
  queued: boolean;
};

export type Randomize = {
  random?: string | null;
  density?: number | null;
  seed?: number | string | null;
};

export type Replayed = {
  replayed: number;
  kept: number;
};

export type Rewind = {
  generation?: number | string | null;
};

export type Seat = "auto" | "manual" | "asked";

export type Service = {
  name: string;
  replicas: number;
};

export type SettledEnding = {
  since: string;
  kind: "settled";
};

export type ShardRecord = {
  plays: number;
  sum: string;
  hash: BlobId;
  worker: string;
};

export type Share = string | number;

export type SpaceshipEnding = {
  period: string;
  dx: string;
  dy: string;
  kind: "spaceship";
};

export type Spread = {
  mean: number;
  sd: number | null;
  min: number;
  p5: number;
  median: number;
  p95: number;
  max: number;
};

export type Status = "running" | "paused" | "waiting" | "finished" | "failed";

export type StillLifeEnding = {
  period: string;
  kind: "still-life";
};

export type Summary = ThreeSummary | LifeSummary | AliensSummary | CensusSummary | TrialsSummary | OtherSummary;

export type Symmetry = "C1" | "C2_1" | "C2_2" | "C2_4" | "C4_1" | "C4_4" | "D2_+1" | "D2_+2" | "D2_x" | "D4_+1" | "D4_+2" | "D4_+4" | "D4_x1" | "D4_x4" | "D8_1" | "D8_4";

export type System = {
  version: string;
  bus: string;
  brokerUi: string | null;
  trouble: string | null;
  services: Service[];
  gateways: number;
  games: GameServices[];
  exchange: string;
  virtualHost: string | null;
  queues: QueueDepth[];
  queuesLeftOut: number;
  ratesMissing: string | null;
};

export type ThreeEvent = {
  type: MoveType;
  previousMoveValue: number;
  player: Player;
  moveValue: number;
  format?: number;
  player1?: Seat;
  player2?: Seat;
  intervalMs?: number | null;
  game: "three";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type ThreeResult = {
  start: number;
  value: number;
  moves: number;
  turn: Player | null;
  winner: Player | null;
};

export type ThreeSettings = {
  value: number;
  player1: Seat;
  player2: Seat;
  intervalMs?: number | null;
};

export type ThreeSummary = {
  gameId: string;
  game: "three";
  name?: string | null;
  status: Status;
  reason?: string | null;
  sequence: number;
  hash: string;
  created: string;
  updated: string;
  settings: ThreeSettings;
  result: ThreeResult;
  waitingFor?: string | null;
  progress?: Progress | null;
};

export type TrialPoint = {
  aliens: number;
  trials: number;
  destroyed: Spread;
  trapped: Spread;
  survivors: Spread;
  rounds: Spread;
};

export type TrialsEndGameEvent = {
  type: "END_GAME";
  done: number;
  tally: BlobId;
  cancelled?: boolean;
  game: "trials";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type TrialsEvent = TrialsStartGameEvent | TrialsProgressEvent | TrialsEndGameEvent;

export type TrialsProgressEvent = {
  type: "PROGRESS";
  done: number;
  total: number;
  ms: number;
  shards: ShardRecord[];
  game: "trials";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type TrialsResult = {
  aliens?: AlienCounts;
  destroy?: Share;
  trials: number;
  rules: number;
  fightAt: number;
  maxMoves: number;
  seed: string;
  cities: number;
  trialsDone: number;
  points: TrialPoint[];
  needed?: number | null;
  neededBetween?: [number, number] | null;
  outOfReach?: boolean;
  done: number;
  total: number;
  cancelled?: boolean;
};

export type TrialsSettings = {
  aliens?: AlienCounts;
  destroy?: Share;
  trials: number;
  rules: number;
  fightAt: number;
  maxMoves: number;
  seed: string;
  map: BlobId;
  cities: number;
  warnings: string[];
};

export type TrialsStartGameEvent = {
  type: "START_GAME";
  settings: {
    aliens?: AlienCounts;
    destroy?: Share;
    trials: number;
    rules: number;
    fightAt: number;
    maxMoves: number;
    seed: string;
    map: BlobId;
    cities: number;
    warnings: string[];
  };
  format: number;
  game: "trials";
  sequence: number;
  gameId: string;
  created: string;
  eventId: string;
  previousEventId: string;
  previousHash: string;
  hash: string;
};

export type TrialsSummary = {
  gameId: string;
  game: "trials";
  name?: string | null;
  status: Status;
  reason?: string | null;
  sequence: number;
  hash: string;
  created: string;
  updated: string;
  settings: TrialsSettings;
  result: TrialsResult | BriefResult;
  waitingFor?: string | null;
  progress?: Progress | null;
};

export type UnsettledSoup = {
  index: number;
  kind: PatternKind;
};

export type Verification = {
  sequence?: number;
  reason?: string;
  valid: boolean;
  events: number;
  sampled?: boolean;
};

export type ViewportImage = {
  sequence: number;
  generation: string;
  population: string;
  x: string;
  y: string;
  width: number;
  height: number;
  zoom: number;
  bits: string;
  states?: string | null;
};

export type WorkerProgress = {
  name: string;
  done: number;
};
