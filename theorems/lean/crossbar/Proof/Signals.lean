import Crossbar
/-! If every tile of the crossbar keeps its claim, the formula is satisfiable. -/

inductive Side | n | e | s | w

/-- A tile's claim: in each of these groups of ports, one holds the signal. -/
def Tile.needs : Tile → List (List Side)
  | off | o => []
  | NS => [[.n, .s]] | EW => [[.e, .w]] | NE => [[.n, .e]]
  | ES => [[.e, .s]] | SW => [[.s, .w]] | NW => [[.n, .w]]
  | orN => [[.n, .e, .w]] | orS => [[.s, .e, .w]]
  | fanN => [[.n, .e], [.n, .w]] | fanE => [[.e, .n], [.e, .s]]
  | fanS => [[.s, .e], [.s, .w]] | fanW => [[.w, .n], [.w, .s]]

/-- `east` and `south` say where a tile's port on that side holds. If not, the one across does. -/
def holds (east south : Int → Int → Prop) (i j : Int) : Side → Prop
  | .n => ¬ south (i - 1) j
  | .e => east i j
  | .s => south i j
  | .w => ¬ east i (j - 1)

def Tile.Claim (t : Tile) (holds : Side → Prop) : Prop :=
  ∀ group ∈ t.needs, ∃ side ∈ group, holds side

/-- Each argument says that a true literal passes that side, going south or east. -/
def Block.Claim (n e s w : Prop) : Block → Prop
  | .cross => (s → n) ∧ (e → w)
  | .tap => (s → n) ∧ (e → w ∨ n)
  | .start => ¬ e
  | .stop => w
  | .negative => ¬ (e ∧ s)
  | .positive => s → w
  | .sink | .empty => True

/-- The claims of a block's tiles, as one conjunction. -/
def claimsOf (east south : Int → Int → Prop) : List (Int × Int × Tile) → Prop
  | [] => True
  | (i, j, t) :: rest => t.Claim (holds east south i j) ∧ claimsOf east south rest

def Block.placed (b : Block) : List (Int × Int × Tile) :=
  ((List.range 63).map fun (x : Nat) =>
    ((x : Int) / 7, (x : Int) % 7, Style.tiles.draw b false false (x / 7) (x % 7))).filter
    (·.2.2 ≠ .o)

theorem claimsOf_iff :
    claimsOf east south l ↔ ∀ x ∈ l, x.2.2.Claim (holds east south x.1 x.2.1) := by
  induction l with
  | nil => simp [claimsOf]
  | cons x l ih => rw [claimsOf, ih, List.forall_mem_cons]

theorem Block.sound (b : Block) (east south : Int → Int → Prop)
    (ok : ∀ i j, 0 ≤ i → i < 9 → 0 ≤ j → j < 7 →
      (Style.tiles.draw b false false i j).Claim (holds east south i j)) :
    b.Claim (¬ south (-1) 3) (¬ east 4 6) (¬ south 8 3) (¬ east 4 (-1)) := by
  have all : claimsOf east south b.placed := claimsOf_iff.2 fun x hx => by
    obtain ⟨n, hn, rfl⟩ := List.mem_map.1 (List.mem_filter.1 hx).1
    have := List.mem_range.1 hn
    exact ok _ _ (by omega) (by omega) (by omega) (by omega)
  clear ok
  generalize e : b.placed = placed at all
  cases b <;> simp only [Block.Claim] <;> conv at e => lhs; cbv
  all_goals
    subst e
    simp [claimsOf, Tile.Claim, Tile.needs, holds] at all
    grind (splits := 40)

theorem Crossbar.blocks_sound (X : Crossbar)
    (ok : ∀ i j, (X.tile i j).Claim (holds east south i j)) (I J : Int)
    (hI : -1 ≤ I ∧ I ≤ X.clauses) (hJ : -1 ≤ J ∧ J ≤ 2 * X.variables) :
    (X.block I J).Claim (¬ south (9 * I + 9) (7 * J + 11)) (¬ east (9 * I + 14) (7 * (J + 1) + 7))
      (¬ south (9 * (I + 1) + 9) (7 * J + 11)) (¬ east (9 * I + 14) (7 * J + 7)) := by
  have := (X.block I J).sound (fun i j => east (9 * I + 10 + i) (7 * J + 8 + j))
    (fun i j => south (9 * I + 10 + i) (7 * J + 8 + j)) fun i j _ _ _ _ => by
      have := ok (9 * I + 10 + i) (7 * J + 8 + j)
      rw [tile, draw, if_pos (by simp only [height, width]; omega)] at this
      simp only [show (9 * I + 10 + i - 10) / 9 = I by omega,
        show (7 * J + 8 + j - 8) / 7 = J by omega, show (9 * I + 10 + i - 10) % 9 = i by omega,
        show (7 * J + 8 + j - 8) % 7 = j by omega] at this
      refine cast (congrArg _ (funext fun side => ?_)) this
      cases side <;> simp only [holds, Int.add_sub_assoc]
  refine cast ?_ this
  congr 3 <;> omega

/-- Some columns are true, never both of a variable, and each row taps one of them. -/
theorem Crossbar.sound (X : Crossbar) (ok : ∀ i j, (X.tile i j).Claim (holds east south i j)) :
    ∃ isTrue : Nat → Prop, (∀ v < X.variables, ¬ (isTrue (2 * v) ∧ isTrue (2 * v + 1))) ∧
      ∀ i < X.clauses, ∃ j < 2 * X.variables, X.taps i j ∧ isTrue j := by
  obtain ⟨down, along, ok⟩ : ∃ down along : Int → Int → Prop, ∀ I J : Int,
      -1 ≤ I ∧ I ≤ X.clauses → -1 ≤ J ∧ J ≤ 2 * X.variables →
      (X.block I J).Claim (down I J) (along I (J + 1)) (down (I + 1) J) (along I J) :=
    ⟨fun I J => ¬ south (9 * I + 9) (7 * J + 11), fun I J => ¬ east (9 * I + 14) (7 * J + 7),
      X.blocks_sound ok⟩
  have inner (i j : Nat) (hi : i < X.clauses) (hj : j < 2 * X.variables) :
      (down (i + 1) j → down i j) ∧ (along i (j + 1) → along i j ∨ X.taps i j ∧ down i j) := by
    have := ok i j (by omega) (by omega)
    rw [block, if_pos (by omega), if_pos (by omega)] at this
    split at this <;> simp_all [Block.Claim]
  have column (j : Nat) (hj : j < 2 * X.variables) (i : Nat) :
      i < X.clauses → down i j → down 0 j := by
    induction i with
    | zero => simp
    | succ i ih => exact fun hi h => ih (by omega) ((inner i j (by omega) hj).1 h)
  refine ⟨fun j => down 0 j, fun v hv => ?_, fun i hi => ?_⟩
  · have a := ok (-1) (2 * v) (by omega) (by omega)
    have b := ok (-1) (2 * v + 1) (by omega) (by omega)
    simp (disch := omega) only [block, if_pos, if_neg, if_true, Block.Claim] at a b
    exact fun h => a ⟨b h.2, h.1⟩
  · have a := ok i (-1) (by omega) (by omega)
    have b := ok i (2 * X.variables) (by omega) (by omega)
    simp (disch := omega) only [block, if_pos, if_neg, if_true, Block.Claim] at a b
    have row (j : Nat) : j ≤ 2 * X.variables → along i j →
        ∃ j < 2 * X.variables, X.taps i j ∧ down 0 j := by
      induction j with
      | zero => exact fun _ h => absurd h a
      | succ j ih =>
        intro hj h
        rcases (inner i j hi hj).2 h with h | ⟨taps, h⟩
        · exact ih (by omega) h
        · exact ⟨j, hj, taps, column j hj i hi h⟩
    exact row _ (Nat.le_refl _) b

open Classical in
theorem satisfiable_of_claims (ok : ∀ i j, ((crossbar F).tile i j).Claim (holds east south i j)) :
    Satisfiable F := by
  obtain ⟨isTrue, opposite, tapped⟩ := (crossbar F).sound ok
  refine ⟨fun x => isTrue (columnOf F (x, true)), fun clause h => ?_⟩
  obtain ⟨i, hi, rfl⟩ := List.getElem_of_mem h
  obtain ⟨j, hj, taps, h⟩ := tapped i hi
  obtain ⟨⟨x, b⟩, mem, e⟩ := List.any_eq_true.1 taps
  obtain rfl := eq_of_beq e
  refine ⟨(x, b), by simpa [hi] using mem, ?_⟩
  cases b
  · exact decide_eq_false fun h' => opposite _ (by simp only [columnOf] at hj ⊢; omega) ⟨h, h'⟩
  · exact decide_eq_true h
