/-! Has the kernel decide whether an answer solves a square board, by the rules of Statement.lean. -/
set_option maxRecDepth 100000
noncomputable section

structure Sample where
  side : Nat
  squares : List (Square Clue)
  numbers : List (List Nat)
  marks : List (List Nat)

namespace Sample
variable [Inhabited (Square Clue)] (s : Sample)

def entry (rows : List (List Nat)) (p : Cell) : Nat := (rows.getD p.1.toNat []).getD p.2.toNat 0
def board : Board Clue := ⟨s.side, s.side, fun p => s.squares.getD (entry s.numbers p) default⟩
def answer (p : Cell) : Nat := if s.board.Has p then entry s.marks p else 0
def code (p : Cell) : Nat := if s.board.Has p then entry s.numbers p + 1 else 0
def frame : Frame Clue := ⟨s.side, 40, fun code => code.rec none fun n _ => s.squares.getD n default⟩
def corner : Cell := (-s.side, -s.side)

def known (value : Cell → Nat) : Nat :=
  union (List.range s.frame.span) fun r => union (List.range s.frame.span) fun c =>
    2 ^ (s.frame.place r c + min (value (s.corner + ((r : Int), (c : Int)))) s.frame.top)

theorem knows : s.frame.Knows (s.known s.code) (s.known s.answer) s.board s.answer s.corner := by
  have fits (value) : s.frame.Fits (s.known value) value s.corner := fun r hr c hc =>
    testBit_union.2 ⟨r, List.mem_range.2 hr, testBit_union.2 ⟨c, List.mem_range.2 hc, by simp⟩⟩
  exact ⟨⟨_, fits _, fun p => by unfold code; split <;> rfl⟩, fits _⟩

theorem accepts (rooms) (ok : s.frame.keeps model s.frame.middle rooms (s.known s.code) (s.known s.answer)) :
    model.Holds s.board s.answer := by
  have middle {p} (has : s.board.Has p) : ∃ q ∈ s.frame.middle, p = s.corner + q := by
    simp only [Board.Has, board] at has
    refine ⟨_, List.mem_flatMap.2 ⟨s.side + p.1.toNat, ?_, List.mem_map_of_mem (a := s.side + p.2.toNat) ?_⟩, ?_⟩
    iterate 2 · simp only [List.mem_range'_1, frame]; omega
    simp only [corner, Cell.add_def, Prod.ext_iff, Int.ofNat_eq_natCast]; omega
  refine ⟨fun p off => if_neg off, fun p has => ?_, fun rule hr p rest isRoom => ?_⟩
  · obtain ⟨q, mem, rfl⟩ := middle has
    exact (s.knows.keeps ok mem).1
  · obtain ⟨q, mem, rfl⟩ := middle (isRoom.has List.mem_cons_self)
    exact (s.knows.keeps ok mem).2 rule hr rest isRoom

theorem rejects (rooms : List Room)
    (ok : withValue (α := Bool) (s.known s.code) fun squares => withValue (s.known s.answer) fun marks =>
      someOf s.frame.middle (s.frame.decidesCell model squares marks false) ||
      model.room.any fun rule => someOf rooms fun room =>
        s.frame.decides squares marks (rule room.steps) false room.first && s.frame.isRoom squares room) :
    ¬ model.Holds s.board s.answer := fun solved => by
  simp only [withValue_eq, Bool.or_eq_true, someOf_iff, Option.any_eq_true, Bool.and_eq_true] at ok
  obtain ⟨p, -, broken⟩ | ⟨rule, hr, room, -, broken, isRoom⟩ := ok
  · obtain ⟨has, no⟩ := s.knows.cell broken
    exact (s.knows.right _ _).2 no (solved.2.1 _ has)
  · exact (s.knows.right _ _).2 broken (room.steps_eq _ ▸ solved.2.2 rule hr _ _ (s.knows.isRoom isRoom))

end Sample
