import Proof.Hardness
import Proof.Surveys

theorem ${theorem} : IsReduction reduce := checked.isReduction

#print axioms ${theorem}
