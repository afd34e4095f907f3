import Proof.Marks
/-! Herugolf with balls up to 3, as a model. A ball's mark is the number of its shot, and each cell
of its course has a mark that names the step from the ball. -/
open Rule

def words : Nat → List (List Cell)
  | 0 => [[]]
  | n + 1 => [] :: sides.flatMap fun d => (words n).map (d :: ·)

theorem mem_words : w ∈ words n ↔ w.length ≤ n ∧ ∀ d ∈ w, d ∈ sides := by
  induction n generalizing w with
  | zero => cases w <;> simp [words]
  | succ n ih => cases w <;> simp [words, ih, -Prod.forall, -Prod.exists] <;> grind

instance : Decidable (IsShot n directions) := by unfold IsShot; infer_instance

/-- A small ball enters a cell twice only by going straight back, which is quicker to test. -/
def shots (n : Nat) : List (List Cell) :=
  (words n).tail.filter fun w => (w.zip w.tail).all fun (d, e) => d.1 + e.1 != 0 || d.2 + e.2 != 0

theorem mem_shots (small : n ≤ 3) : directions ∈ shots n ↔ IsShot n directions := by
  have same : ∀ n ≤ 3, shots n = (words n).filter (IsShot n ·) := by decide +kernel
  simp only [same n small, List.mem_filter, mem_words, decide_eq_true_eq]
  exact and_iff_right_of_imp fun h => ⟨h.2.1, h.2.2.1⟩

def owner (step : Cell) : Nat := (13 * (step.1 + 6) + (step.2 + 6)).toNat + 1

theorem within_reach : ∀ n ≤ 3, ∀ directions ∈ shots n, ∀ x ∈ course n directions,
    -6 ≤ x.1.1 ∧ x.1.1 ≤ 6 ∧ -6 ≤ x.1.2 ∧ x.1.2 ≤ 6 := by decide +kernel

/-- The shots of a ball, with their marks and their courses. -/
def table (n : Nat) : List (Nat × List (Cell × Event)) :=
  (shots n).zipIdx.map fun (directions, i) => (i + 1, course n directions)

def model : Model Clue where
  cell
    | .ball n => any ((table n).map fun shot => all [has shot.1,
        all (shot.2.map fun x => .at x.1 (all [clue x.2.suits, has (owner x.1)]))])
    | .hole => any ([1, 2, 3].flatMap fun n => (table n).flatMap fun shot =>
        (shot.2.filter (·.2 = .sinks)).map fun x =>
          .at (-x.1.1, -x.1.2) (all [clue (· = .ball n), has shot.1]))
    | _ => all []

def legality : Model Clue where
  cell
    | .ball n => given (1 ≤ n ∧ n ≤ 3)
    | _ => given true

theorem balls (h : legality.Holds B mark) (e : B.clue p = some (.ball n)) : 1 ≤ n ∧ n ≤ 3 := by
  simpa [legality] using h.cell e

theorem legal_of (h : legality.Holds B mark) : Legal B := fun _ _ e => (balls h e).1

theorem mem_table : shot ∈ table n ↔
    ∃ i directions, (shots n)[i]? = some directions ∧ shot = (i + 1, course n directions) := by
  simp only [table, List.mem_map, Prod.exists, List.mem_zipIdx_iff_getElem?]
  grind

theorem holds_ball : (model.cell (.ball n)).Holds B mark p ↔ ∃ shot ∈ table n, mark p = shot.1 ∧
    ∀ x ∈ shot.2, (∃ c, B.clue (p + x.1) = some c ∧ x.2.suits c) ∧ mark (p + x.1) = owner x.1 := by
  simp only [model, holds_any, exists_mem_map, Holds.eq_7, List.forall_mem_cons, List.forall_mem_map]
  simp [-Prod.forall, -Prod.exists]

theorem holds_hole : (model.cell .hole).Holds B mark q ↔ ∃ n ∈ [1, 2, 3], ∃ shot ∈ table n,
    ∃ x ∈ shot.2, x.2 = .sinks ∧ ∃ p, p + x.1 = q ∧ B.clue p = some (.ball n) ∧ mark p = shot.1 := by
  have back (p x : Cell) : p + x = q ↔ p = q + (-x.1, -x.2) := by
    simp only [Cell.add_def, Prod.ext_iff]; omega
  simp only [model, holds_any, exists_mem_flatMap, exists_mem_map, back]
  simp [and_assoc, -Prod.exists]

open Classical in
theorem marks_of_solves (legal : legality.Holds B unused) (h : Solves B answer) :
    ∃ mark, model.Holds B mark := by
  obtain ⟨plays, apart, filled⟩ := h
  let Covers (q step : Cell) :=
    ∃ p n, B.clue p = some (.ball n) ∧ ∃ x ∈ course n (answer p), x.1 = step ∧ p + step = q
  let mark (q : Cell) := match B.clue q with
    | none => 0
    | some (.ball n) => (shots n).idxOf (answer q) + 1
    | some _ => if h : ∃ step, Covers q step then owner h.choose else 0
  have listed {p n} (e : B.clue p = some (.ball n)) : (mark p, course n (answer p)) ∈ table n := by
    have := List.idxOf_lt_length_of_mem ((mem_shots (balls legal e).2).2 (plays p n e).1)
    exact mem_table.2 ⟨(shots n).idxOf (answer p), answer p, by simp [this], by simp [mark, e]⟩
  refine ⟨mark, .of (fun p e => by simp [mark, e]) (fun p c e => ?_) nofun⟩
  cases c with
  | green | water => simp [model]
  | ball n =>
    refine holds_ball.2 ⟨_, listed e, rfl, fun x hx => ⟨(plays p n e).2 x hx, ?_⟩⟩
    obtain ⟨c, there, suits⟩ := (plays p n e).2 x hx
    have covered : ∃ step, Covers (p + x.1) step := ⟨x.1, p, n, e, x, hx, rfl, rfl⟩
    have : covered.choose = x.1 := by
      obtain ⟨q, m, e', y, hy, step, meet⟩ := covered.choose_spec
      obtain rfl := apart q m p n e' e y hy x hx (step ▸ meet)
      exact Cell.add_left_cancel.1 meet
    cases c <;> simp only [mark, there, dif_pos covered, this]
    simp [Event.suits] at suits
  | hole =>
    obtain ⟨q, n, ball, x, hx, rfl⟩ := filled p e
    have := balls legal ball
    refine holds_hole.2 ⟨n, by simp; omega, _, listed ball, x, hx, ?_, q, rfl, ball, rfl⟩
    have := (plays q n ball).2 x hx
    cases event : x.2 <;> simp [e, event, Event.suits] at this ⊢

theorem solves_of_marks (legal : legality.Holds B unused) (h : model.Holds B mark) :
    ∃ answer, Solves B answer := by
  let answer (p : Cell) := match B.clue p with
    | some (.ball n) => (shots n).getD (mark p - 1) []
    | _ => []
  have chosen {p n shot} (e : B.clue p = some (.ball n)) (mem : shot ∈ table n) (has : mark p = shot.1) :
      answer p ∈ shots n ∧ shot.2 = course n (answer p) := by
    obtain ⟨i, directions, there, rfl⟩ := mem_table.1 mem
    simp [answer, e, has, there, List.mem_of_getElem? there]
  have plays {p n} (e : B.clue p = some (.ball n)) : answer p ∈ shots n ∧ ∀ x ∈ course n (answer p),
      (∃ c, B.clue (p + x.1) = some c ∧ x.2.suits c) ∧ mark (p + x.1) = owner x.1 := by
    obtain ⟨shot, mem, has, cells⟩ := holds_ball.1 (h.cell e)
    exact ⟨(chosen e mem has).1, (chosen e mem has).2 ▸ cells⟩
  refine ⟨answer,
    fun p n e => ⟨(mem_shots (balls legal e).2).1 (plays e).1, fun x hx => ((plays e).2 x hx).1⟩,
    fun p n q m e e' x hx y hy meet => ?_, fun hole e => ?_⟩
  · have same := ((plays e).2 x hx).2.symm.trans (meet ▸ ((plays e').2 y hy).2)
    have := within_reach n (balls legal e).2 _ (plays e).1 x hx
    have := within_reach m (balls legal e').2 _ (plays e').1 y hy
    simp only [owner, Cell.add_def, Prod.ext_iff] at same meet ⊢
    omega
  · obtain ⟨n, -, shot, mem, x, hx, -, p, there, ball, has⟩ := holds_hole.1 (h.cell e)
    exact ⟨p, n, ball, x, (chosen ball mem has).2 ▸ hx, there⟩

theorem solvable_iff (legal : legality.Holds B unused) :
    (∃ answer, Solves B answer) ↔ ∃ mark, model.Holds B mark :=
  ⟨fun ⟨_, h⟩ => marks_of_solves legal h, fun ⟨_, h⟩ => solves_of_marks legal h⟩
