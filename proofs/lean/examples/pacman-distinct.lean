import Family

/-! Pac-Man with distinct values, under the traced rule `first_best`: ties go to the option listed
first. Coordinates: 0 ghost, 1 apple, 2 cherry. -/

open ExactRetarget
noncomputable section

def form0 : Form := ⟨[(0, 1), (1, -1)], 0⟩
def form1 : Form := ⟨[(0, 1), (2, -1)], 0⟩

def node0 : Tree := .node form1 (.leaf .B) (.leaf .A) (.leaf .A)
def node1 : Tree := .node form0 (.leaf .B) node0 node0

def problem : Problem where
  d := 3
  space := { distinct := true }
  rule := .traced node1

def witness : List Element := [.cycles [[0, 1]], .cycles [[0, 2]]]

def proofs : List (List Step) := [
  [.split form0 .three, .done, .done],
  [.split form1 .three, .done, .done],
  [.split form1 .three, .done, .done],
]

/-- The rule is 2-retargetable. -/
theorem claim (K : Type) [OrderedField K] : (problem.over K).Retargetable 2 :=
  (problem.family rfl witness proofs 2 (by decide +kernel)).retargetable

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim
