import Proof.Moves
/-! Every position that the level reaches stands for a configuration that the graph reaches, and
each flip of an edge can be played. -/

open Classical

variable {G : Graph} {S : Gadgets}

namespace Gadgets.Checked
variable (C : S.Checked)

def survey : G.Site → Survey
  | none => C.final
  | some v => if G.isAnd v then C.and else C.or

theorem works (site : G.Site) (pointsIn) : (C.survey site).Works (S.at G site) pointsIn (G.Needs site)
    (if site = none then some C.special else none) := by
  cases site with
  | none => simpa [survey, Gadgets.at, show G.Needs none = fun _ => True by funext; simp [Graph.Needs]]
      using C.final_works pointsIn
  | some v =>
    rw [show G.Needs (some v) = fun x => Enough (G.isAnd v) (x ·) by funext; simp [Graph.Needs]]
    cases e : G.isAnd v <;> simp only [survey, Gadgets.at, e]
    · exact C.or_works pointsIn
    · exact C.and_works pointsIn

end Gadgets.Checked

def Hole.phase (reversed : Fin G.edges → Bool) (at_ : G.Site) : Hole G → Phase
  | .site other => if other = at_ then .entered else .rest
  | .tail e => if (G.link e (reversed e)).1 = at_ then .opened (G.link e (reversed e)).2 else .rest
  | _ => .rest

/-- Each gadget is in a listed state, for the ports that point in. -/
def Stands (C : S.Checked) (reversed : Fin G.edges → Bool) (hole : Hole G) (held : G.Site → Nat) : Prop :=
  ∀ site, held site ∈ (C.survey site).states (G.pointsIn reversed site) (hole.phase reversed site)

namespace Stands
variable {C : S.Checked} {reversed : Fin G.edges → Bool} {hole : Hole G} {held : G.Site → Nat}

theorem closed (h : Stands C reversed hole held) (site) : (C.survey site).Closed (S.at G site)
    (G.pointsIn reversed site) (G.Needs site) (hole.phase reversed site) (held site) :=
  (C.works site _).1 _ (Phase.mem_all _) _ (h site)

theorem resting (h : Stands C reversed hole held) (site) (rest : hole.phase reversed site = .rest) :
    (C.survey site).Resting (S.at G site) (G.pointsIn reversed site) (G.Needs site) (held site) :=
  (C.works site _).2.1 _ (rest ▸ h site)

theorem change {hole' : Hole G} (h : Stands C reversed hole held)
    (own : new ∈ (C.survey site).states (G.pointsIn reversed site) (hole'.phase reversed site))
    (others : ∀ other, other ≠ site → hole'.phase reversed other = hole.phase reversed other) :
    Stands C reversed hole' (changed held site new) := fun other => by
  unfold changed
  split
  · subst other; exact own
  · exact others other ‹_› ▸ h other

variable (legal : G.Legal)
include legal

theorem take (h : Stands C reversed (.entry e) held) :
    digits (.entry e) held (G.port e (reversed e)) = 1 ∧
      Stands C reversed (.tail e) (atPort held e (reversed e) 8) := by
  have ⟨yellow, next⟩ := (h.resting (G.link e (reversed e)).1 rfl).out (G.link e (reversed e)).2
    (by simp [legal.pointsIn_link])
  exact ⟨yellow, h.change (by simpa [Hole.phase] using next) (by grind [Hole.phase])⟩

omit legal in
theorem give (h : Stands C reversed (.tail e) held)
    (empty : digits (.tail e) held (G.port e (reversed e)) = 8) :
    Stands C reversed (.entry e) (atPort held e (reversed e) 1) :=
  h.change ((h.closed _).give _ (by simp [Hole.phase]) empty).1 (by grind [Hole.phase])

theorem across (h : Stands C reversed (.tail e) held)
    (empty : digits (.tail e) held (G.port e (reversed e)) = 8)
    (blue : digits (.tail e) held (G.port e !reversed e) = 2) :
    Stands C (flipped reversed e) (.tail e) (atPort (atPort held e (reversed e) 2) e (!reversed e) 8) := by
  have apart := legal.link_apart e (reversed e)
  have gained := ((h.closed _).give _ (by simp [Hole.phase]) empty).2
  have lost := (((h.resting (G.link e !reversed e).1 (if_neg apart)).in (G.link e !reversed e).2
    (by simp [legal.pointsIn_link])).resolve_left fun green => nomatch green.symm.trans blue).2
  intro site
  have own := h site
  simp only [Hole.phase, atPort, changed, show flipped reversed e e = !reversed e from if_pos rfl] at own ⊢
  by_cases isHead : site = (G.link e !reversed e).1
  · rw [show G.pointsIn (flipped reversed e) site = changed (G.pointsIn reversed site) (G.link e !reversed e).2 false by
      funext p; simp only [legal.pointsIn_flipped, changed, Prod.ext_iff]; grind]
    simpa [isHead, apart.symm] using lost
  by_cases isTail : site = (G.link e (reversed e)).1
  · rw [show G.pointsIn (flipped reversed e) site = changed (G.pointsIn reversed site) (G.link e (reversed e)).2 true by
      funext p; simp only [legal.pointsIn_flipped, changed, Prod.ext_iff]; grind]
    simpa [isTail, apart, apart.symm] using gained
  · rw [show G.pointsIn (flipped reversed e) site = G.pointsIn reversed site by
      funext p; simp only [legal.pointsIn_flipped, Prod.ext_iff]; grind]
    simpa [isHead, isTail, Ne.symm isHead, Ne.symm isTail] using own

/-- At rest, a port is yellow at an edge's tail, and blue or green at its head. -/
theorem port (h : Stands C reversed hole held) (rest : hole.phase reversed (G.link e side).1 = .rest) :
    let d := digits hole held (G.port e side)
    side = reversed e ∧ d = 1 ∨ side = (!reversed e) ∧ (d = 2 ∨ d = 3) := by
  have resting := h.resting _ rest
  by_cases isTail : side = reversed e
  · exact .inl ⟨isTail, (resting.out (G.link e side).2 (by rw [legal.pointsIn_link]; simp [isTail])).1⟩
  · exact .inr ⟨Bool.eq_not_of_ne isTail, (resting.in (G.link e side).2
      (by rw [legal.pointsIn_link]; simpa using isTail)).symm.imp_left (·.1)⟩

/-- No move leaves the listed positions, and only one across an edge changes the configuration. -/
theorem next (h : Stands C reversed hole held) (link : Link S G a b c)
    (rides : Rides (digits hole held a) c) (empty : digits hole held b = 8) :
    ∃ reversed' hole' held', Turns a b hole held hole' held' ∧ Stands C reversed' hole' held' ∧
      (reversed' = reversed ∨ ∃ e, reversed' = flipped reversed e) := by
  have busy {e side} (empty : digits hole held (G.port e side) = 8) :
      hole.phase reversed (G.link e side).1 ≠ .rest := fun rest => (h.resting _ rest).full _ empty
  have atEntry {e} (empty : digits hole held (.entry e) = 8) : hole = .entry e := by grind [digits]
  have onTrack (empty : digits hole held .track = 8) : hole = .track := by grind [digits]
  cases link with
  | inner site mem =>
    exact ⟨_, _, _, turns_inner, h.change ((h.closed _).slide _ mem empty rides) (by simp), .inl rfl⟩
  | enter site mem =>
    obtain rfl := onTrack empty
    have ⟨purple, next⟩ := (h.resting site rfl).enter _ mem
    exact ⟨_, _, _, turns_enter purple,
      h.change (by simpa [Hole.phase] using next) (by grind [Hole.phase]), .inl rfl⟩
  | leave site mem =>
    have ⟨entered, next⟩ := (h.closed site).leave _ mem empty
    obtain rfl : hole = .site site := by cases hole <;> grind [Hole.phase]
    exact ⟨_, _, _, turns_leave, h.change next (by grind [Hole.phase]), .inl rfl⟩
  | enterEdge e => obtain rfl := onTrack empty; exact ⟨_, _, _, turns_enterEdge, h, .inl rfl⟩
  | leaveEdge e => obtain rfl := atEntry empty; exact ⟨_, _, _, turns_leaveEdge, h, .inl rfl⟩
  | take e side =>
    obtain rfl := atEntry empty
    obtain ⟨rfl, yellow⟩ | ⟨-, d | d⟩ := h.port legal (e := e) (side := side) rfl
    · exact ⟨_, _, _, turns_take yellow, (h.take legal).2, .inl rfl⟩
    all_goals rw [d] at rides; contradiction
  | give e side =>
    obtain rfl : hole = .tail e := by
      simp only [digits] at rides
      repeat' split at rides
      all_goals first | assumption | contradiction
    obtain rfl : side = reversed e := Classical.byContradiction fun other =>
      busy empty (if_neg (Bool.eq_not_of_ne other ▸ legal.link_apart e (reversed e)))
    exact ⟨_, _, _, turns_give, h.give empty, .inl rfl⟩
  | across e side =>
    have rest : hole.phase reversed (G.link e !side).1 = .rest := by
      have := busy empty; have := legal.link_apart e side
      cases hole <;> grind [Hole.phase]
    obtain ⟨-, d⟩ | ⟨isHead, blue | d⟩ := h.port legal rest
    case inl | inr.inr => rw [d] at rides; contradiction
    obtain rfl : side = reversed e := by simpa using isHead
    have opened := (h.closed _).empty _ empty (by simp [legal.pointsIn_link])
    obtain rfl : hole = .tail e := by
      have inj := @legal.link_inj (f := e) (j := reversed e)
      cases hole <;> grind [Hole.phase]
    exact ⟨_, _, _, turns_across blue, h.across legal empty blue, .inr ⟨e, rfl⟩⟩

/-- The vertex that loses the edge frees its port, and then the edge's triangle is turned. -/
theorem flip (h : Stands C reversed .track held) (fed : G.Fed (flipped reversed e)) :
    ∃ held', Steps (S.level G).Move (position .track held) (position .track held') ∧
      Stands C (flipped reversed e) .track held' := by
  have apart := legal.link_apart e (reversed e)
  obtain ⟨⟨_, tour⟩, -, -, ⟨outside, blue, listed⟩, isTour⟩ :=
    (h.resting (G.link e !reversed e).1 rfl).free (G.link e !reversed e).2 (by simp [legal.pointsIn_link]) (by
      refine cast (congrArg _ (funext fun p => ?_)) (fed (G.link e !reversed e).1)
      simp only [legal.pointsIn_flipped, changed, Prod.ext_iff]; grind)
  have steps := tour_moves (held := held) isTour
  have freed := h.change (hole' := .track) listed (by simp)
  simp only [outside, Bool.false_eq_true, if_false, changed_self] at steps
  generalize e₁ : changed held _ _ = held₁ at steps freed
  replace blue : digits (.tail e) (atPort held₁ e (reversed e) 8) (G.port e !reversed e) = 2 := by
    simpa only [digits, Graph.port, atPort, ← e₁, changed, if_neg apart.symm, if_true] using blue
  have emptied (hole : Hole G) (held side) : digits hole (atPort held e side 8) (G.port e side) = 8 := by
    simp [digits, Graph.port, atPort, changed, digit_put]; rfl
  have ⟨yellow, taken⟩ := take (e := e) legal freed
  have turned := taken.across legal (emptied ..) blue
  have isTail : flipped reversed e e = !reversed e := if_pos rfl
  have given := turned.give (isTail ▸ emptied ..)
  rw [isTail] at given
  refine ⟨_, steps
    |>.more (turns_enterEdge.move (.enterEdge e) (by simp [digits]; decide) (by simp [digits]))
    |>.more ((turns_take yellow).move (.take ..) (by rw [yellow]; decide) (by simp [digits]))
    |>.more ((turns_across blue).move (.across ..) (by rw [blue]; decide) (emptied ..))
    |>.more (turns_give.move (.give e !reversed e) (by simp [digits]; decide) (emptied ..))
    |>.more (turns_leaveEdge.move (.leaveEdge e) (by simp [digits]; decide) (by simp [digits])), given⟩

end Stands

namespace Gadgets.Checked
variable (C : S.Checked) (legal : G.Legal)

theorem start_eq : (S.level G).start = position .track (S.start G) := by
  funext node; cases node <;> simp [position, digits] <;> rfl

theorem pointsIn_final : G.pointsIn reversed none 0 = reversed G.target := by
  rw [Bool.eq_iff_iff, Graph.pointsIn_iff]
  exact ⟨by grind [Graph.link], fun h => ⟨G.target, by simp [Graph.link, h]⟩⟩

include C legal

theorem starts : Stands C (fun _ => false) .track (S.start G) :=
  fun site => ((C.works site _).2.2 (legal.fed .none site)).1

theorem sound (h : (S.level G).Solvable) : G.CanReverseTarget := by
  obtain ⟨last, steps, solved⟩ := h
  obtain ⟨reversed, hole, held, rfl, stands, reaches⟩ : ∃ reversed hole held,
      last = position hole held ∧ Stands C reversed hole held ∧ G.Reaches reversed := by
    clear solved
    induction steps with
    | none => exact ⟨_, _, _, start_eq, C.starts legal, .none⟩
    | more _ move ih =>
      obtain ⟨reversed, hole, held, rfl, stands, reaches⟩ := ih
      obtain ⟨a, b, c, link, rides, empty, rfl⟩ := move_iff.1 move
      obtain ⟨reversed', hole', held', turns, stands', same⟩ := stands.next legal link rides empty
      exact ⟨reversed', hole', held', by rw [turns]; rfl, stands',
        same.elim (· ▸ reaches) fun flip => reaches.more ⟨fun site => (stands'.closed site).needs, flip⟩⟩
  refine legal.canReverse_iff.2 ⟨reversed, reaches, Classical.byContradiction fun no => ?_⟩
  have finishes := C.finishes (G.pointsIn reversed none)
  rw [Survey.Finishes, pointsIn_final, if_neg no] at finishes
  exact nomatch solved.symm.trans (finishes _ (Phase.mem_all _) _ (stands none))

theorem complete (h : G.CanReverseTarget) : (S.level G).Solvable := by
  obtain ⟨reversed, reaches, done⟩ := legal.canReverse_iff.1 h
  obtain ⟨held, steps, stands⟩ : ∃ held,
      Steps (S.level G).Move (S.level G).start (position .track held) ∧ Stands C reversed .track held := by
    clear done
    induction reaches with
    | none => exact ⟨_, start_eq ▸ .none, C.starts legal⟩
    | more _ flip ih =>
      obtain ⟨fed, e, rfl⟩ := flip
      obtain ⟨held, steps, stands⟩ := ih
      exact (stands.flip legal fed).imp fun _ => And.imp_left steps.trans
  have finishes := C.finishes (G.pointsIn reversed none)
  rw [Survey.Finishes, pointsIn_final, if_pos done] at finishes
  obtain ⟨⟨_, tour⟩, -, -, special, isTour⟩ := finishes _ (stands none)
  have last := tour_moves (S := S) (site := none) (held := held) isTour
  simp only [Bool.false_eq_true, if_false, changed_self] at last
  exact ⟨_, steps.trans last, special⟩

theorem level_legal : (S.level G).Legal := by
  refine ⟨⟨.track, fun node => ?_⟩, ⟨.inner none C.special, fun node => ?_⟩⟩ <;>
    obtain _ | ⟨site, n⟩ | _ := node <;> try simp; done
  · simpa [tokenOf] using ((C.starts legal).resting site rfl).full n
  · refine (((C.works site _).2.2 (legal.fed .none site)).2 n).trans ?_
    cases site <;> simp

omit legal in
theorem level_small : (S.level G).edges.length ≤ 100 * (G.vertices + G.edges + 1) := by
  have bound {α β} (l : List α) (f : α → List β) (h : ∀ x, (f x).length ≤ 100) :
      (l.flatMap f).length ≤ 100 * l.length := by
    induction l with
    | nil => simp
    | cons x l ih => have := h x; simp only [List.flatMap_cons, List.length_append, List.length_cons]; omega
  have sites := bound (none :: (List.finRange G.vertices).map some) (S.edgesAt G) fun site => by
    simpa [Gadgets.edgesAt] using C.small (S.at G site) (by cases site <;> grind [Gadgets.at])
  have edges := bound (List.finRange G.edges) (Gadgets.triangle G) (by simp [Gadgets.triangle])
  simp only [List.length_cons, List.length_map, List.length_finRange] at sites edges
  simp only [List.length_append]
  omega

omit legal in
theorem isReduction : IsReduction S.level := fun _ legal =>
  ⟨C.level_legal legal, ⟨C.sound legal, C.complete legal⟩, C.level_small⟩

end Gadgets.Checked
