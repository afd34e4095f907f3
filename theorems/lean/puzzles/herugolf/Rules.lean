/-! ## Herugolf -/

inductive Clue | green | water | hole | ball (n : Nat)
  deriving DecidableEq

def Legal (B : Board Clue) : Prop := ∀ p n, B.clue p = some (.ball n) → 1 ≤ n

/-- What a ball does in a cell. -/
inductive Event | passes | stops | sinks
  deriving DecidableEq

def Event.suits : Event → Clue → Bool
  | passes, .green | passes, .water | stops, .green | sinks, .hole => true
  | _, _ => false

/-- The cells that a ball enters, as steps from its start, if it is hit in these directions. The
first stroke has length `n`, and each is one shorter than the last. -/
def course (n : Nat) (directions : List Cell) (start : Cell := (0, 0)) : List (Cell × Event) :=
  match directions with
  | [] => []
  | d :: later =>
    let along (far : Nat) := start + (far * d.1, far * d.2)
    (List.range' 1 (n - 1)).map (fun far => (along far, .passes)) ++
      (along n, if later = [] then .sinks else .stops) :: course (n - 1) later (along n)

/-- There are 1 to `n` strokes, which go along rows and columns and never enter a cell twice. -/
def IsShot (n : Nat) (directions : List Cell) : Prop :=
  directions ≠ [] ∧ directions.length ≤ n ∧ (∀ d ∈ directions, d ∈ sides) ∧
    ((course n directions).map (·.1)).Nodup

/-- The answer has the directions of each ball's strokes. -/
structure Solves (B : Board Clue) (answer : Cell → List Cell) : Prop where
  a_ball_goes_into_a_hole : ∀ p n, B.clue p = some (.ball n) → IsShot n (answer p) ∧
    ∀ x ∈ course n (answer p), ∃ clue, B.clue (p + x.1) = some clue ∧ x.2.suits clue
  courses_do_not_meet : ∀ p n q m, B.clue p = some (.ball n) → B.clue q = some (.ball m) →
    ∀ x ∈ course n (answer p), ∀ y ∈ course m (answer q), p + x.1 = q + y.1 → p = q
  a_hole_gets_a_ball : ∀ hole, B.clue hole = some .hole →
    ∃ p n, B.clue p = some (.ball n) ∧ ∃ x ∈ course n (answer p), p + x.1 = hole
