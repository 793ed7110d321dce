import Rules
import Finite

/-! A grid of 81 points under a subgroup. Coordinates: 0 n, 1 e, 2 s, 3 w. -/

open ExactRetarget
noncomputable section

def options : List Choice := [
  { vector := [(0, 1)], inA := true },  -- n
  { vector := [(1, 1)], inB := true },  -- e
  { vector := [(2, 1)], inB := true },  -- s
  { vector := [(3, 1)], inB := true },  -- w
]

def problem : Problem where
  d := 4
  group := .generated [[[0, 2], [1, 3]]]
  space := { extent := .grid [0, 1, 2] }
  rule := .builtin .optimal options

def witness : List (List Rat × List Element) := [
  ([1, 0, 0, 0], [.word [1]]),
  ([2, 0, 0, 0], [.word [1]]),
  ([2, 0, 0, 1], [.word [1]]),
  ([2, 0, 1, 0], [.word [1]]),
  ([2, 0, 1, 1], [.word [1]]),
  ([2, 1, 0, 0], [.word [1]]),
  ([2, 1, 0, 1], [.word [1]]),
  ([2, 1, 1, 0], [.word [1]]),
  ([2, 1, 1, 1], [.word [1]]),
]

/-- The rule is 1-retargetable. -/
theorem claim (K : Type) [OrderedField K] : (problem.over K).Retargetable 1 :=
  problem.retargetable_of_orbits witness 1 (by decide +kernel)

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim
