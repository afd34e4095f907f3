/-! Subway Shuffle's rule as a program, and levels as Gadgetry's files. -/

def play [DecidableEq α] (edges : List (α × α × Colour)) (before : α → Option Token) (a b : α) :
    Option (α → Option Token) :=
  (before a).bind fun token =>
    if before b = none ∧ ((a, b, token.colour) ∈ edges ∨ (b, a, token.colour) ∈ edges) then
      some fun node => if node = a then none else if node = b then some token else before node
    else none

open Classical in
theorem move_iff_play (L : Level) (before after) :
    L.Move before after ↔ ∃ a b, play L.edges before a b = some after := by
  simp only [Level.Move, play, Option.bind_eq_some_iff, Option.ite_none_right_eq_some,
    Option.some.injEq, and_assoc, eq_comm (a := after)]

deriving instance Repr for Colour

def Colour.name (colour : Colour) : String := (reprStr colour).drop "Colour.".length |>.toString

/-- Prints each move, with what the nodes hold after it. -/
def printMoves (nodes : Nat) (edges : List (Nat × Nat × Colour)) (tokens : List (Option Token)) : IO Unit := do
  for a in List.range nodes do
    for b in List.range nodes do
      if let some after := play edges (tokens.getD · none) a b then
        let held := (List.range nodes).map fun n =>
          (after n).elim "-" fun token => token.colour.name ++ if token.isSpecial then "*" else ""
        IO.println s!"{a} {b}: {" ".intercalate held}"
  IO.println "==="

def Graph.Node.name {G : Graph} : G.Node → String
  | .track => "track"
  | .inner site n => s!"{site.elim "final" toString}.{n}"
  | .entry e => s!"entry{e}"

def printLevel (G : Graph) : IO Unit := do
  let L := gadgets.level G
  for (a, b, colour) in L.edges do
    IO.println s!"edge {a.name} {b.name} {colour.name}"
    for node in [a, b] do
      if let some token := L.start node then
        IO.println s!"token {node.name} {token.colour.name}"
        if token.isSpecial then IO.println s!"special {node.name}"
  IO.println s!"target {L.target.name}\n==="

instance [DecidablePred P] : Decidable (Enough isAnd P) := by unfold Enough; infer_instance
instance (G : Graph) (reversed) : Decidable (G.Allows reversed) := by unfold Graph.Allows; infer_instance
set_option synthInstance.maxSize 1024 in
instance (G : Graph) : Decidable G.Legal :=
  decidable_of_iff (_ ∧ _ ∧ _) ⟨fun ⟨a, b, c⟩ => ⟨a, b, c⟩, fun ⟨a, b, c⟩ => ⟨a, b, c⟩⟩
