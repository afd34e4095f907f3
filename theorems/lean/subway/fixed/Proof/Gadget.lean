import Network
import Proof.Lists
/-! What is checked about one gadget: a list of its states that no move leaves, and a way to free
each port that its vertex can spare. -/
set_option synthInstance.maxSize 1024
noncomputable section

def put (held : Nat) (node : Fin 32) (new : Fin 16) : Nat :=
  held ^^^ ((digit held node ^^^ new.val) <<< (4 * node.val))

theorem digit_lt : digit held node < 16 := Nat.mod_lt _ (by decide)

theorem digit_put : digit (put held n x) m = if m = n then x.val else digit held m := by
  have bit (held : Nat) (m : Fin 32) (i : Nat) :
      (digit held m).testBit i = (decide (i < 4) && held.testBit (4 * m.val + i)) := by
    rw [digit, show 16 = 2 ^ 4 from rfl, Nat.testBit_mod_two_pow, Nat.testBit_shiftRight]
  have high (i : Nat) (h : 4 ≤ i) : x.val.testBit i = false :=
    Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le x.isLt (Nat.pow_le_pow_right (n := 2) (by decide) h))
  refine Nat.eq_of_testBit_eq fun i => ?_
  rw [bit, put, Nat.testBit_xor, Nat.testBit_shiftLeft, Nat.testBit_xor, bit]
  split
  · by_cases h : i < 4 <;> simp [*]
    exact high i (by omega)
  · have : m.val ≠ n.val := mt Fin.ext ‹_›
    rw [bit]
    by_cases h : i < 4 <;> by_cases after : 4 * n.val ≤ 4 * m.val + i <;> simp [h, after]
    simp [high (4 * m.val + i - 4 * n.val) (by omega), show ¬ 4 * m.val + i - 4 * n.val < 4 by omega]

/-- The token with this digit can slide along an edge of this colour. -/
def Rides (digit : Nat) (colour : Colour) : Prop := (tokenOf digit).any (·.colour = colour)
deriving Decidable

abbrev portNode (port : Fin 3) : Fin 32 := port.castLE (by decide)

/-- The empty node is outside, or has come in by an entry, or has come in by a port. -/
inductive Phase | rest | entered | opened (port : Fin 3)
  deriving DecidableEq

def Phase.all : List Phase := [rest, entered, opened 0, opened 1, opened 2]

theorem Phase.mem_all (phase : Phase) : phase ∈ all := by
  obtain _ | _ | port := phase
  · decide
  · decide
  · revert port; decide

def changed [DecidableEq α] (f : α → β) (a : α) (b : β) : α → β := fun x => if x = a then b else f x

theorem changed_self [DecidableEq α] (f : α → β) : changed f a (f a) = f := by
  funext; grind [changed]

/-- The test is made only if the node is empty. Few are, so this is most of the kernel's work. -/
def ifEmpty (held : Nat) (node : Fin 32) (test : Bool) : Bool :=
  Bool.rec true test (Nat.beq (Nat.mod (Nat.shiftRight held (Nat.mul 4 node.1)) 16) 8)

theorem ifEmpty_iff : ifEmpty held node test ↔ (digit held node = 8 → test) := by
  rw [← Nat.beq_eq (y := 8)]
  show Bool.rec true test (Nat.beq (digit held node) 8) = true ↔ _
  cases Nat.beq (digit held node) 8 <;> simp

def decidableExistsEmpty (l : List α) (node : α → Fin 32) (P : α → Prop) [DecidablePred P] :
    Decidable (∃ x ∈ l, digit held (node x) = 8 ∧ P x) :=
  decidable_of_iff (¬ withValue (α := Bool) held fun held => every l fun x => ifEmpty held (node x) (¬ P x))
    (by simp [ifEmpty_iff, -Bool.not_eq_true])

namespace Gadget
variable (g : Gadget)

def links : List (Fin 32 × Fin 32 × Colour) := g.edges ++ g.edges.map fun (a, b, c) => (b, a, c)

def slid (held : Nat) (a b : Fin 32) : Nat := put (put held b ⟨digit held a, digit_lt⟩) a 8

/-- One move in a tour from the track. The flag says whether the empty node is inside. -/
def Follows (before after : Bool × Nat) : Prop :=
  let held := before.2
  if before.1 = false then ∃ n ∈ g.entries, digit held n = 0 ∧ after = (true, put held n 8)
  else (∃ n ∈ g.entries, digit held n = 8 ∧ after = (false, put held n 0)) ∨
    ∃ x ∈ g.links, digit held x.2.1 = 8 ∧ Rides (digit held x.1) x.2.2 ∧ after = (true, slid held x.1 x.2.1)

instance : Decidable (g.Follows before after) :=
  if h : before.1 = false then decidable_of_iff _ (iff_of_eq (if_pos h).symm)
  else @decidable_of_iff _ _ (iff_of_eq (if_neg h).symm)
    (@instDecidableOr _ _ (decidableExistsEmpty g.entries id _) (decidableExistsEmpty g.links (·.2.1) _))

def IsTour (first : Bool × Nat) : List (Bool × Nat) → Bool
  | [] => true
  | next :: rest => g.Follows first next && IsTour next rest

end Gadget

/-- Untrusted lists about a gadget. -/
structure Survey where
  /-- By the ports that point in, as bits, and by the phase. -/
  table : List (List (List Nat))
  /-- From each state at rest. -/
  tours : List (Nat × List (Bool × Nat))

namespace Survey
variable (V : Survey) (g : Gadget) (pointsIn : Fin 3 → Bool)

def states (phase : Phase) : List Nat :=
  (V.table.getD ((pointsIn 0).toNat + 2 * (pointsIn 1).toNat + 4 * (pointsIn 2).toNat) []).getD
    (Phase.all.idxOf phase) []

/-- A tour leads to a state that passes the test. -/
abbrev Leads (held : Nat) (goal : Bool × Nat → Prop) : Prop :=
  ∃ tour ∈ V.tours, Nat.beq tour.1 held ∧ goal (tour.2.getLastD (false, held)) ∧ g.IsTour (false, held) tour.2

/-- What holds of each listed state. `Needs` says which ports suffice for the gadget's vertex. -/
structure Closed (Needs : (Fin 3 → Bool) → Prop) (phase : Phase) (held : Nat) : Prop where
  needs : Needs pointsIn
  slide : ∀ x ∈ g.links, digit held x.2.1 = 8 → Rides (digit held x.1) x.2.2 →
    Gadget.slid held x.1 x.2.1 ∈ V.states pointsIn phase
  leave : ∀ n ∈ g.entries, digit held n = 8 → phase = .entered ∧ put held n 0 ∈ V.states pointsIn .rest
  empty : ∀ p, digit held (portNode p) = 8 → pointsIn p = false → phase = .opened p
  give : ∀ p, phase = .opened p → digit held (portNode p) = 8 →
    put held (portNode p) 1 ∈ V.states pointsIn .rest ∧
    put held (portNode p) 2 ∈ V.states (changed pointsIn p true) .rest

/-- What holds of each listed state at rest. -/
structure Resting (Needs : (Fin 3 → Bool) → Prop) (held : Nat) : Prop where
  full : ∀ n, digit held n ≠ 8
  enter : ∀ n ∈ g.entries, digit held n = 0 ∧ put held n 8 ∈ V.states pointsIn .entered
  out : ∀ p, pointsIn p = false →
    digit held (portNode p) = 1 ∧ put held (portNode p) 8 ∈ V.states pointsIn (.opened p)
  «in» : ∀ p, pointsIn p → digit held (portNode p) = 3 ∨
    digit held (portNode p) = 2 ∧ put held (portNode p) 8 ∈ V.states (changed pointsIn p false) (.opened p)
  free : ∀ p, pointsIn p → Needs (changed pointsIn p false) → V.Leads g held fun last =>
    last.1 = false ∧ digit last.2 (portNode p) = 2 ∧ last.2 ∈ V.states pointsIn .rest

variable {Needs : (Fin 3 → Bool) → Prop} [DecidablePred Needs]

local instance (priority := high) (x : Nat) (l : List Nat) : Decidable (x ∈ l) :=
  decidable_of_iff (withValue x fun x => someOf l (Nat.beq x) : Bool) (by simp)

def closes (phase : Phase) (listed : List Nat) (held : Nat) : Bool :=
  (every g.links fun x => ifEmpty held x.2.1 (Rides (digit held x.1) x.2.2 → Gadget.slid held x.1 x.2.1 ∈ listed)) &&
  (every g.entries fun n => ifEmpty held n (phase = .entered ∧ put held n 0 ∈ V.states pointsIn .rest)) &&
  every [0, 1, 2] fun p => ifEmpty held (portNode p) ((pointsIn p = false → phase = .opened p) ∧
    (phase = .opened p → put held (portNode p) 1 ∈ V.states pointsIn .rest ∧
      put held (portNode p) 2 ∈ V.states (changed pointsIn p true) .rest))

instance : Decidable (∀ held ∈ V.states pointsIn phase, V.Closed g pointsIn Needs phase held) :=
  decidable_of_iff (every (V.states pointsIn phase) fun held => decide (Needs pointsIn) &&
    withValue held (V.closes g pointsIn phase (V.states pointsIn phase))) <| by
  have all (p : Fin 3) : p ∈ [0, 1, 2] := by revert p; decide
  simp only [every_iff, withValue_eq, closes, Bool.and_eq_true, ifEmpty_iff, decide_eq_true_eq, all,
    true_imp_iff]
  exact forall₂_congr fun _ _ =>
    ⟨fun ⟨a, ⟨b, c⟩, d⟩ => ⟨a, b, c, fun p e => (d p e).1, fun p o e => (d p e).2 o⟩,
      fun ⟨a, b, c, d, e⟩ => ⟨a, ⟨b, c⟩, fun p h => ⟨d p h, (e p · h)⟩⟩⟩

instance : Decidable (V.Resting g pointsIn Needs held) :=
  decidable_of_iff (_ ∧ _ ∧ _ ∧ _ ∧ _)
    ⟨fun ⟨a, b, c, d, e⟩ => ⟨a, b, c, d, e⟩, fun ⟨a, b, c, d, e⟩ => ⟨a, b, c, d, e⟩⟩

def IsSpecial (held : Nat) (node : Fin 32) : Bool := (tokenOf (digit held node)).any (·.isSpecial)

/-- `special` is the node at which the special token starts, if the gadget has it. -/
def Works (Needs : (Fin 3 → Bool) → Prop) (special : Option (Fin 32)) : Prop :=
  (∀ phase ∈ Phase.all, ∀ held ∈ V.states pointsIn phase, V.Closed g pointsIn Needs phase held) ∧
  (∀ held ∈ V.states pointsIn .rest, V.Resting g pointsIn Needs held) ∧
  let start := g.start (pointsIn 0) (pointsIn 1) (pointsIn 2)
  Needs pointsIn → start ∈ V.states pointsIn .rest ∧ ∀ n, IsSpecial start n ↔ some n = special

instance : Decidable (V.Works g pointsIn Needs special) := by unfold Works; infer_instance

/-- The special token gets to the goal only if the edge points in, and then it can. -/
def Finishes (goal : Fin 32) : Prop :=
  if pointsIn 0 then ∀ held ∈ V.states pointsIn .rest, V.Leads g held fun last => IsSpecial last.2 goal
  else ∀ phase ∈ Phase.all, ∀ held ∈ V.states pointsIn phase, IsSpecial held goal = false
deriving Decidable

end Survey

def pattern (a b c : Bool) : Fin 3 → Bool := fun p => if p = 0 then a else if p = 1 then b else c

theorem forall_patterns {P : (Fin 3 → Bool) → Prop} (h : ∀ a b c, P (pattern a b c)) (pointsIn) :
    P pointsIn := by
  refine cast (congrArg P (funext fun p => ?_)) (h (pointsIn 0) (pointsIn 1) (pointsIn 2))
  match p with
  | 0 | 1 | 2 => rfl

instance (isAnd) : DecidablePred fun pointsIn : Fin 3 → Bool => Enough isAnd (pointsIn ·) :=
  fun _ => by unfold Enough; infer_instance

/-- All that the theorem needs of a set of gadgets. -/
structure Gadgets.Checked (S : Gadgets) where
  (and or final : Survey)
  special : Fin 32
  and_works : ∀ pointsIn, and.Works S.and pointsIn (fun x => Enough true (x ·)) none
  or_works : ∀ pointsIn, or.Works S.or pointsIn (fun x => Enough false (x ·)) none
  final_works : ∀ pointsIn, final.Works S.final pointsIn (fun _ => True) special
  finishes : ∀ pointsIn, final.Finishes S.final pointsIn S.goal
  small : ∀ g ∈ [S.and, S.or, S.final], g.edges.length + g.entries.length ≤ 100
