/-! Herugolf's rules, as a test that the kernel can run. -/

def cells (B : Board Clue) : List Cell :=
  (List.range B.rows).flatMap fun (r : Nat) => (List.range B.columns).map fun (c : Nat) => ((r : Int), (c : Int))

theorem mem_cells (h : B.clue p = some clue) : p ∈ cells B := by
  have has := (Board.clue_eq_some.1 h).1
  simp only [Board.Has] at has
  simp only [cells, List.mem_flatMap, List.mem_map, List.mem_range, Prod.ext_iff]
  exact ⟨p.1.toNat, by omega, p.2.toNat, by omega⟩

def ballsOf (B : Board Clue) : List (Cell × Nat) :=
  (cells B).filterMap fun p => match B.clue p with | some (.ball n) => some (p, n) | _ => none

theorem mem_ballsOf : (p, n) ∈ ballsOf B ↔ B.clue p = some (.ball n) := by
  simp only [ballsOf, List.mem_filterMap]
  exact ⟨by grind, fun h => ⟨p, mem_cells h, by simp [h]⟩⟩

set_option synthInstance.maxSize 1024 in
instance : Decidable (Solves B answer) :=
  decidable_of_iff
    ((∀ b ∈ ballsOf B, IsShot b.2 (answer b.1) ∧
        ∀ x ∈ course b.2 (answer b.1), ∃ clue ∈ B.clue (b.1 + x.1), x.2.suits clue) ∧
      (∀ b ∈ ballsOf B, ∀ c ∈ ballsOf B, ∀ x ∈ course b.2 (answer b.1), ∀ y ∈ course c.2 (answer c.1),
        b.1 + x.1 = c.1 + y.1 → b.1 = c.1) ∧
      ∀ hole ∈ cells B, B.clue hole = some .hole →
        ∃ b ∈ ballsOf B, ∃ x ∈ course b.2 (answer b.1), b.1 + x.1 = hole)
    ⟨fun ⟨plays, apart, filled⟩ => ⟨fun _ _ e => plays _ (mem_ballsOf.2 e),
        fun _ _ _ _ e f => apart _ (mem_ballsOf.2 e) _ (mem_ballsOf.2 f),
        fun hole e => have ⟨b, mem, h⟩ := filled hole (mem_cells e) e; ⟨b.1, b.2, mem_ballsOf.1 mem, h⟩⟩,
      fun ⟨plays, apart, filled⟩ => ⟨fun _ e => plays _ _ (mem_ballsOf.1 e),
        fun _ e _ f => apart _ _ _ _ (mem_ballsOf.1 e) (mem_ballsOf.1 f),
        fun hole _ e => have ⟨p, n, ball, h⟩ := filled hole e; ⟨(p, n), mem_ballsOf.2 ball, h⟩⟩⟩
