/-! ## Cojun -/

inductive Clue | empty | given (n : Nat)
  deriving DecidableEq

def Legal (B : Board Clue) : Prop := ∀ p n, B.clue p = some (.given n) → 1 ≤ n

structure Solves (B : Board Clue) (answer : Cell → Nat) : Prop where
  nothing_is_off_the_board : ∀ p, B.clue p = none → answer p = 0
  a_given_number_stays : ∀ p n, B.clue p = some (.given n) → answer p = n
  a_room_has_each_number_once :
    ∀ room, B.IsRoom room → (room.map answer).Perm (List.range' 1 room.length)
  the_upper_number_in_a_room_is_larger :
    ∀ room, B.IsRoom room → ∀ p ∈ room, p + (1, 0) ∈ room → answer (p + (1, 0)) < answer p
  neighbours_differ : ∀ p, B.Has p → answer p ≠ answer (p + (0, 1)) ∧ answer p ≠ answer (p + (1, 0))
