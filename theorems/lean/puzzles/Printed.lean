import Proof.Marks
/-! Printed rules are their own model. -/

theorem legal_of (h : legality.Holds B mark) : Legal B := ⟨_, h⟩

theorem solvable_iff (_ : legality.Holds B unused) :
    (∃ answer, Solves B answer) ↔ ∃ mark, model.Holds B mark := Iff.rfl
