import Statement
/-! The board of a formula, for any set of tiles. It has a column of blocks for each literal, and
a row for each clause. A true literal runs down its column, and each row must tap one. -/

/-- `o` is blank, and a wire is named by its two ports. An OR or a fan-out is named by the middle
one of its three ports. `off` stands for what lies off the board. -/
inductive Tile
  | off | o | NS | EW | NE | ES | SW | NW | orN | orS | fanN | fanE | fanS | fanW
  deriving DecidableEq

inductive Block | cross | tap | sink | start | stop | negative | positive | empty
  deriving DecidableEq

open Tile in
/-- A block has 9 x 7 tiles. These are the inner ones; any that are left out are blank. -/
def Block.inner : Block → List (List Tile)
  | .cross => [
    [ES,   EW, fanN, EW, SW],
    [fanE, EW, orS,  EW, fanW],
    [NS,   o,  NS,   o,  NS],
    [fanW, o,  NS,   o,  fanE],
    [NS,   o,  NS,   o,  NS],
    [fanE, EW, orN,  EW, fanW],
    [NE,   EW, fanS, EW, NW]]
  | .tap => [
    [o,    o,  NS,   o,  o],
    [o,    o,  NS,   o,  o],
    [o,    o,  NS,   o,  o],
    [SW,   o,  NS,   o,  ES],
    [NS,   o,  NS,   o,  NS],
    [fanE, EW, orN,  EW, fanW],
    [NE,   EW, fanS, EW, NW]]
  | .sink => [
    [o, ES, orN, SW],
    [o, NE, EW,  NW]]
  | .start => [[], [],
    [o, o, o, ES, SW],
    [o, o, o, NS, fanE],
    [o, o, o, NE, NW]]
  | .stop => [[], [],
    [ES,   SW],
    [fanW, NS],
    [NE,   NW]]
  | .negative => [[], [], [], [o, o, ES, EW, EW], [o, o, NS], [o, o, NS], [o, o, NS]]
  | .positive => [[], [], [], [EW, EW, SW], [o, o, NS], [o, o, NS], [o, o, NS]]
  | .empty => []

structure Sides (α : Type) where
  (n e s w : α)

/-- What passes each side of a block in a solution, given the value of its column's literal and
whether its row has tapped a true one yet. A side with `none` has no port. -/
def Block.signals (column row : Bool) : Block → Sides (Option Bool)
  | .cross => ⟨column, row, column, row⟩
  | .tap => ⟨column, row || column, column, row⟩
  | .sink => ⟨column, none, none, none⟩
  | .start => ⟨none, false, none, none⟩
  | .stop => ⟨none, none, none, true⟩
  | .negative => ⟨none, !column, column, none⟩
  | .positive => ⟨none, none, column, column⟩
  | .empty => ⟨none, none, none, none⟩

/-- What to draw blocks with: tiles here, and filled tiles in the proof. -/
structure Style (α : Type) where
  (off blank : α)
  (upright level : Bool → α)
  inner : Block → (column row : Bool) → List (List α)

def Style.tiles : Style Tile := ⟨.off, .o, fun _ => .NS, fun _ => .EW, fun b _ _ => b.inner⟩

/-- The ring round a block's inner tiles is blank, but for a straight wire at each port. -/
def Style.doors (S : Style α) (b : Block) (column row : Bool) : Sides α :=
  let s := b.signals column row
  ⟨s.n.elim S.blank S.upright, s.e.elim S.blank S.level,
    s.s.elim S.blank S.upright, s.w.elim S.blank S.level⟩

def Style.draw (S : Style α) (b : Block) (column row : Bool) (i j : Int) : α :=
  let doors := S.doors b column row
  if i ≤ 0 then (if j = 3 then doors.n else S.blank)
  else if 8 ≤ i then (if j = 3 then doors.s else S.blank)
  else if j ≤ 0 then (if i = 4 then doors.w else S.blank)
  else if 6 ≤ j then (if i = 4 then doors.e else S.blank)
  else ((S.inner b column row).getD (i - 1).toNat []).getD (j - 1).toNat S.blank

structure Crossbar where
  (clauses variables : Nat)
  taps : Nat → Nat → Bool

def Crossbar.block (X : Crossbar) (I J : Int) : Block :=
  if 0 ≤ J ∧ J < 2 * X.variables then
    if 0 ≤ I ∧ I < X.clauses then (if X.taps I.toNat J.toNat then .tap else .cross)
    else if I = -1 then (if J % 2 = 0 then .negative else .positive)
    else if I = X.clauses then .sink else .empty
  else if 0 ≤ I ∧ I < X.clauses then
    if J = -1 then .start else if J = 2 * X.variables then .stop else .empty
  else .empty

/-- In tiles, with a margin of one. -/
def Crossbar.height (X : Crossbar) : Nat := 9 * (X.clauses + 2) + 2
def Crossbar.width (X : Crossbar) : Nat := 7 * (2 * X.variables + 2) + 2

def Crossbar.draw (X : Crossbar) (S : Style α) (column : Int → Bool) (row : Int → Int → Bool)
    (i j : Int) : α :=
  if 0 ≤ i ∧ i < X.height ∧ 0 ≤ j ∧ j < X.width then
    let I := (i - 10) / 9
    let J := (j - 8) / 7
    S.draw (X.block I J) (column J) (row I J) ((i - 10) % 9) ((j - 8) % 7)
  else S.off

def Crossbar.tile (X : Crossbar) : Int → Int → Tile :=
  X.draw .tiles (fun _ => false) fun _ _ => false

/-- In the order of their first occurrences. -/
def variablesOf (F : CNF) : List Nat := (F.flatten.map (·.1)).eraseDups

def columnOf (F : CNF) (literal : Nat × Bool) : Nat :=
  2 * (variablesOf F).idxOf literal.1 + literal.2.toNat

def crossbar (F : CNF) : Crossbar :=
  ⟨F.length, (variablesOf F).length, fun i j => (F.getD i []).any (columnOf F · == j)⟩

/-- Each tile has `side` rows of `side` numbers, which pick from the `squares`. -/
structure TileSet (Clue : Type) where
  side : Nat
  squares : List (Square Clue)
  fallback : Square Clue
  cells : Tile → List (List Nat)

def TileSet.number (T : TileSet Clue) (tile : Tile) (r c : Nat) : Nat :=
  ((T.cells tile).getD r []).getD c 0

def TileSet.board (T : TileSet Clue) (X : Crossbar) : Board Clue where
  rows := T.side * X.height
  columns := T.side * X.width
  square p :=
    let tile := X.tile (p.1 / T.side) (p.2 / T.side)
    T.squares.getD (T.number tile (p.1 % T.side).toNat (p.2 % T.side).toNat) T.fallback
