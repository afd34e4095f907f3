/-! ## Formulas -/

/-- A list of clauses. A literal `(x, b)` says that variable `x` has the value `b`. -/
abbrev CNF := List (List (Nat × Bool))

def Satisfiable (F : CNF) : Prop :=
  ∃ value : Nat → Bool, ∀ clause ∈ F, ∃ literal ∈ clause, value literal.1 = literal.2

/-- Clauses plus occurrences of literals. -/
def size (F : CNF) : Nat := F.length + F.flatten.length

/-! ## Boards -/

/-- Row and column, counted from 0; or a step down and to the right. -/
abbrev Cell := Int × Int

instance : Add Cell := ⟨fun p q => (p.1 + q.1, p.2 + q.2)⟩

def sides : List Cell := [(-1, 0), (0, 1), (1, 0), (0, -1)]

/-- What is printed in a cell. In a puzzle with rooms, a cell that does not join its neighbour has
a wall on that side. -/
structure Square (Clue : Type) where
  clue : Clue
  joinsRight : Bool
  joinsBelow : Bool

structure Board (Clue : Type) where
  rows : Nat
  columns : Nat
  square : Cell → Square Clue

def Board.Has (B : Board Clue) (p : Cell) : Prop :=
  0 ≤ p.1 ∧ p.1 < B.rows ∧ 0 ≤ p.2 ∧ p.2 < B.columns
deriving Decidable

/-- There is `none` off the board. -/
def Board.clue (B : Board Clue) (p : Cell) : Option Clue :=
  if B.Has p then some (B.square p).clue else none
