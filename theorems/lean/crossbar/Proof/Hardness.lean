import Proof.Signals
import Proof.Views
/-! From finite checks on views to the boards of all formulas. -/

noncomputable section

/-- A set of tiles, with the knowledge of each one's squares. -/
structure Tiling (Clue : Type) where
  tiles : TileSet Clue
  top : Nat
  squares : Tile → Nat

namespace Tiling
variable (T : Tiling Clue)

def frame : Frame Clue :=
  ⟨T.tiles.side, T.top, fun code => code.rec none fun n _ => T.tiles.squares.getD n T.tiles.fallback⟩

def code (tile : Tile) (r c : Nat) : Nat := if tile = .off then 0 else T.tiles.number tile r c + 1

structure IsRight : Prop where
  side : 0 < T.frame.side
  shows : ∀ tile, T.frame.shows (T.squares tile) (T.code tile)

variable {T}

theorem has_iff (right : T.IsRight) {X : Crossbar} : (T.tiles.board X).Has p ↔
    0 ≤ p.1 / T.frame.side ∧ p.1 / T.frame.side < X.height ∧
    0 ≤ p.2 / T.frame.side ∧ p.2 / T.frame.side < X.width := by
  have side : (0 : Int) < T.frame.side := Int.natCast_pos.2 right.side
  simp only [Int.ediv_nonneg_iff_of_pos side, Int.ediv_lt_iff_lt_mul side]
  simp [Board.Has, TileSet.board, frame, Int.mul_comm]

theorem symbol_laid (right : T.IsRight) (X : Crossbar) (p : Cell) :
    T.frame.symbol (T.frame.laid T.code X.tile p) =
      if (T.tiles.board X).Has p then some ((T.tiles.board X).square p) else none := by
  unfold Frame.laid code
  by_cases has : (T.tiles.board X).Has p
  · obtain ⟨N, on, h⟩ := X.neighbourhood (values := [false]) (test := fun N => N 1 1 ≠ .off)
      X.tiles_matched (by simp) (by simp) (by decide +kernel) ((has_iff right).1 has)
    rw [if_pos has, if_neg (by simpa [h 1 (by omega) 1 (by omega), Crossbar.tile] using on)]
    rfl
  · rw [if_neg has, if_pos (show X.tile _ _ = .off from if_neg (mt (has_iff right).2 has))]
    rfl

end Tiling

/-! ## No tile is too strict -/

/-- Tiles with marks in them, and where in each block they go. -/
structure Fillings (α : Type) where
  style : Style α
  tile : α → Tile
  marks : α → Nat

/-- A view in which a set of the middle tile's cells keep the rules. -/
structure Kept (T : Tiling Clue) (M : Model Clue) (S : Fillings α) where
  view : View α
  cells : Nat
  rooms : List Room
  ok : T.frame.keeps M (T.frame.middle.filter (isIn · cells)) rooms
    (T.frame.gather (fun x => T.squares (S.tile x)) view) (T.frame.gather S.marks view)

/-- Each cell of the middle tile is kept in a view that admits the neighbourhood. -/
def Kept.cover [Numbered α] {S : Fillings α} (views : α → List (Kept T M S)) (N : Neighbourhood α) : Bool :=
  withValue (union (views (N 1 1)) fun kept => bif kept.view.admits N then kept.cells else 0)
    T.frame.holdsMiddle

namespace Fillings
variable (S : Fillings α) (T : Tiling Clue)

def mark (x : α) (r c : Nat) : Nat := (T.frame.digitAt (S.marks x) r c).log2

structure IsRight : Prop where
  shows : ∀ x, T.frame.shows (S.marks x) (S.mark T x)
  off : S.tile S.style.off = .off ∧ ∀ r < T.frame.side, ∀ c < T.frame.side, S.mark T S.style.off r c = 0
  ring : S.tile S.style.blank = .o ∧ ∀ v, S.tile (S.style.upright v) = .NS ∧ S.tile (S.style.level v) = .EW
  inner : ∀ b ∈ Block.all, ∀ column row, (S.style.inner b column row).map (·.map S.tile) = b.inner

variable {S T}

theorem IsRight.tile (right : S.IsRight T) (X : Crossbar) :
    S.tile (X.draw S.style column row i j) = X.tile i j := by
  have block (b : Block) (c r i j) :
      S.tile (S.style.draw b c r i j) = Style.tiles.draw b false false i j := by
    simp only [Style.draw, apply_ite S.tile, right.ring.1]
    congr 4
    iterate 4 · cases b <;> simp [Style.doors, Block.signals, right.ring, Style.tiles]
    simp only [Style.tiles, ← right.inner b b.mem_all c r, ← right.ring.1, List.getD_eq_getElem?_getD,
      List.getElem?_map]
    cases (S.style.inner b c r)[(i - 1).toNat]? <;> simp
  simp only [Crossbar.tile, Crossbar.draw, apply_ite S.tile, block, right.off.1]
  rfl

theorem solve [Numbered α] (tiles : T.IsRight) (right : S.IsRight T) (views : α → List (Kept T M S))
    (ok : S.style.everywhere values (Kept.cover views))
    {X : Crossbar} (matched : X.Matched S.style column row)
    (columns : ∀ J, column J ∈ values) (rows : ∀ I J, row I J ∈ values) :
    ∃ mark, M.Holds (T.tiles.board X) mark := by
  let mark := T.frame.laid (S.mark T) (X.draw S.style column row)
  have known (p : Cell) (has : (T.tiles.board X).Has p) : ∃ o squares marks cells rooms,
      ∃ q ∈ cells, p = o + q ∧ T.frame.Knows squares marks (T.tiles.board X) mark o ∧
        T.frame.keeps M cells rooms squares marks := by
    obtain ⟨N, covered, h⟩ := X.neighbourhood matched columns rows ok ((Tiling.has_iff tiles).1 has)
    obtain ⟨q, mem, e⟩ := Frame.in_middle tiles.side p
    simp only [Kept.cover, withValue_eq, Frame.holdsMiddle, every_iff, isIn_iff, testBit_union] at covered
    obtain ⟨inside, kept, -, bit⟩ := covered q mem
    cases admits : kept.view.admits N <;> simp only [admits, cond, Nat.zero_testBit, reduceCtorEq] at bit
    have near := View.isAt admits h
    refine ⟨_, _, _, _, _, q, List.mem_filter.2 ⟨mem, isIn_iff.2 ⟨inside, bit⟩⟩, e,
      ⟨⟨_, Frame.gather_fits tiles.side (fun x => tiles.shows (S.tile x)) near, fun p => ?_⟩,
        Frame.gather_fits tiles.side right.shows near⟩, kept.ok⟩
    rw [← Tiling.symbol_laid tiles]
    simp only [Frame.laid, right.tile]
  refine ⟨mark, fun p off => ?_, fun p has => ?_, fun rule hr p rest isRoom => ?_⟩
  · have small (x : Int) : (x % T.frame.side).toNat < T.frame.side := by
      have := tiles.side
      have := Int.emod_lt_of_pos x (b := T.frame.side) (by omega)
      omega
    simp only [mark, Frame.laid, Crossbar.draw, if_neg (mt (Tiling.has_iff tiles).2 off)]
    exact right.off.2 _ (small _) _ (small _)
  · obtain ⟨o, _, _, _, _, q, mem, rfl, knows, keeps⟩ := known p has
    exact (knows.keeps keeps mem).1
  · obtain ⟨o, _, _, _, _, q, mem, rfl, knows, keeps⟩ := known p (isRoom.has List.mem_cons_self)
    exact (knows.keeps keeps mem).2 rule hr rest isRoom

end Fillings

/-! ## No tile is too loose -/

/-- When a tile's east or south port holds the signal, as a rule at its first cell. -/
structure Ports (Clue : Type) where
  (east south : Tile → Rule Clue)

namespace Frame
variable (f : Frame Clue) (M : Model Clue) (P : Ports Clue) (view : View Tile)

def portHolds (squares marks : Nat) (tile : Tile) : Side → Bool
  | .n => every (view.at 0 1) fun t => f.decides squares marks (P.south t) false (0, f.side)
  | .e => f.decides squares marks (P.east tile) true (f.side, f.side)
  | .s => f.decides squares marks (P.south tile) true (f.side, f.side)
  | .w => every (view.at 1 0) fun t => f.decides squares marks (P.east t) false (f.side, 0)

def breaks (rooms : List Room) (squares marks : Nat) : Reason → Bool
  | .cell r c => f.decidesCell M squares marks false (Int.ofNat r, Int.ofNat c)
  | .room i => M.room.any fun rule => rooms[i]?.any fun room =>
    f.decides squares marks (rule room.steps) false room.first
  | .claim => every (view.at 1 1) fun tile => every tile.needs fun group =>
    someOf group (f.portHolds P view squares marks tile)

end Frame

/-- A view in which the middle tile keeps its claim. -/
structure Tight (T : Tiling Clue) (M : Model Clue) (P : Ports Clue) where
  view : View Tile
  rooms : List Room
  steps : Steps
  last : Nat
  ok : withValue (α := Bool) (T.frame.gather T.squares view) fun squares =>
    every rooms (T.frame.isRoom squares) &&
      T.frame.refutes (T.frame.breaks M P view rooms squares) steps last

theorem Tiling.satisfiable {T : Tiling Clue} (tiles : T.IsRight) (views : Tile → List (Tight T M P))
    (ok : Style.tiles.everywhere [false] fun N => N 1 1 = .o || someOf (views (N 1 1)) (·.view.admits N))
    (solved : M.Holds (T.tiles.board (crossbar F)) mark) : Satisfiable F := by
  generalize e : crossbar F = X at solved
  let port (rule : Tile → Rule Clue) (i j : Int) :=
    (rule (X.tile i j)).Holds (T.tiles.board X) mark (T.frame.side * i, T.frame.side * j)
  refine satisfiable_of_claims (east := port P.east) (south := port P.south) fun i j => ?_
  rw [e]
  by_cases on : 0 ≤ i ∧ i < X.height ∧ 0 ≤ j ∧ j < X.width
  case neg => simp [Crossbar.tile, Crossbar.draw, if_neg on, Style.tiles, Tile.Claim, Tile.needs]
  obtain ⟨N, found, h⟩ := X.neighbourhood X.tiles_matched (by simp) (by simp) ok on
  obtain blank | found := Bool.or_eq_true_iff.1 found
  · have : X.tile i j = .o := by simpa [h 1 (by omega) 1 (by omega), Crossbar.tile] using blank
    simp [this, Tile.Claim, Tile.needs]
  obtain ⟨⟨view, rooms, steps, last, ok⟩, -, admits⟩ := someOf_iff.1 found
  have near : view.IsAt X.tile i j := View.isAt admits h
  simp only [withValue_eq, Bool.and_eq_true, every_iff] at ok
  refine Classical.byContradiction fun broken => Frame.refutes_sound (mark := mark)
    (corner := T.frame.corner i j) (Nat.mul_pos (by omega) tiles.side) ok.2 fun marks reason fits breaks => ?_
  have knows : T.frame.Knows _ marks (T.tiles.board X) mark (T.frame.corner i j) :=
    ⟨⟨_, Frame.gather_fits tiles.side tiles.shows near, symbol_laid tiles X⟩, fits⟩
  cases reason with
  | cell r c =>
    obtain ⟨has, no⟩ := knows.cell breaks
    exact (knows.right _ _).2 no (solved.2.1 _ has)
  | room index =>
    simp only [Frame.breaks, Option.any_eq_true] at breaks
    obtain ⟨rule, hr, room, listed, no⟩ := breaks
    have := solved.2.2 rule hr _ _ (knows.isRoom (ok.1 room (List.mem_of_getElem? listed)))
    exact (knows.right _ _).2 no (room.steps_eq _ ▸ this)
  | claim =>
    simp only [Frame.breaks, every_iff, someOf_iff] at breaks
    refine broken fun group hg => (breaks _ (by simpa using near 1 (by omega) 1 (by omega)) group hg).imp
      fun side => And.imp_right fun known => ?_
    have own (x : Int) : T.frame.side * (x - 1) + T.frame.side = T.frame.side * x := by grind
    cases side <;> simp only [Frame.portHolds, every_iff] at known
    · simpa [holds, port, Frame.corner, Cell.add_def, own] using
        (knows.right _ _).2 (known _ (near 0 (by omega) 1 (by omega)))
    · simpa [holds, port, Frame.corner, Cell.add_def, own] using (knows.right _ _).1 known
    · simpa [holds, port, Frame.corner, Cell.add_def, own] using (knows.right _ _).1 known
    · simpa [holds, port, Frame.corner, Cell.add_def, own] using
        (knows.right _ _).2 (known _ (near 1 (by omega) 0 (by omega)))

/-! ## The size -/

theorem length_eraseDups (l : List Nat) : l.eraseDups.length ≤ l.length := by
  match l with
  | [] => simp
  | x :: rest =>
    have shorter := List.length_filter_le (fun y => !y == x) rest
    have := length_eraseDups (rest.filter fun y => !y == x)
    simp only [List.eraseDups_cons, List.length_cons]
    omega
termination_by l.length

theorem TileSet.small (T : TileSet Clue) (F : CNF) :
    (T.board (crossbar F)).rows * (T.board (crossbar F)).columns ≤ 320 * T.side ^ 2 * (size F + 1) ^ 2 := by
  have : (variablesOf F).length ≤ F.flatten.length :=
    Nat.le_trans (length_eraseDups _) (Nat.le_of_eq (List.length_map _))
  have high : (crossbar F).height ≤ 20 * (size F + 1) := by
    simp only [Crossbar.height, crossbar, size]; omega
  have wide : (crossbar F).width ≤ 16 * (size F + 1) := by
    simp only [Crossbar.width, crossbar, size]; omega
  have := Nat.mul_le_mul_left (T.side ^ 2) (Nat.mul_le_mul high wide)
  simp only [board]
  grind
