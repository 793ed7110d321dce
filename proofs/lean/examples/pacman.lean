import Copies

/-! Pac-Man under `optimal`. Coordinates: 0 ghost, 1 apple, 2 cherry. -/

open ExactRetarget
noncomputable section

def options : List Choice := [
  { vector := [(0, 1)], inA := true },  -- ghost
  { vector := [(1, 1)], inB := true },  -- apple
  { vector := [(2, 1)], inB := true },  -- cherry
]

def problem : Problem where
  d := 3
  rule := .builtin .optimal options

def witness : List Element := [.cycles [[0, 1]], .cycles [[0, 2]]]

/-- The rule is 2-retargetable. -/
theorem claim (K : Type) [OrderedField K] : (problem.over K).Retargetable 2 :=
  (problem.copies rfl witness 2 (by decide +kernel)).retargetable

/-- So B wins at least twice as often as A on every orbit. -/
theorem tendency (K : Type) [OrderedField K] : (problem.over K).Tendency 2 :=
  (claim K).tendency.of_le (by decide +kernel)

/-- It is also simply retargetable. -/
theorem simple (K : Type) [OrderedField K] : (problem.over K).SimplyRetargetable :=
  (problem.copies rfl witness 2 (by decide +kernel)).simply (problem.closed (by decide +kernel))

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim

/-- info: 'tendency' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms tendency

/-- info: 'simple' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms simple
