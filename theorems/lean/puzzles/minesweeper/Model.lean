import Proof.Marks
open Rule

def model : Model Clue where
  cell
    | .empty => between 0 1
    | .hidden => has 0
    | .number n => all [has 0, marked n around 1]

def legality : Model Clue where
  cell
    | .number n => given (n ≤ 8)
    | _ => given true

theorem legal_of (h : legality.Holds B mark) : Legal B := fun p n e => by
  simpa [legality] using h.cell e

theorem solves_iff : Solves B answer ↔ model.Holds B answer := by
  constructor
  · refine fun ⟨mines, counts⟩ => .of (by grind) (fun p c e => ?_) nofun
    cases c <;> simp [model] <;> grind
  · refine fun h => ⟨fun p => ?_, fun p n e => ?_⟩
    · rcases e : B.clue p with _ | c
      · exact .inl (h.off e)
      have := h.cell e
      cases c <;> simp [model] at this <;> grind
    · have := h.cell e
      simp_all [model]

theorem solvable_iff (_ : legality.Holds B unused) :
    (∃ answer, Solves B answer) ↔ ∃ mark, model.Holds B mark := exists_congr fun _ => solves_iff
