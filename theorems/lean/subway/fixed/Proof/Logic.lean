import Network
/-! The graph's target can be reversed just if that is so once it runs to the final gadget. -/

theorem Steps.trans (h : Steps step a b) (k : Steps step b c) : Steps step a c := by
  induction k with
  | none => exact h
  | more _ last ih => exact ih.more last

def flipped [DecidableEq α] (reversed : α → Bool) (e : α) : α → Bool :=
  fun f => if f = e then !reversed e else reversed f

theorem Enough.mono (h : Enough isAnd P) (sub : ∀ port, P port → Q port) : Enough isAnd Q := by
  have := sub 0; have := sub 1; have := sub 2
  unfold Enough at *; grind

namespace Graph
variable {G : Graph}

def Needs (G : Graph) (site : G.Site) (pointsIn : Fin 3 → Bool) : Prop :=
  ∀ v ∈ site, Enough (G.isAnd v) (pointsIn ·)

def Fed (G : Graph) (reversed : Fin G.edges → Bool) : Prop :=
  ∀ site, G.Needs site (G.pointsIn reversed site)

/-- The configurations that the graph with the final gadget can reach. -/
def Reaches (G : Graph) : (Fin G.edges → Bool) → Prop :=
  Steps (fun before after => G.Fed after ∧ ∃ e, after = flipped before e) fun _ => false

theorem pointsIn_iff : G.pointsIn reversed site p ↔ ∃ e, G.link e (!reversed e) = (site, p) := by
  simp [pointsIn]

theorem Legal.link_inj (legal : G.Legal) (h : G.link e i = G.link f j) : e = f ∧ i = j := by
  have := legal.edges_share_no_port e f i j
  have := legal.no_edge_is_a_loop e
  unfold link at h
  cases i <;> cases j <;> grind

theorem Legal.link_apart (legal : G.Legal) (e i) : (G.link e i).1 ≠ (G.link e !i).1 := by
  have := legal.no_edge_is_a_loop e
  unfold link
  cases i <;> grind

theorem Legal.pointsIn_link (legal : G.Legal) :
    G.pointsIn reversed (G.link e i).1 (G.link e i).2 = (i != reversed e) := by
  rw [Bool.eq_iff_iff, pointsIn_iff]
  refine ⟨fun ⟨f, h⟩ => ?_, fun h => ⟨e, ?_⟩⟩
  · obtain ⟨rfl, rfl⟩ := legal.link_inj h; simp
  · rw [show (!reversed e) = i by revert h; cases i <;> simp]

theorem Legal.pointsIn_flipped (legal : G.Legal) : G.pointsIn (flipped reversed e) site p =
    if G.link e (reversed e) = (site, p) then true
    else if G.link e (!reversed e) = (site, p) then false else G.pointsIn reversed site p := by
  rw [Bool.eq_iff_iff, pointsIn_iff]
  have inj := @legal.link_inj
  simp only [flipped, Bool.if_true_left, Bool.if_false_left, Bool.or_eq_true, Bool.and_eq_true,
    pointsIn_iff]
  grind

theorem Fed.allows (h : G.Fed reversed) : G.Allows reversed := fun v =>
  (h (some v) v rfl).mono fun p pointsIn => (pointsIn_iff.1 pointsIn).imp (by grind [link])

theorem Allows.fed (h : G.Allows reversed) (same : reversed G.target = false) : G.Fed reversed := by
  rintro _ v rfl
  exact (h v).mono fun p pointsIn => pointsIn_iff.2 (pointsIn.imp (by grind [link]))

theorem Legal.fed (legal : G.Legal) (h : G.Reaches reversed) : G.Fed reversed := by
  cases h with
  | none => exact legal.the_start_is_allowed.fed rfl
  | more _ last => exact last.1

theorem Legal.canReverse_iff (legal : G.Legal) :
    G.CanReverseTarget ↔ ∃ reversed, G.Reaches reversed ∧ reversed G.target := by
  constructor
  · intro ⟨last, steps, done⟩
    refine Classical.byContradiction fun never => ?_
    suffices G.Reaches last from never ⟨last, this, done⟩
    clear done
    induction steps with
    | none => exact .none
    | @more before after _ flip reaches =>
      have same : before G.target = false := Bool.eq_false_iff.2 fun h => never ⟨_, reaches, h⟩
      obtain ⟨allows, e, rfl⟩ := flip
      refine reaches.more ⟨?_, e, rfl⟩
      by_cases isTarget : e = G.target
      case neg => exact allows.fed (by grind)
      rintro _ v rfl
      have := legal.no_edge_is_a_loop e
      by_cases isHead : v = (G.ends e true).1
      · exact (allows v).mono fun p pointsIn => pointsIn_iff.2 (pointsIn.imp (by grind [link]))
      · exact (legal.fed reaches _ v rfl).mono fun p pointsIn =>
          pointsIn_iff.2 ((pointsIn_iff.1 pointsIn).imp (by grind [link]))
  · refine fun ⟨last, reaches, done⟩ => ⟨last, ?_, done⟩
    clear done
    induction reaches with
    | none => exact .none
    | more _ flip ih => exact ih.more ⟨flip.1.allows, flip.2⟩

end Graph
