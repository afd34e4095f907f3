/-! ## Rooms -/

/-- `q` is to the right of `p` or below it, and no wall is between them. -/
def Board.Joins (B : Board Clue) (p q : Cell) : Prop :=
  B.Has p ∧ B.Has q ∧
    (q = p + (0, 1) ∧ (B.square p).joinsRight ∨ q = p + (1, 0) ∧ (B.square p).joinsBelow)

inductive Board.SameRoom (B : Board Clue) (p : Cell) : Cell → Prop
  | self : B.Has p → B.SameRoom p p
  | step : B.SameRoom p q → B.Joins q r ∨ B.Joins r q → B.SameRoom p r

/-- The list has the cells of one room, in reading order. -/
def Board.IsRoom (B : Board Clue) (room : List Cell) : Prop :=
  (∃ p ∈ room, ∀ q, q ∈ room ↔ B.SameRoom p q) ∧
    room.Pairwise fun p q => p.1 < q.1 ∨ p.1 = q.1 ∧ p.2 < q.2
