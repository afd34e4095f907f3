/-! ## Makaro -/

inductive Clue | white | given (n : Nat) | black | arrow (step : Cell)
  deriving DecidableEq

def Clue.isWhite : Clue → Bool
  | white | given _ => true
  | black | arrow _ => false

def White (B : Board Clue) (p : Cell) : Prop := ∃ clue, B.clue p = some clue ∧ clue.isWhite

structure Legal (B : Board Clue) : Prop where
  walls_enclose_black_cells : ∀ p q, B.Joins p q → White B p ∧ White B q
  an_arrow_points_at_a_white_cell :
    ∀ p step, B.clue p = some (.arrow step) → step ∈ sides ∧ White B (p + step)

structure Solves (B : Board Clue) (answer : Cell → Nat) : Prop where
  numbers_are_in_white_cells : ∀ p, ¬ White B p → answer p = 0
  a_given_number_stays : ∀ p n, B.clue p = some (.given n) → answer p = n
  a_room_has_each_number_once : ∀ room, B.IsRoom room → (∀ p ∈ room, White B p) →
    (room.map answer).Perm (List.range' 1 room.length)
  neighbours_differ :
    ∀ p, White B p → answer p ≠ answer (p + (0, 1)) ∧ answer p ≠ answer (p + (1, 0))
  an_arrow_points_at_the_largest_number_beside_it : ∀ p step, B.clue p = some (.arrow step) →
    ∀ other ∈ sides, other ≠ step → answer (p + other) < answer (p + step)
