import Crossbar
import Proof.Lists
/-! However large a crossbar is, its 3 x 3 neighbourhoods of tiles come from one finite list. -/

/-- The tiles in rows and columns 0 to 2. -/
abbrev Neighbourhood (α : Type) := Nat → Nat → α

def Neighbourhood.IsAt (N : Neighbourhood α) (grid : Int → Int → α) (i j : Int) : Prop :=
  ∀ a < 3, ∀ b < 3, N a b = grid (i + a - 1) (j + b - 1)

def Block.all : List Block := [cross, tap, sink, start, stop, negative, positive, empty]

theorem Block.mem_all (b : Block) : b ∈ all := by cases b <;> decide

/-- Counts rows and columns from the ones before the block. -/
def Style.drawFrom (S : Style α) (b : Block) (column row : Bool) (i j : Nat) : α :=
  S.draw b column row (i - 1) (j - 1)

/-- The test is passed at each place of each block, and along the board's edge. `values` are those
that a column or a row may have. -/
noncomputable def Style.everywhere (S : Style α) (values : List Bool)
    (test : Neighbourhood α → Bool) : Bool :=
  (every Block.all fun block => every values fun column => every values fun row =>
    every (List.range 9) fun i => every (List.range 7) fun j =>
      test fun a b => withValue (Nat.add i a) fun i =>
        withValue (Nat.add j b) (S.drawFrom block column row i)) &&
  (every [0, 2, 3] fun offRow => every [0, 2, 3] fun offColumn =>
    test fun a b => if a = offRow ∨ b = offColumn then S.off else S.blank) &&
  every values fun column => every values fun row => (S.inner .empty column row).isEmpty

/-- Neighbouring blocks have the same tile at their common door. -/
def Crossbar.Matched (X : Crossbar) (S : Style α) (column : Int → Bool) (row : Int → Int → Bool) :
    Prop :=
  let doors I J := S.doors (X.block I J) (column J) (row I J)
  ∀ I J, (doors I J).e = (doors I (J + 1)).w ∧ (doors I J).s = (doors (I + 1) J).n

/-- A block's picture, continued by one tile, is that of the next block. -/
theorem Crossbar.Matched.overlap {X : Crossbar} {S : Style α} (matched : X.Matched S column row)
    (i j a b : Int) (ha : -1 ≤ a ∧ a ≤ 1) (hb : -1 ≤ b ∧ b ≤ 1) :
    S.draw (X.block (i / 9) (j / 7)) (column (j / 7)) (row (i / 9) (j / 7)) (i % 9 + a) (j % 7 + b) =
    S.draw (X.block ((i + a) / 9) ((j + b) / 7)) (column ((j + b) / 7))
      (row ((i + a) / 9) ((j + b) / 7)) ((i + a) % 9) ((j + b) % 7) := by
  let picture I J := S.draw (X.block I J) (column J) (row I J)
  have across (I J r c : Int) (hc : c = -1 ∨ c = 0) :
      picture I J r (c + 7) = picture I (J + 1) r c := by
    simp (disch := omega) only [picture, Style.draw, if_pos, if_neg, (matched I J).1]
  have down (I J r c : Int) (hr : r = -1 ∨ r = 0) :
      picture I J (r + 9) c = picture (I + 1) J r c := by
    simp (disch := omega) only [picture, Style.draw, if_pos, if_neg, (matched I J).2]
  have stepAcross (I r : Int) :
      picture I (j / 7) r (j % 7 + b) = picture I ((j + b) / 7) r ((j + b) % 7) := by
    rcases (by omega : j % 7 + b = -1 ∨ j % 7 + b = 7 ∨ 0 ≤ j % 7 + b ∧ j % 7 + b < 7) with h | h | h
    · refine cast ?_ (across I ((j + b) / 7) r (-1) (.inl rfl)).symm; congr 2 <;> omega
    · refine cast ?_ (across I (j / 7) r 0 (.inr rfl)); congr 2 <;> omega
    · congr 1 <;> omega
  have stepDown (J c : Int) :
      picture (i / 9) J (i % 9 + a) c = picture ((i + a) / 9) J ((i + a) % 9) c := by
    rcases (by omega : i % 9 + a = -1 ∨ i % 9 + a = 9 ∨ 0 ≤ i % 9 + a ∧ i % 9 + a < 9) with h | h | h
    · refine cast ?_ (down ((i + a) / 9) J (-1) c (.inl rfl)).symm; congr 2 <;> omega
    · refine cast ?_ (down (i / 9) J 0 c (.inr rfl)); congr 2 <;> omega
    · congr 1 <;> omega
  exact (stepAcross ..).trans (stepDown ..)

theorem Crossbar.neighbourhood (X : Crossbar) {S : Style α} (matched : X.Matched S column row)
    (columns : ∀ J, column J ∈ values) (rows : ∀ I J, row I J ∈ values)
    (ok : S.everywhere values test) {i j : Int} (on : 0 ≤ i ∧ i < X.height ∧ 0 ≤ j ∧ j < X.width) :
    ∃ N : Neighbourhood α, test N ∧ N.IsAt (X.draw S column row) i j := by
  simp only [Style.everywhere, Bool.and_eq_true, every_iff, List.mem_range, Style.drawFrom,
    withValue_eq, List.isEmpty_iff] at ok
  obtain ⟨⟨inside, edge⟩, empty⟩ := ok
  have overlap (a b : Nat) (ha : a < 3) (hb : b < 3) :=
    matched.overlap (i - 10) (j - 8) (a - 1) (b - 1) (by omega) (by omega)
  simp only [show ∀ a : Nat, i - 10 + (a - 1) = i + a - 1 - 10 by omega,
    show ∀ b : Nat, j - 8 + (b - 1) = j + b - 1 - 8 by omega] at overlap
  by_cases inner : 0 < i ∧ i + 1 < X.height ∧ 0 < j ∧ j + 1 < X.width
  · refine ⟨_, inside (X.block ((i - 10) / 9) ((j - 8) / 7)) (Block.mem_all _)
      _ (columns ((j - 8) / 7)) _ (rows ((i - 10) / 9) ((j - 8) / 7))
      ((i - 10) % 9).toNat (by omega) ((j - 8) % 7).toNat (by omega), fun a ha b hb => ?_⟩
    rw [draw, if_pos (by omega), ← overlap a b ha hb]
    simp only [Nat.add_eq]
    congr 1 <;> omega
  · have isEmpty : X.block ((i - 10) / 9) ((j - 8) / 7) = .empty := by
      simp only [height, width] at on inner
      unfold block
      repeat' split
      all_goals first | rfl | omega
    refine ⟨_, edge (if i = 0 then 0 else if i + 1 = X.height then 2 else 3) (by grind)
      (if j = 0 then 0 else if j + 1 = X.width then 2 else 3) (by grind), fun a ha b hb => ?_⟩
    have blank := overlap a b ha hb
    conv at blank =>
      lhs
      simp [isEmpty, Style.draw, Style.doors, Block.signals, empty _ (columns _) _ (rows _ _)]
    simp only [draw, ← blank]
    have : 2 < X.height ∧ 2 < X.width := by simp only [height, width]; omega
    clear inside edge empty overlap blank isEmpty matched columns rows
    grind (splits := 30)

/-- The signals on the west side of a block, and on the north side. -/
def Crossbar.west (X : Crossbar) (column : Int → Bool) (row : Int → Int → Bool) (I J : Int) :
    Option Bool :=
  if 0 ≤ I ∧ I < X.clauses ∧ 0 ≤ J ∧ J ≤ 2 * X.variables then row I J
  else if I = -1 ∧ 0 ≤ J ∧ J < 2 * X.variables ∧ J % 2 = 1 then column J else none

def Crossbar.north (X : Crossbar) (column : Int → Bool) (I J : Int) : Option Bool :=
  if 0 ≤ I ∧ I ≤ X.clauses ∧ 0 ≤ J ∧ J < 2 * X.variables then column J else none

/-- The values that a model of the formula gives to the columns and rows. -/
structure Crossbar.Run (X : Crossbar) (column : Int → Bool) (row : Int → Int → Bool) : Prop where
  opposite : ∀ J, J % 2 = 0 → column (J + 1) = !column J
  starts : ∀ I, row I 0 = false
  taps : ∀ I J, 0 ≤ J → row I (J + 1) = (row I J || X.taps I.toNat J.toNat && column J)
  stops : ∀ I : Int, 0 ≤ I → I < X.clauses → row I (2 * X.variables)

theorem Crossbar.Run.signals {X : Crossbar} (run : X.Run column row) (I J : Int) :
    (X.block I J).signals (column J) (row I J) = ⟨X.north column I J, X.west column row I (J + 1),
      X.north column (I + 1) J, X.west column row I J⟩ := by
  unfold block
  repeat' split
  all_goals simp (disch := omega) only [Block.signals, north, west, if_pos, if_neg]
  · simp [run.taps I J (by omega), *]
  · simp [run.taps I J (by omega), *]
  · simp [run.opposite J ‹_›]
  · simp [‹J = -1›, run.starts]
  · simp [‹J = _›, run.stops I (by omega) (by omega)]

theorem Crossbar.Run.matched {X : Crossbar} (run : X.Run column row) (S : Style α) :
    X.Matched S column row := fun I J => by simp [Style.doors, run.signals]

theorem Crossbar.doors (X : Crossbar) (I J : Int) :
    let no := fun _ => false
    let level := fun J => (X.west no (fun _ => no) I J).elim Tile.o fun _ => .EW
    let upright := fun I => (X.north no I J).elim Tile.o fun _ => .NS
    Style.tiles.doors (X.block I J) false false =
      ⟨upright I, level (J + 1), upright (I + 1), level J⟩ := by
  unfold block
  repeat' split
  all_goals
    simp (disch := omega) only [north, west, if_pos, if_neg]
    rfl

theorem Crossbar.tiles_matched (X : Crossbar) :
    X.Matched .tiles (fun _ => false) fun _ _ => false := fun I J => by simp [X.doors]

theorem run_of_satisfiable (h : Satisfiable F) : ∃ column row, (crossbar F).Run column row := by
  obtain ⟨value, satisfies⟩ := h
  let column (J : Int) := value ((variablesOf F).getD (J / 2).toNat 0) == (J % 2 == 1)
  refine ⟨column, fun I J => (List.range J.toNat).any fun j => (crossbar F).taps I.toNat j && column j,
    fun J even => ?_, by simp, fun I J hJ => ?_, fun I _ hI => ?_⟩
  · simp [column, show (J + 1) / 2 = J / 2 by omega, show (J + 1) % 2 = 1 by omega, even]
  · obtain ⟨j, rfl⟩ := Int.eq_ofNat_of_zero_le hJ
    simp [List.range_succ]
  · have hi : I.toNat < F.length := by simp only [crossbar] at hI; omega
    obtain ⟨l, mem, e⟩ := satisfies _ (List.getElem_mem hi)
    have lt : (variablesOf F).idxOf l.1 < (variablesOf F).length :=
      List.idxOf_lt_length_of_mem (List.mem_eraseDups.2
        (List.mem_map_of_mem (List.mem_flatten_of_mem (List.getElem_mem hi) mem)))
    have := l.2.toNat_le
    refine List.any_eq_true.2 ⟨columnOf F l, List.mem_range.2 ?_, Bool.and_eq_true_iff.2
      ⟨List.any_eq_true.2 ⟨l, by simpa [hi] using mem, by simp⟩, ?_⟩⟩
    · simp only [columnOf, crossbar]; omega
    · simp only [column]
      rw [show ((columnOf F l : Int) / 2).toNat = (variablesOf F).idxOf l.1 by
          simp only [columnOf]; omega,
        show (columnOf F l : Int) % 2 = l.2.toNat by simp only [columnOf]; omega,
        ← List.getElem_eq_getD (h := lt), List.getElem_idxOf lt, e]
      cases l.2 <;> rfl
