import Proof.Neighbourhoods
import Proof.Rooms
/-! A view lists the pieces that may lie at each place of a neighbourhood. That gives knowledge of
its window. A piece is a tile, or a tile with its marks. -/

noncomputable section

/-- Nine lists, in reading order. -/
abbrev View (α : Type) := List (List α)

def View.at (view : View α) (a b : Nat) : List α := view.getD (Nat.add (Nat.mul 3 a) b) []

/-- The kernel compares numbers fastest. -/
class Numbered (α : Type) where
  number : α → Nat
  piece : Nat → α
  piece_number : ∀ x, piece (number x) = x

instance : Numbered Tile := ⟨Tile.ctorIdx, Tile.ofNat, Tile.ofNat_ctorIdx⟩

def View.lists [Numbered α] (view : View α) (a b number : Nat) : Bool :=
  someOf (view.at a b) fun x => Nat.beq (Numbered.number x) number

def View.admits [Numbered α] (view : View α) (N : Neighbourhood α) : Bool :=
  every [0, 1, 2] fun a => every [0, 1, 2] fun b => withValue (Numbered.number (N a b)) (view.lists a b)

def View.IsAt (view : View α) (grid : Int → Int → α) (i j : Int) : Prop :=
  ∀ a < 3, ∀ b < 3, grid (i + (a : Nat) - 1) (j + (b : Nat) - 1) ∈ view.at a b

theorem mem_three (h : a < 3) : a ∈ [0, 1, 2] := by simp; omega

theorem View.isAt [Numbered α] {view : View α} {N : Neighbourhood α} (ok : view.admits N)
    (h : N.IsAt grid i j) : view.IsAt grid i j := fun a ha b hb => by
  simp only [admits, lists, withValue_eq, every_iff, someOf_iff, Nat.beq_eq] at ok
  obtain ⟨x, mem, same⟩ := ok a (mem_three ha) b (mem_three hb)
  rwa [← h a ha b hb, ← Numbered.piece_number (N a b), ← same, Numbered.piece_number]

namespace Frame
variable (f : Frame Clue)

/-- The value of each cell of the plane, given those in each piece. -/
def laid (content : α → Nat → Nat → Nat) (grid : Int → Int → α) (p : Cell) : Nat :=
  content (grid (p.1 / f.side) (p.2 / f.side)) (p.1 % f.side).toNat (p.2 % f.side).toNat

/-- That of the window round a tile. -/
def corner (i j : Int) : Cell := (f.side * (i - 1), f.side * (j - 1))

/-- The knowledge allows a piece's values in the window's first tile. -/
def shows (known : Nat) (content : Nat → Nat → Nat) : Bool :=
  every (List.range f.side) fun r => every (List.range f.side) fun c =>
    known.testBit (f.place r c + min (content r c) f.top)

def gather (known : α → Nat) (view : View α) : Nat :=
  union [0, 1, 2] fun a => union [0, 1, 2] fun b =>
    Nat.shiftLeft (union (view.at a b) known) (f.place (Nat.mul f.side a) (Nat.mul f.side b))

/-- The cells of the middle tile. -/
def middle : List Cell :=
  (List.range' f.side f.side).flatMap fun (r : Nat) =>
    (List.range' f.side f.side).map fun (c : Nat) => (Int.ofNat r, Int.ofNat c)

/-- Whatever square the cell has, it is on the board and its rule has this value. -/
def decidesCell (M : Model Clue) (squares marks : Nat) (want : Bool) (p : Cell) : Bool :=
  withValue (f.digit squares p) fun digit => f.everyValue digit fun code =>
    (f.symbol code).any fun square => f.decides squares marks (M.cell square.clue) want p

/-- The rules are kept at each of the cells, and in each room that meets them. -/
def keeps (M : Model Clue) (cells : List Cell) (rooms : List Room) (squares marks : Nat) : Bool :=
  withValue squares fun squares => withValue marks fun marks =>
    every cells (f.decidesCell M squares marks true) && M.room.all fun rule =>
      every cells (isIn · (setOf (rooms.flatMap Room.cells))) && every rooms fun room =>
        f.isRoom squares room && f.decides squares marks (rule room.steps) true room.first

def holdsMiddle (set : Nat) : Bool := every f.middle (isIn · set)

variable {f}

theorem gather_fits {view : View α} (side : 0 < f.side) (shows : ∀ x, f.shows (known x) (content x))
    (h : view.IsAt grid i j) : f.Fits (f.gather known view) (f.laid content grid) (f.corner i j) := by
  intro r hr c hc
  have split (x : Nat) (i : Int) (hx : x < f.span) : x / f.side < 3 ∧
      (f.side * (i - 1) + x) / (f.side : Int) = i + (x / f.side : Nat) - 1 ∧
      ((f.side * (i - 1) + x) % (f.side : Int)).toNat = x % f.side := by
    refine ⟨(Nat.div_lt_iff_lt_mul side).2 hx, ?_, ?_⟩
    · rw [Int.mul_add_ediv_left _ _ (by omega), Int.natCast_ediv]; omega
    · rw [Int.mul_add_emod_self_left]; rfl
  obtain ⟨ha, row, u⟩ := split r i hr
  obtain ⟨hb, column, v⟩ := split c j hc
  simp only [Frame.shows, every_iff, List.mem_range] at shows
  simp only [laid, corner, Cell.add_def, row, column, u, v, gather, testBit_union]
  refine ⟨_, mem_three ha, _, mem_three hb, ?_⟩
  have sum : f.place r c = f.place (f.side * (r / f.side)) (f.side * (c / f.side)) +
      f.place (r % f.side) (c % f.side) := by
    conv => lhs; rw [← Nat.div_add_mod r f.side, ← Nat.div_add_mod c f.side]
    simp only [place, Nat.mul_eq, Nat.add_eq, Nat.mul_add]; omega
  show (_ <<< f.place (f.side * _) (f.side * _) : Nat).testBit _
  rw [sum, Nat.add_assoc, Nat.testBit_shiftLeft, Nat.add_sub_cancel_left]
  exact Bool.and_eq_true_iff.2 ⟨by simp, testBit_union.2
    ⟨_, h _ ha _ hb, shows _ _ (Nat.mod_lt _ side) _ (Nat.mod_lt _ side)⟩⟩

theorem in_middle (side : 0 < f.side) (p : Cell) :
    ∃ q ∈ f.middle, p = f.corner (p.1 / f.side) (p.2 / f.side) + q := by
  have split (x : Int) : ∃ u ∈ List.range' f.side f.side, x = f.side * (x / f.side - 1) + (u : Nat) := by
    have := Int.emod_nonneg x (b := f.side) (by omega)
    have := Int.emod_lt_of_pos x (b := f.side) (by omega)
    have := Int.mul_ediv_add_emod x f.side
    exact ⟨f.side + (x % f.side).toNat, List.mem_range'_1.2 (by omega), by rw [Int.mul_sub]; omega⟩
  obtain ⟨r, hr, er⟩ := split p.1
  obtain ⟨c, hc, ec⟩ := split p.2
  exact ⟨_, List.mem_flatMap.2 ⟨r, hr, List.mem_map_of_mem hc⟩, Prod.ext er ec⟩

theorem Knows.cell {o : Cell} (h : f.Knows squares marks B mark o)
    (ok : f.decidesCell M squares marks want p) :
    B.Has (o + p) ∧ f.decides squares marks (M.cell (B.square (o + p)).clue) want p := by
  obtain ⟨code, fits, symbol⟩ := h.ofSquares
  rw [decidesCell, withValue_eq] at ok
  have := (fits.allows p).everyValue ok
  rw [symbol] at this
  split at this
  · exact ⟨‹_›, this⟩
  · cases this

theorem Knows.keeps {o : Cell} (h : f.Knows squares marks B mark o)
    (ok : f.keeps M cells rooms squares marks) (mem : q ∈ cells) :
    (M.cell (B.square (o + q)).clue).Holds B mark (o + q) ∧
    ∀ rule ∈ M.room, ∀ rest, B.IsRoom ((o + q) :: rest) →
      (rule (((o + q) :: rest).map fun r => (r.1 - (o + q).1, r.2 - (o + q).2))).Holds B mark (o + q) := by
  simp only [Frame.keeps, withValue_eq, Bool.and_eq_true, every_iff, Option.all_eq_true] at ok
  refine ⟨(h.right _ _).1 (h.cell (ok.1 q mem)).2, fun rule hr rest isRoom => ?_⟩
  obtain ⟨covered, rooms⟩ := ok.2 rule hr
  obtain ⟨room, listed, mem⟩ := List.mem_flatMap.1 (mem_of_isIn (covered q mem))
  have e := isRoom.unique (h.isRoom (rooms room listed).1) List.mem_cons_self (List.mem_map_of_mem mem)
  rw [e, show o + q = o + room.first from List.head_eq_of_cons_eq e, room.steps_eq]
  exact (h.right _ _).1 (rooms room listed).2

end Frame
