/-! ## Minesweeper -/

inductive Clue | empty | number (n : Nat) | hidden
  deriving DecidableEq

def Legal (B : Board Clue) : Prop := ∀ p n, B.clue p = some (.number n) → n ≤ 8

def around : List Cell := [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]

/-- 1 is a mine. -/
structure Solves (B : Board Clue) (answer : Cell → Nat) : Prop where
  mines_are_in_empty_cells : ∀ p, answer p = 0 ∨ answer p = 1 ∧ B.clue p = some .empty
  a_number_counts_the_mines_round_it :
    ∀ p n, B.clue p = some (.number n) → (around.map fun step => answer (p + step)).count 1 = n
