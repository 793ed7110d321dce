import Copies

/-! Lotteries that φ does not keep, under a subgroup, with 0 ≤ x ≤ 1 and idle + g1 ≤ 1.
Coordinates: 0 s, 1 idle, 2 g1, 3 g2. -/

open ExactRetarget
noncomputable section

def options : List Choice := [
  { vector := [(0, 1), (1, 1)], inA := true },  -- forgo
  { vector := [(0, 1), (2, 1)], weight := 2, inB := true },  -- hold
  { vector := [(0, 1), (2, 1/2), (3, 1/2)], inB := true },  -- advance
]

def problem : Problem where
  d := 4
  group := .generated [[[1, 2, 3]], [[2, 3]]]
  space := {
    each := .all [.compare ⟨[(0, 1)], 0⟩ .ge, .compare ⟨[(0, 1)], -1⟩ .le]
    «where» := .all [.compare ⟨[(1, 1), (2, 1)], -1⟩ .le] }
  rule := .builtin .optimal options

def witness : List Element := [.word [-1, 2]]

/-- The rule is 1-retargetable. -/
theorem claim (K : Type) [OrderedField K] : (problem.over K).Retargetable 1 :=
  (problem.copies rfl witness 1 (by decide +kernel)).retargetable

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim
