import Proof.Marks
open Rule

def white : Rule Clue := clue (· = .white)

def model : Model Clue where
  cell
    | .white => all [between 0 2,
        implies (has 1) (.at (-1, 0) (implies white (has 1))),
        implies (has 2) (.at (1, 0) (implies white (has 2)))]
    | .black => has 0
  room := some fun steps =>
    implies (all (steps.map (.at · white))) (all [marked 1 steps 1, marked 1 steps 2])

def legality : Model Clue where
  cell _ := joinsOnly white

@[simp] theorem holds_white : white.Holds B mark p ↔ White B p := by simp [white, White]

theorem legal_of (h : legality.Holds B mark) : Legal B := fun p q joins => by
  simpa using holds_joinsOnly (h.2.1 p joins.1) joins

theorem holds_room (h : rule ∈ model.room) : (rule steps).Holds B answer p ↔
    let room := steps.map (p + ·)
    (∀ q ∈ room, White B q) → (room.map answer).count 1 = 1 ∧ (room.map answer).count 2 = 1 := by
  obtain rfl := Option.some.inj h
  simp only [holds_implies, Holds.eq_7, List.forall_mem_map]
  simp [Function.comp_def]

theorem solves_iff : Solves B answer ↔ model.Holds B answer := by
  constructor
  · refine fun ⟨whites, once, rises, sinks⟩ => .of (by grind [White]) (fun p c e => ?_)
      fun rule hr p steps isRoom => (holds_room hr).2 (once _ isRoom)
    cases c <;> simp [model] <;> grind [White]
  · intro h
    have whites (p) : answer p = 0 ∨ answer p ≤ 2 ∧ White B p := by
      rcases e : B.clue p with _ | c
      · exact .inl (h.off e)
      have := h.cell e
      cases c <;> simp [model] at this <;> grind [White]
    refine ⟨whites, fun room isRoom => ?_, fun p piece => ?_, fun p piece => ?_⟩
    · obtain ⟨p, steps, rfl, holds⟩ := h.room rfl isRoom
      exact (holds_room rfl).1 holds
    all_goals
      have := h.cell (p := p) (c := .white) (by grind [White]); simp [model] at this; grind

theorem solvable_iff (_ : legality.Holds B unused) :
    (∃ answer, Solves B answer) ↔ ∃ mark, model.Holds B mark := exists_congr fun _ => solves_iff
