import Rules
import Finite

/-! Counting allows n = 2; disjointness does not. -/

open ExactRetarget
noncomputable section

def options : List Choice := [
  { vector := [(0, 1)], inA := true },  -- few_1
  { vector := [(1, 1)], inA := true },  -- few_2
  { vector := [(2, 1)], inB := true },  -- many_1
  { vector := [(3, 1)], inB := true },  -- many_2
  { vector := [(4, 1)], inB := true },  -- many_3
]

def problem : Problem where
  d := 5
  space := { extent := .orbit [0, 0, 1, 1, 1] }
  rule := .builtin (.quantilizer (3/5)) options

def witness : List (List Rat × List Element) := [
  ([0, 0, 1, 1, 1], [.cycles [[0, 2], [1, 3]]]),
]

/-- The rule is 1-retargetable. -/
theorem degree (K : Type) [OrderedField K] : (problem.over K).Retargetable 1 :=
  problem.retargetable_of_orbits witness 1 (by decide +kernel)

/-- It is not 2-retargetable. -/
theorem claim (K : Type) [OrderedField K] : ¬ (problem.over K).Retargetable 2 :=
  problem.not_retargetable_of_packing [0, 0, 1, 1, 1] 2 (by decide +kernel)

/-- It has a 7/3-fold tendency. -/
theorem tendency (K : Type) [OrderedField K] : (problem.over K).Tendency (7/3) :=
  problem.tendency_of_counts [[0, 0, 1, 1, 1]] (7/3) (by decide +kernel)

/-- It has no 5/2-fold tendency. -/
theorem tight (K : Type) [OrderedField K] : ¬ (problem.over K).Tendency (5/2) :=
  problem.not_tendency [0, 0, 1, 1, 1] (5/2) (by decide +kernel)

/-- info: 'degree' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms degree

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim

/-- info: 'tendency' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms tendency

/-- info: 'tight' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms tight
