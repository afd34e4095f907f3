import Proof.Rooms
/-! What the common rules mean, for matching a puzzle's printed rules with its model. -/

variable {B : Board Clue} {mark : Cell → Nat}

theorem Board.clue_eq_some : B.clue p = some c ↔ B.Has p ∧ (B.square p).clue = c := by
  simp [Board.clue]

theorem Board.clue_eq_none : B.clue p = none ↔ ¬ B.Has p := by simp [Board.clue]

theorem Cell.add_sub (p q : Cell) : p + (q.1 - p.1, q.2 - p.2) = q := by
  simp only [Cell.add_def]; ext <;> omega

theorem exists_mem_map {f : α → β} {l : List α} {P : β → Prop} :
    (∃ y ∈ l.map f, P y) ↔ ∃ x ∈ l, P (f x) := by grind

theorem exists_mem_flatMap {f : α → List β} {l : List α} {P : β → Prop} :
    (∃ y ∈ l.flatMap f, P y) ↔ ∃ x ∈ l, ∃ y ∈ f x, P y := by grind

namespace Model.Holds
variable {M : Model Clue}

theorem off (h : M.Holds B mark) (e : B.clue p = none) : mark p = 0 :=
  h.1 p (Board.clue_eq_none.1 e)

theorem cell (h : M.Holds B mark) (e : B.clue p = some c) : (M.cell c).Holds B mark p := by
  obtain ⟨has, rfl⟩ := Board.clue_eq_some.1 e
  exact h.2.1 p has

theorem room (h : M.Holds B mark) (e : M.room = some rule) (isRoom : B.IsRoom cells) :
    ∃ p steps, cells = List.map (p + ·) steps ∧ (rule steps).Holds B mark p := by
  obtain _ | ⟨p, rest⟩ := cells
  · simp [Board.IsRoom] at isRoom
  exact ⟨p, _, by simp only [List.map_map, Function.comp_def, Cell.add_sub, List.map_id'],
    h.2.2 rule e p rest isRoom⟩

theorem of (off : ∀ p, B.clue p = none → mark p = 0)
    (cell : ∀ p c, B.clue p = some c → (M.cell c).Holds B mark p)
    (room : ∀ rule ∈ M.room, ∀ p (steps : List Cell), B.IsRoom (steps.map (p + ·)) →
      (rule steps).Holds B mark p) : M.Holds B mark :=
  ⟨fun p h => off p (Board.clue_eq_none.2 h), fun p h => cell p _ (Board.clue_eq_some.2 ⟨h, rfl⟩),
    fun rule hr p rest isRoom => room rule hr p _ (by
      simpa only [List.map_map, Function.comp_def, Cell.add_sub, List.map_id'] using isRoom)⟩

end Model.Holds

namespace Rule

attribute [simp] Holds.eq_1 Holds.eq_3 Holds.eq_4 Holds.eq_5 Holds.eq_6 Holds.eq_7

@[simp] theorem holds_has : (has n).Holds B mark p ↔ mark p = n := by simp [has]; omega

@[simp] theorem holds_any : (any rules).Holds B mark p ↔ ∃ rule ∈ rules, rule.Holds B mark p := by
  simp [any]

@[simp] theorem holds_implies :
    (implies a b).Holds B mark p ↔ (a.Holds B mark p → b.Holds B mark p) := by
  simp [implies]; grind

@[simp] theorem holds_clue : (clue test).Holds B mark p ↔ ∃ c, B.clue p = some c ∧ test c := by
  simp only [clue, Holds, Board.clue]; split <;> simp

/-- True or false, whatever the marks are. -/
def given (test : Bool) : Rule Clue := bif test then all [] else any []

@[simp] theorem holds_given : (given test).Holds B mark p ↔ test := by cases test <;> simp [given]

/-- Exactly so many of the cells have the mark. -/
def marked (amount : Nat) (steps : List Cell) (n : Nat) : Rule Clue :=
  count amount amount (steps.map (.at · (has n)))

@[simp] theorem holds_marked :
    (marked amount steps n).Holds B mark p ↔ (steps.map fun step => mark (p + step)).count n = amount := by
  simp only [marked, Holds.eq_8, List.count_eq_countP, List.countP_map, Function.comp_def]
  rw [List.countP_congr (q := fun step => mark (p + step) == n) (by simp)]
  omega

@[simp] theorem holds_numbered : (numbered steps).Holds B mark p ↔
    (steps.map fun step => mark (p + step)).Perm (List.range' 1 steps.length) := by
  simp only [numbered, ← marked.eq_1, Holds.eq_7, List.forall_mem_cons, List.forall_mem_map,
    holds_marked, Holds.eq_5, Holds.eq_1, List.not_mem_nil, false_imp_iff, implies_true, and_true]
  constructor
  · refine fun ⟨within, once⟩ => List.perm_iff_count.2 fun n => ?_
    rw [(List.nodup_range' (s := 1) (n := steps.length)).count]
    split
    · exact once n ‹_›
    · exact List.count_eq_zero.2 (by grind)
  · refine fun perm => ⟨fun step mem => ?_, fun n mem => ?_⟩
    · have := List.mem_range'_1.1 (perm.subset (List.mem_map_of_mem mem)); omega
    · rw [perm.count_eq, (List.nodup_range' (s := 1) (n := steps.length)).count, if_pos mem]

/-- If the cell joins another, both are members. -/
def joinsOnly (member : Rule Clue) : Rule Clue :=
  all (joins.map fun way => implies way.2 (all [member, .at way.1 member]))

theorem holds_joinsOnly (h : (joinsOnly member).Holds B mark p) (joins : B.Joins p q) :
    member.Holds B mark p ∧ member.Holds B mark q := by
  obtain ⟨way, mem, rfl, holds⟩ := (joins_iff (mark := mark)).1 (.inl joins)
  simp only [joinsOnly, Holds.eq_7, List.forall_mem_map, holds_implies] at h
  simpa using h way mem holds

end Rule
