import Rules
import Finite

/-! Θ is x < y, which the swap leaves. Coordinates: 0 x, 1 y. -/

open ExactRetarget
noncomputable section

def options : List Choice := [
  { vector := [(0, 1)], inB := true },  -- x
  { vector := [(1, 1)], inA := true },  -- y
]

def problem : Problem where
  d := 2
  space := { «where» := .all [.compare ⟨[(0, 1), (1, -1)], 0⟩ .lt] }
  rule := .builtin .optimal options

/-- The rule is not simply retargetable. -/
theorem claim (K : Type) [OrderedField K] : ¬ (problem.over K).SimplyRetargetable :=
  problem.not_simple [[0, 1]] (by decide +kernel)

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim
