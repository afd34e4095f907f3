/-! ## The claim -/

/-- For every formula, the board is legal, is solvable just if the formula is satisfiable, and has
a number of cells that is quadratic in the formula's size. -/
def IsReduction (reduce : CNF → Board Clue) : Prop :=
  ∀ F, Legal (reduce F) ∧
    ((∃ answer, Solves (reduce F) answer) ↔ Satisfiable F) ∧
    (reduce F).rows * (reduce F).columns ≤ ${factor} * (size F + 1) ^ 2
