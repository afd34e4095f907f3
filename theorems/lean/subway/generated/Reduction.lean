import Network
/-! The gadgets, and the reduction. The last digit of a number is what node 0 holds. -/

${gadgets}
def gadgets : Gadgets := ⟨andGadget, orGadget, finalGadget, ${goal}⟩

def reduce (G : Graph) : Level := gadgets.level G
