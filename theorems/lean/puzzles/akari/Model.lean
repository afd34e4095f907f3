import Proof.Marks
open Rule

def seesLamp : Rule Clue := any (sides.map fun step => .at step (sees step (has 1) (clue (· = .white))))

def model : Model Clue where
  cell
    | .white => all [between 0 1, any [has 1, seesLamp], implies (has 1) (.not seesLamp)]
    | .black => has 0
    | .number n => all [has 0, marked n sides 1]

def legality : Model Clue where
  cell
    | .number n => given (n ≤ 4)
    | _ => given true

theorem legal_of (h : legality.Holds B mark) : Legal B := fun p n e => by
  simpa [legality] using h.cell e

@[simp] theorem holds_seesLamp : seesLamp.Holds B answer p ↔ SeesLamp B answer p := by
  simp [seesLamp, SeesLamp, sides, Holds.eq_9]

theorem solves_iff : Solves B answer ↔ model.Holds B answer := by
  constructor
  · refine fun ⟨lamps, lit, glare, counts⟩ => .of (by grind) (fun p c e => ?_) nofun
    cases c <;> simp [model] <;> grind
  · intro h
    have lamps (p) : answer p = 0 ∨ answer p = 1 ∧ B.clue p = some .white := by
      rcases e : B.clue p with _ | c
      · exact .inl (h.off e)
      have := h.cell e
      cases c <;> simp [model] at this <;> grind
    refine ⟨lamps, fun p e => ?_, fun p lamp => ?_, fun p n e => ?_⟩
    · have := h.cell e; simp [model] at this; grind
    · have := h.cell (p := p) (c := .white) (by grind); simp [model] at this; grind
    · have := h.cell e; simp [model] at this; grind

theorem solvable_iff (_ : legality.Holds B unused) :
    (∃ answer, Solves B answer) ↔ ∃ mark, model.Holds B mark := exists_congr fun _ => solves_iff
