/-! ## Akari -/

inductive Clue | white | black | number (n : Nat)
  deriving DecidableEq

def Legal (B : Board Clue) : Prop := ∀ p n, B.clue p = some (.number n) → n ≤ 4

/-- Some way from `p` there is a lamp, with only white cells between. -/
def SeesLamp (B : Board Clue) (answer : Cell → Nat) (p : Cell) : Prop :=
  ∃ step ∈ sides, ∃ n : Nat, answer (p + step + (n * step.1, n * step.2)) = 1 ∧
    ∀ m < n, B.clue (p + step + (m * step.1, m * step.2)) = some .white

/-- 1 is a lamp. -/
structure Solves (B : Board Clue) (answer : Cell → Nat) : Prop where
  lamps_are_in_white_cells : ∀ p, answer p = 0 ∨ answer p = 1 ∧ B.clue p = some .white
  every_white_cell_is_lit : ∀ p, B.clue p = some .white → answer p = 1 ∨ SeesLamp B answer p
  no_lamp_lights_another : ∀ p, answer p = 1 → ¬ SeesLamp B answer p
  a_number_counts_the_lamps_beside_it :
    ∀ p n, B.clue p = some (.number n) → (sides.map fun step => answer (p + step)).count 1 = n
