import Proof.Gadget
import Proof.Logic
/-! The positions that a level can reach, and the moves between them. -/

open Classical

/-- Where the empty node is: on the track, in a gadget that it came into by an entry, at an edge's
entry, or in the gadget at that edge's tail. -/
inductive Hole (G : Graph) | track | site (site : G.Site) | entry (e : Fin G.edges) | tail (e : Fin G.edges)

variable {G : Graph} {S : Gadgets}

/-- The digit at each node. -/
noncomputable def digits (hole : Hole G) (held : G.Site → Nat) : G.Node → Nat
  | .track => if hole = .track then 8 else 0
  | .inner site n => digit (held site) n
  | .entry e => if hole = .entry e then 8 else if hole = .tail e then 1 else 0

noncomputable def position (hole : Hole G) (held : G.Site → Nat) (node : G.Node) : Option Token :=
  tokenOf (digits hole held node)

noncomputable def slide (digits : G.Node → Nat) (a b : G.Node) : G.Node → Nat :=
  fun node => if node = a then 8 else if node = b then digits a else digits node

/-- The level's edges, in both directions. -/
inductive Link (S : Gadgets) (G : Graph) : G.Node → G.Node → Colour → Prop
  | inner (site) : (a, b, c) ∈ (S.at G site).links → Link S G (.inner site a) (.inner site b) c
  | enter (site) : n ∈ (S.at G site).entries → Link S G (.inner site n) .track .purple
  | leave (site) : n ∈ (S.at G site).entries → Link S G .track (.inner site n) .purple
  | enterEdge (e) : Link S G (.entry e) .track .purple
  | leaveEdge (e) : Link S G .track (.entry e) .purple
  | take (e side) : Link S G (G.port e side) (.entry e) .yellow
  | give (e side) : Link S G (.entry e) (G.port e side) .yellow
  | across (e side) : Link S G (G.port e !side) (G.port e side) .blue

theorem mem_edges : x ∈ (S.level G).edges ↔
    (∃ site, x ∈ S.edgesAt G site) ∨ ∃ e, x ∈ Gadgets.triangle G e := by
  have all (site : G.Site) : site ∈ none :: (List.finRange G.vertices).map some := by
    cases site <;> simp
  simp only [Gadgets.level, List.mem_append, List.mem_flatMap, all, List.mem_finRange, true_and]

theorem link_iff : Link S G a b c ↔ (a, b, c) ∈ (S.level G).edges ∨ (b, a, c) ∈ (S.level G).edges := by
  constructor
  · intro link
    rw [mem_edges, mem_edges]
    cases link with
    | inner site h =>
      simp only [Gadget.links, List.mem_append, List.mem_map] at h
      obtain h | ⟨_, h, ⟨⟩⟩ := h
      · exact .inl (.inl ⟨site, List.mem_append_left _ (List.mem_map_of_mem h)⟩)
      · exact .inr (.inl ⟨site, List.mem_append_left _ (List.mem_map_of_mem h)⟩)
    | enter _ h => exact .inr (.inl ⟨_, List.mem_append_right _ (List.mem_map_of_mem h)⟩)
    | leave _ h => exact .inl (.inl ⟨_, List.mem_append_right _ (List.mem_map_of_mem h)⟩)
    | enterEdge e => exact .inr (.inr ⟨e, by simp [Gadgets.triangle]⟩)
    | leaveEdge e => exact .inl (.inr ⟨e, by simp [Gadgets.triangle]⟩)
    | take e side => exact .inr (.inr ⟨e, by cases side <;> simp [Gadgets.triangle]⟩)
    | give e side => exact .inl (.inr ⟨e, by cases side <;> simp [Gadgets.triangle]⟩)
    | across e side =>
      cases side
      · exact .inr (.inr ⟨e, by simp [Gadgets.triangle]⟩)
      · exact .inl (.inr ⟨e, by simp [Gadgets.triangle]⟩)
  · suffices both : ∀ a b, (a, b, c) ∈ (S.level G).edges → Link S G a b c ∧ Link S G b a c from
      fun h => h.elim (both a b · |>.1) (both b a · |>.2)
    intro a b h
    rw [mem_edges] at h
    simp only [Gadgets.edgesAt, Gadgets.triangle, List.mem_append, List.mem_map, List.mem_cons,
      List.not_mem_nil, or_false] at h
    obtain ⟨site, ⟨_, h, ⟨⟩⟩ | ⟨_, h, ⟨⟩⟩⟩ | ⟨e, ⟨⟨⟩⟩ | ⟨⟨⟩⟩ | ⟨⟨⟩⟩ | ⟨⟨⟩⟩⟩ := h
    · exact ⟨.inner site (List.mem_append_left _ h), .inner site (List.mem_append_right _ (List.mem_map_of_mem h))⟩
    · exact ⟨.leave _ h, .enter _ h⟩
    · exact ⟨.leaveEdge e, .enterEdge e⟩
    · exact ⟨.give e _, .take e _⟩
    · exact ⟨.give e _, .take e _⟩
    · exact ⟨.across e true, .across e false⟩

theorem move_iff {d : G.Node → Nat} : (S.level G).Move (fun node => tokenOf (d node)) after ↔
    ∃ a b c, Link S G a b c ∧ Rides (d a) c ∧ d b = 8 ∧ after = fun node => tokenOf (slide d a b node) := by
  have empty (x) : tokenOf x = none ↔ x = 8 := by simp [tokenOf]
  simp only [Level.Move, link_iff, empty, Rides, Option.any_eq_true, decide_eq_true_eq, slide,
    apply_ite tokenOf, (empty 8).2]
  constructor
  · rintro ⟨a, b, token, e, hole, link, rfl⟩
    exact ⟨a, b, _, link, ⟨token, e, rfl⟩, hole, by simp only [e]⟩
  · rintro ⟨a, b, _, link, ⟨token, e, rfl⟩, hole, rfl⟩
    exact ⟨a, b, token, e, hole, link, by simp only [e]⟩

/-- Sliding from `a` to `b` turns the one position into the other. -/
def Turns (a b : G.Node) (hole : Hole G) (held : G.Site → Nat) (hole' : Hole G)
    (held' : G.Site → Nat) : Prop :=
  slide (digits hole held) a b = digits hole' held'

theorem Turns.move (turns : Turns a b hole held hole' held') (link : Link S G a b c)
    (rides : Rides (digits hole held a) c) (empty : digits hole held b = 8) :
    (S.level G).Move (position hole held) (position hole' held') :=
  move_iff.2 ⟨a, b, c, link, rides, empty, by rw [turns]; rfl⟩

local macro "by_nodes" : tactic => `(tactic| (
  funext node
  cases node <;> simp only [slide, digits, Graph.port, changed, Gadget.slid, portNode] at * <;>
    grind [digit_put]))

variable {held : G.Site → Nat}

theorem turns_inner : Turns (.inner site a) (.inner site b) hole held
    hole (changed held site (Gadget.slid (held site) a b)) := by by_nodes

theorem turns_enter (h : digit (held site) n = 0) : Turns (.inner site n) .track .track held
    (.site site) (changed held site (put (held site) n 8)) := by by_nodes

theorem turns_leave : Turns .track (.inner site n) (.site site) held
    .track (changed held site (put (held site) n 0)) := by by_nodes

theorem turns_enterEdge : Turns (.entry e) .track .track held (.entry e) held := by by_nodes

theorem turns_leaveEdge : Turns .track (.entry e) (.entry e) held .track held := by by_nodes

/-- Changes the token at one end of an edge. -/
def atPort (held : G.Site → Nat) (e : Fin G.edges) (side : Bool) (new : Fin 16) : G.Site → Nat :=
  changed held (G.link e side).1 (put (held (G.link e side).1) (portNode (G.link e side).2) new)

theorem turns_take (h : digits (.entry e) held (G.port e side) = 1) :
    Turns (G.port e side) (.entry e) (.entry e) held (.tail e) (atPort held e side 8) := by
  unfold atPort; by_nodes

theorem turns_give :
    Turns (.entry e) (G.port e side) (.tail e) held (.entry e) (atPort held e side 1) := by
  unfold atPort; by_nodes

theorem turns_across (h : digits (.tail e) held (G.port e !side) = 2) :
    Turns (G.port e !side) (G.port e side) (.tail e) held
      (.tail e) (atPort (atPort held e side 2) e (!side) 8) := by
  unfold atPort; by_nodes

/-- A gadget's tour is one of the level. -/
theorem tour_moves (h : (S.at G site).IsTour first tour) :
    let at_ (x : Bool × Nat) := position (if x.1 then .site site else .track) (changed held site x.2)
    Steps (S.level G).Move (at_ first) (at_ (tour.getLastD first)) := by
  induction tour generalizing first with
  | nil => exact .none
  | cons next rest ih =>
    simp only [Gadget.IsTour, Bool.and_eq_true, decide_eq_true_eq] at h
    rw [List.getLastD_cons]
    refine (Steps.none.more ?_).trans (ih h.2)
    obtain ⟨isInside, now⟩ := first
    have own : changed held site now site = now := if_pos rfl
    have again (x) : changed held site x = changed (changed held site now) site x := by
      funext; grind [changed]
    have follows := h.1
    cases isInside <;> simp only [Gadget.Follows, if_true, reduceCtorEq, if_false] at follows
    · obtain ⟨n, mem, purple, rfl⟩ := follows
      have := (turns_enter (own.symm ▸ purple)).move (.enter _ mem) (by simp only [digits, own, purple]; decide)
        (by simp [digits])
      rwa [own, ← again] at this
    · obtain ⟨n, mem, empty, rfl⟩ | ⟨⟨a, b, c⟩, mem, empty, rides, rfl⟩ := follows
      · have := (turns_leave (held := changed held site now)).move (.leave _ mem) (by simp [digits]; decide)
          (by simp only [digits, own, empty])
        rwa [own, ← again] at this
      · have := (turns_inner (held := changed held site now) (hole := .site site)).move (.inner site mem)
          (by simpa only [digits, own] using rides) (by simpa only [digits, own] using empty)
        rwa [own, ← again] at this
