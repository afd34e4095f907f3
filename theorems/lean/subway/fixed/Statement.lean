/-! # Constraint logic reduces to Subway Shuffle -/

/-- Any number of steps lead from the one to the other. -/
inductive Steps (step : α → α → Prop) (first : α) : α → Prop
  | none : Steps step first first
  | more : Steps step first a → step a b → Steps step first b

/-! ## AND/OR graphs -/

/-- Each vertex has three ports. An edge runs from the port `ends e false` to `ends e true`. -/
structure Graph where
  (vertices edges : Nat)
  isAnd : Fin vertices → Bool
  ends : Fin edges → Bool → Fin vertices × Fin 3
  target : Fin edges

/-- Whether enough edges point in. Port 0 of an AND vertex is its heavy one. -/
def Enough (isAnd : Bool) (pointsIn : Fin 3 → Prop) : Prop :=
  pointsIn 0 ∨ if isAnd then pointsIn 1 ∧ pointsIn 2 else pointsIn 1 ∨ pointsIn 2

namespace Graph
variable (G : Graph)

/-- A configuration says which edges are reversed. -/
def Allows (reversed : Fin G.edges → Bool) : Prop :=
  ∀ v, Enough (G.isAnd v) fun port => ∃ e, G.ends e (!reversed e) = (v, port)

structure Legal : Prop where
  edges_share_no_port : ∀ e f i j, G.ends e i = G.ends f j → e = f
  no_edge_is_a_loop : ∀ e, (G.ends e false).1 ≠ (G.ends e true).1
  the_start_is_allowed : G.Allows fun _ => false

def Flip (before after : Fin G.edges → Bool) : Prop :=
  G.Allows after ∧ ∃ e, after = fun f => if f = e then !before e else before f

def CanReverseTarget : Prop := ∃ reversed, Steps G.Flip (fun _ => false) reversed ∧ reversed G.target

end Graph

/-! ## Subway Shuffle -/

inductive Colour | purple | yellow | blue | green
  deriving DecidableEq

structure Token where
  colour : Colour
  isSpecial : Bool
  deriving DecidableEq

structure Level where
  Node : Type
  edges : List (Node × Node × Colour)
  start : Node → Option Token
  target : Node

namespace Level
variable (L : Level)

structure Legal : Prop where
  one_node_is_empty : ∃ node, ∀ other, L.start other = none ↔ other = node
  one_token_is_special : ∃ node, ∀ other, (L.start other).any (·.isSpecial) ↔ other = node

open Classical in
/-- A token slides to an empty node, along an edge of its own colour. -/
def Move (before after : L.Node → Option Token) : Prop :=
  ∃ a b token, before a = some token ∧ before b = none ∧
    ((a, b, token.colour) ∈ L.edges ∨ (b, a, token.colour) ∈ L.edges) ∧
    after = fun node => if node = a then none else if node = b then some token else before node

def Solvable : Prop :=
  ∃ position, Steps L.Move L.start position ∧ (position L.target).any (·.isSpecial)

end Level

/-! ## The claim -/

/-- For every graph, the level is legal, is solvable just if the target edge can be reversed, and
has a number of edges that is linear in the graph's size. -/
def IsReduction (reduce : Graph → Level) : Prop :=
  ∀ G : Graph, G.Legal → (reduce G).Legal ∧ ((reduce G).Solvable ↔ G.CanReverseTarget) ∧
    (reduce G).edges.length ≤ 100 * (G.vertices + G.edges + 1)
