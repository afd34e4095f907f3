import Proof.Legality
import Proof.Fillings
import Proof.Claims

theorem ${theorem} : IsReduction reduce := fun F =>
  have ⟨_, isLegal⟩ := legal F
  ⟨legal_of isLegal, (solvable_iff isLegal).trans ⟨fun ⟨_, h⟩ => satisfiable h, solvable⟩,
    tiles.small F⟩

#print axioms ${theorem}
