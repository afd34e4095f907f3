/-! Loops for the kernel, which runs a bare recursor several times as fast as a compiled loop. -/

noncomputable section

def every (l : List α) (f : α → Bool) : Bool :=
  l.rec true fun x _ rest => Bool.rec false rest (f x)

def someOf (l : List α) (f : α → Bool) : Bool :=
  l.rec false fun x _ rest => Bool.rec rest true (f x)

def tally (l : List α) (f : α → Bool) : Nat :=
  l.rec 0 fun x _ rest => Bool.rec rest rest.succ (f x)

def union (l : List α) (f : α → Nat) : Nat := l.rec 0 fun x _ rest => Nat.lor (f x) rest

/-- Works the number out first, so that the kernel remembers `f` of it. -/
def withValue (n : Nat) (f : Nat → α) : α := n.rec (f 0) fun m _ => f m.succ

@[simp] theorem every_iff : every l f = true ↔ ∀ x ∈ l, f x = true := by
  induction l with
  | nil => simp [every]
  | cons x l ih => cases e : f x <;> simp_all [every]

@[simp] theorem someOf_iff : someOf l f = true ↔ ∃ x ∈ l, f x = true := by
  induction l with
  | nil => simp [someOf]
  | cons x l ih => cases e : f x <;> simp_all [someOf]

@[simp] theorem tally_eq : tally l f = l.countP f := by
  induction l with
  | nil => rfl
  | cons x l ih => cases e : f x <;> simp_all [tally]

@[simp] theorem testBit_union : (union l f).testBit i ↔ ∃ x ∈ l, (f x).testBit i := by
  induction l with
  | nil => simp [union]
  | cons x l ih => show (f x ||| union l f).testBit i ↔ _; simp [ih]

@[simp] theorem withValue_eq : withValue n f = f n := by cases n <;> rfl
