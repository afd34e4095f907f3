/-! ## Dosun-Fuwari -/

inductive Clue | white | black
  deriving DecidableEq

def White (B : Board Clue) (p : Cell) : Prop := B.clue p = some .white

/-- Walls enclose the black cells. -/
def Legal (B : Board Clue) : Prop := ∀ p q, B.Joins p q → White B p ∧ White B q

/-- 1 is a balloon, and 2 an iron ball. -/
structure Solves (B : Board Clue) (answer : Cell → Nat) : Prop where
  pieces_are_in_white_cells : ∀ p, answer p = 0 ∨ answer p ≤ 2 ∧ White B p
  a_room_has_one_of_each_piece : ∀ room, B.IsRoom room → (∀ p ∈ room, White B p) →
    (room.map answer).count 1 = 1 ∧ (room.map answer).count 2 = 1
  a_balloon_rises : ∀ p, answer p = 1 → White B (p + (-1, 0)) → answer (p + (-1, 0)) = 1
  an_iron_ball_sinks : ∀ p, answer p = 2 → White B (p + (1, 0)) → answer (p + (1, 0)) = 2
