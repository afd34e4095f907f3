import Statement
/-! The level of a graph, for any gadgets. The empty node starts on the track, which a purple edge
joins to each entry. A port's token is yellow unless its edge points in. -/

/-- A gadget has 32 nodes, of which 0, 1 and 2 are ports. Those that no edge touches play no part.
What they hold is one number, with a hexadecimal digit for each. -/
structure Gadget where
  edges : List (Fin 32 × Fin 32 × Colour)
  entries : List (Fin 32)
  /-- What the nodes hold at first, given the ports at which edges point in. -/
  start : Bool → Bool → Bool → Nat

def digit (held : Nat) (node : Fin 32) : Nat := held >>> (4 * node.val) % 16

/-- 0 to 3 are the colours, 4 to 7 the same for the special token, and 8 is no token. -/
def tokenOf (digit : Nat) : Option Token :=
  if digit = 8 then none
  else some ⟨[Colour.purple, .yellow, .blue, .green].getD (digit % 4) .purple, 4 ≤ digit⟩

structure Gadgets where
  (and or final : Gadget)
  /-- The node of the final gadget to which the special token must go. -/
  goal : Fin 32

namespace Graph
variable (G : Graph)

/-- A vertex, or `none` for the final gadget. -/
abbrev Site := Option (Fin G.vertices)

/-- The target edge is cut off at its tail, and comes from the final gadget instead. -/
def link (e : Fin G.edges) (side : Bool) : G.Site × Fin 3 :=
  if e = G.target ∧ side = false then (none, 0) else (some (G.ends e side).1, (G.ends e side).2)

def pointsIn (reversed : Fin G.edges → Bool) (site : G.Site) (port : Fin 3) : Bool :=
  ∃ e, G.link e (!reversed e) = (site, port)

inductive Node
  | track
  | inner (site : G.Site) (node : Fin 32)
  | entry (edge : Fin G.edges)

def port (e : Fin G.edges) (side : Bool) : G.Node :=
  .inner (G.link e side).1 ((G.link e side).2.castLE (by decide))

end Graph

namespace Gadgets
variable (S : Gadgets) (G : Graph)

def «at» : G.Site → Gadget
  | none => S.final
  | some v => if G.isAnd v then S.and else S.or

def edgesAt (site : G.Site) : List (G.Node × G.Node × Colour) :=
  ((S.at G site).edges.map fun (a, b, colour) => (.inner site a, .inner site b, colour)) ++
    (S.at G site).entries.map fun n => (.track, .inner site n, .purple)

/-- An edge's gadget is a triangle on its two ports. One turn of it reverses the edge. -/
def triangle (e : Fin G.edges) : List (G.Node × G.Node × Colour) :=
  [(.track, .entry e, .purple), (.entry e, G.port e false, .yellow),
    (.entry e, G.port e true, .yellow), (G.port e false, G.port e true, .blue)]

def start (site : G.Site) : Nat :=
  let pointsIn := G.pointsIn (fun _ => false) site
  (S.at G site).start (pointsIn 0) (pointsIn 1) (pointsIn 2)

@[reducible] def level : Level where
  Node := G.Node
  edges := (none :: (List.finRange G.vertices).map some).flatMap (S.edgesAt G) ++
    (List.finRange G.edges).flatMap (triangle G)
  start
    | .track => none
    | .inner site node => tokenOf (digit (S.start G site) node)
    | .entry _ => some ⟨.purple, false⟩
  target := .inner none S.goal

end Gadgets
