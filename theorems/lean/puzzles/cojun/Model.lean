import Proof.Marks
open Rule

def model : Model Clue where
  cell clue := all [.not (same (0, 1)), .not (same (1, 0)),
    match clue with | .empty => all [] | .given n => has n]
  room := some fun steps => all [numbered steps,
    all ((steps.filter (· + (1, 0) ∈ steps)).map fun step => .at (step + (1, 0)) (less (-1, 0)))]

def legality : Model Clue where
  cell
    | .given n => given (1 ≤ n)
    | _ => given true

theorem legal_of (h : legality.Holds B mark) : Legal B := fun p n e => by
  simpa [legality] using h.cell e

theorem holds_room (h : rule ∈ model.room) : (rule steps).Holds B answer p ↔
    let room := steps.map (p + ·)
    (room.map answer).Perm (List.range' 1 room.length) ∧
      ∀ q ∈ room, q + (1, 0) ∈ room → answer (q + (1, 0)) < answer q := by
  obtain rfl := Option.some.inj h
  have back (q : Cell) : q + ((1, 0) + (-1, 0)) = q := Cell.add_zero q
  simp only [Holds.eq_7, List.forall_mem_cons, List.forall_mem_map, List.forall_mem_filter]
  simp [Function.comp_def, Cell.add_assoc, back, -Prod.forall, -Prod.exists]

theorem solves_iff : Solves B answer ↔ model.Holds B answer := by
  constructor
  · refine fun ⟨off, givens, once, larger, differ⟩ => .of off (fun p c e => ?_)
      fun rule hr p steps isRoom => (holds_room hr).2 ⟨once _ isRoom, larger _ isRoom⟩
    have := differ p (Board.clue_eq_some.1 e).1
    cases c <;> simp [model] <;> grind
  · refine fun h => ⟨fun p => h.off, fun p n e => ?_, fun room isRoom => ?_, fun room isRoom => ?_,
      fun p has => ?_⟩
    · have := h.cell e; simp [model] at this; grind
    · obtain ⟨p, steps, rfl, holds⟩ := h.room rfl isRoom
      exact ((holds_room rfl).1 holds).1
    · obtain ⟨p, steps, rfl, holds⟩ := h.room rfl isRoom
      exact ((holds_room rfl).1 holds).2
    · have := h.2.1 p has; simp [model] at this; grind

theorem solvable_iff (_ : legality.Holds B unused) :
    (∃ answer, Solves B answer) ↔ ∃ mark, model.Holds B mark := exists_congr fun _ => solves_iff
