import Proof.Knowledge
/-! Refutations by resolution. A clause is a number of the same form as knowledge. It says that
some cell has one of the values whose bits are set. -/

noncomputable section

/-- Why a clause is given: it follows from the rule of a cell or of a room, or from the assumption
that the tile breaks its claim. -/
inductive Reason | cell (r c : Nat) | room (index : Nat) | claim

/-- `literals` and `chain` are lists, packed as `unpack` reads them. A link of a chain names an
earlier step, and the cell on which to resolve with it. -/
inductive Step
  | given (literals : Nat) (reason : Reason)
  | resolved (literals first chain : Nat)

/-- A table of steps. The last bit of a step's number picks a half. -/
inductive Steps
  | one (number : Nat) (step : Step)
  | two (even odd : Steps)

def Steps.get (steps : Steps) : Nat → Nat × Step :=
  steps.rec (fun number step _ => (number, step)) fun _ _ even odd i =>
    Bool.rec (odd (Nat.div i 2)) (even (Nat.div i 2)) (Nat.beq (Nat.mod i 2) 0)

def Steps.all (steps : Steps) (test : Nat → Step → Bool) : Bool :=
  steps.rec test fun _ _ even odd => even && odd

theorem Steps.all_get {steps : Steps} (h : steps.all test) (i : Nat) :
    test (steps.get i).1 (steps.get i).2 := by
  induction steps generalizing i with
  | one => exact h
  | two even odd ihe iho =>
    simp only [all, Bool.and_eq_true] at h
    simp only [get]
    cases Nat.beq (Nat.mod i 2) 0
    · exact iho h.2 _
    · exact ihe h.1 _

/-- The digits of a number, lowest first, without its leading 1. -/
def unpack (bits packed : Nat) : List Nat :=
  (Nat.div packed.log2 bits).rec (motive := fun _ => Nat → List Nat) (fun _ => [])
    (fun _ rest n => Nat.mod n (Nat.pow 2 bits) :: rest (Nat.shiftRight n bits)) packed

namespace Frame
variable (f : Frame Clue)

/-- The low 14 bits of a literal or a link are its cell's number. -/
def cellOf (x : Nat) : Nat := Nat.mul f.bits (Nat.mod x 16384)

def clause (step : Step) : Nat :=
  union (unpack (Nat.add f.bits 14) (step.rec (fun literals _ => literals) fun literals _ _ => literals))
    fun x => Nat.shiftLeft (Nat.shiftRight x 14) (f.cellOf x)

/-- Takes the values that both clauses allow in one cell, and those that either allows elsewhere. -/
def resolve (link first second : Nat) : Nat :=
  Nat.xor (Nat.lor first second) (Nat.land (Nat.xor first second) (Nat.shiftLeft f.ones (f.cellOf link)))

/-- Allows every mark in every cell. -/
def anything : Nat := Nat.sub (Nat.pow 2 (f.place f.span 0)) 1

def follows (steps : Steps) (number goal : Nat) (chain : List Nat) : Nat → Bool :=
  chain.rec (fun found => Nat.beq (Nat.lor found goal) goal) fun link _ rest found =>
    withValue (Nat.shiftRight link 14) fun i =>
      Nat.ble (steps.get i).1.succ number && rest (f.resolve link found (f.clause (steps.get i).2))

/-- `breaks` says whether knowledge of the marks contradicts a reason. Step `last` is empty. -/
def refutes (breaks : Nat → Reason → Bool) (steps : Steps) (last : Nat) : Bool :=
  Nat.beq (f.clause (steps.get last).2) 0 && steps.all fun number step =>
    step.rec (fun _ reason => withValue (Nat.xor f.anything (f.clause step)) (breaks · reason))
      fun _ first chain => Nat.ble (steps.get first).1.succ number &&
        f.follows steps number (f.clause step) (unpack 32 chain) (f.clause (steps.get first).2)

variable {f}

theorem testBit_anything (hr : r < f.span) (hc : c < f.span) (hv : v ≤ f.top) :
    f.anything.testBit (f.place r c + v) := by
  show (2 ^ ((f.top + 1) * (f.span * f.span + 0)) - 1).testBit
    ((f.top + 1) * (f.span * r + c) + v)
  have := Nat.mul_le_mul_left f.span hr
  have := Nat.mul_le_mul_left (f.top + 1) (show f.span * r + c + 1 ≤ f.span * f.span by grind)
  simp
  grind

variable (f) in
/-- `value` gives each cell's value by the cell's number. -/
def IsTrue (value : Nat → Nat) (clause : Nat) : Prop :=
  ∃ i, clause.testBit (f.bits * i + min (value i) f.top)

theorem testBit_cell (hv : v ≤ f.top) :
    (f.ones <<< (f.bits * n)).testBit (f.bits * i + v) = decide (i = n) := by
  have bits : f.bits = f.top + 1 := rfl
  rw [Nat.testBit_shiftLeft, testBit_ones, ← Bool.decide_and, decide_eq_decide]
  rcases Nat.lt_trichotomy i n with h | rfl | h
  · have := Nat.mul_le_mul_left f.bits h; grind
  · omega
  · have := Nat.mul_le_mul_left f.bits h; grind

theorem IsTrue.resolve (a : f.IsTrue value first) (b : f.IsTrue value second) :
    f.IsTrue value (f.resolve link first second) := by
  obtain ⟨i, a⟩ := a
  obtain ⟨j, b⟩ := b
  show ∃ i, ((first ||| second) ^^^ ((first ^^^ second) &&& f.ones <<< (f.bits * (link % 16384)))).testBit _
  simp only [Nat.testBit_xor, Nat.testBit_or, Nat.testBit_and, testBit_cell (Nat.min_le_right ..)]
  by_cases hi : i = link % 16384
  · exact ⟨j, by by_cases j = i <;> simp_all⟩
  · exact ⟨i, by simp [a, hi]⟩

theorem refutes_sound (side : 0 < f.span) (ok : f.refutes breaks steps last)
    (reasons : ∀ marks reason, f.Fits marks mark corner → ¬ breaks marks reason) : False := by
  let value (i : Nat) := mark (corner + (((i / f.span : Nat) : Int), ((i % f.span : Nat) : Int)))
  simp only [refutes, Bool.and_eq_true, withValue_eq] at ok
  suffices all : ∀ n i, (steps.get i).1 < n → f.IsTrue value (f.clause (steps.get i).2) by
    obtain ⟨i, h⟩ := all _ last (Nat.lt_succ_self _)
    simp [no_bit ok.1] at h
  intro n
  induction n with
  | zero => simp
  | succ n ih =>
    intro i rank
    have checked := Steps.all_get ok.2 i
    generalize f.clause (steps.get i).2 = goal at checked
    generalize (steps.get i).2 = step at checked
    cases step with
    | given _ reason =>
      refine Classical.byContradiction fun no => reasons _ reason (fun r hr c hc => ?_) checked
      have := not_exists.1 no (f.span * r + c)
      simp only [value, Nat.mul_add_div side, Nat.mul_add_mod, Nat.div_eq_of_lt hc,
        Nat.mod_eq_of_lt hc, Nat.add_zero] at this
      show (f.anything ^^^ goal).testBit _
      rw [Nat.testBit_xor, testBit_anything hr hc (Nat.min_le_right ..)]
      simpa [place] using this
    | resolved _ first chain =>
      simp only [Bool.and_eq_true, Nat.ble_eq] at checked
      have start := ih first (by omega)
      replace checked := checked.2
      generalize f.clause (steps.get first).2 = found at start checked
      generalize unpack 32 chain = links at checked
      induction links generalizing found with
      | nil =>
        have e : found ||| goal = goal := Nat.eq_of_beq_eq_true checked
        exact start.imp fun i h => by rw [← e]; simp [h]
      | cons link links rest =>
        simp only [follows, withValue_eq, Bool.and_eq_true, Nat.ble_eq] at checked rest
        exact rest _ (start.resolve (ih _ (by omega))) checked.2

end Frame
