import Proof.Marks
open Rule

def white : Rule Clue := clue Clue.isWhite

def model : Model Clue where
  cell
    | .white => all [.not (same (0, 1)), .not (same (1, 0))]
    | .given n => all [.not (same (0, 1)), .not (same (1, 0)), has n]
    | .black => has 0
    | .arrow step => all [has 0, all ((sides.filter (· ≠ step)).map fun other =>
        .at other (less (step.1 - other.1, step.2 - other.2)))]
  room := some fun steps => implies (all (steps.map (.at · white))) (numbered steps)

def legality : Model Clue where
  cell clue := all [joinsOnly white,
    match clue with | .arrow step => all [given (step ∈ sides), .at step white] | _ => all []]

@[simp] theorem holds_white : white.Holds B mark p ↔ White B p := holds_clue

theorem legal_of (h : legality.Holds B mark) : Legal B := by
  refine ⟨fun p q joins => ?_, fun p step e => ?_⟩
  · have := h.2.1 p joins.1
    simp only [legality, Holds.eq_7, List.forall_mem_cons] at this
    simpa using holds_joinsOnly this.1 joins
  · have := h.cell e; simp [legality] at this; exact this.2

theorem holds_room (h : rule ∈ model.room) : (rule steps).Holds B answer p ↔
    let room := steps.map (p + ·)
    (∀ q ∈ room, White B q) → (room.map answer).Perm (List.range' 1 room.length) := by
  obtain rfl := Option.some.inj h
  simp only [holds_implies, Holds.eq_7, List.forall_mem_map]
  simp [Function.comp_def]

theorem holds_arrow : (model.cell (.arrow step)).Holds B answer p ↔
    answer p = 0 ∧ ∀ other ∈ sides, other ≠ step → answer (p + other) < answer (p + step) := by
  simp only [model, Holds.eq_7, List.forall_mem_cons, List.forall_mem_map, List.forall_mem_filter]
  simp [Cell.add_assoc, Cell.add_sub, -Prod.forall]

theorem solves_iff : Solves B answer ↔ model.Holds B answer := by
  constructor
  · refine fun ⟨whites, givens, once, differ, arrows⟩ => .of (by grind [White]) (fun p c e => ?_)
      fun rule hr p steps isRoom => (holds_room hr).2 (once _ isRoom)
    cases c
    case arrow step => exact holds_arrow.2 ⟨whites p (by simp [White, e, Clue.isWhite]), arrows p step e⟩
    case given n => simp [model, ← givens p n e, differ p ⟨_, e, rfl⟩]
    case white => simpa [model] using differ p ⟨_, e, rfl⟩
    case black => simpa [model] using whites p (by simp [White, e, Clue.isWhite])
  · refine fun h => ⟨fun p black => ?_, fun p n e => ?_, fun room isRoom => ?_,
      fun p ⟨c, e, isWhite⟩ => ?_, fun p step e => (holds_arrow.1 (h.cell e)).2⟩
    · rcases e : B.clue p with _ | c
      · exact h.off e
      have := h.cell e
      cases c <;> simp [White, e, Clue.isWhite, model] at this black <;> grind
    · have := h.cell e; simp [model] at this; grind
    · obtain ⟨p, steps, rfl, holds⟩ := h.room rfl isRoom
      exact (holds_room rfl).1 holds
    · have := h.cell e
      cases c <;> simp [Clue.isWhite, model] at this isWhite <;> grind

theorem solvable_iff (_ : legality.Holds B unused) :
    (∃ answer, Solves B answer) ↔ ∃ mark, model.Holds B mark := exists_congr fun _ => solves_iff
