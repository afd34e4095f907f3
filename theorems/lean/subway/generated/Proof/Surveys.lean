import Reduction
import Proof.Gadget
/-! The states of each gadget, which the kernel checks. -/
set_option Elab.async false
set_option maxRecDepth 100000
set_option maxHeartbeats 0
noncomputable section

${surveys}
def checked : gadgets.Checked where
  and := andSurvey
  or := orSurvey
  final := finalSurvey
  special := ${special}
  and_works := forall_patterns fun a b c => by cases a <;> cases b <;> cases c <;> decide +kernel
  or_works := forall_patterns fun a b c => by cases a <;> cases b <;> cases c <;> decide +kernel
  final_works := forall_patterns fun a b c => by cases a <;> cases b <;> cases c <;> decide +kernel
  finishes := forall_patterns (by decide +kernel)
  small := by decide +kernel
