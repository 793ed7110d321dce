import Finite

/-! The paper's Table 3: every swap retargets, but the images collide. -/

open ExactRetarget
noncomputable section

def rows : List (List Rat × Rat × Rat) := [
  ([1, 3, 2], 1, 0),
  ([3, 1, 2], 0, 2),
  ([2, 3, 1], 0, 2),
  ([2, 1, 3], 1, 0),
  ([1, 2, 3], 0, 2),
  ([3, 2, 1], 1, 0),
]

def problem : Problem where
  d := 3
  space := { extent := .points (rows.map (·.1)) }
  rule := .table rows

def witness : List (List Rat × List Element) := [
  ([1, 2, 3], [.cycles [[0, 1]]]),
]

/-- The rule is 1-retargetable. -/
theorem claim (K : Type) [OrderedField K] : (problem.over K).Retargetable 1 :=
  problem.retargetable_of_orbits witness 1 (by decide +kernel)

/-- It is simply retargetable. -/
theorem simple (K : Type) [OrderedField K] : (problem.over K).SimplyRetargetable :=
  problem.simple_of_points (.cycles [[0, 1]]) (by decide +kernel)

/-- It is not 2-retargetable. -/
theorem tight (K : Type) [OrderedField K] : ¬ (problem.over K).Retargetable 2 :=
  problem.not_retargetable_of_count [1, 2, 3] 2 (by decide +kernel)

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim

/-- info: 'simple' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms simple

/-- info: 'tight' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms tight
