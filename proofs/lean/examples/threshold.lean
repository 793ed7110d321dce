import Family

/-! A traced rule with constants, on 0 ≤ x: A wins if x ≥ y + 2, and B wins if y > 1 otherwise.
Coordinates: 0 x, 1 y. -/

open ExactRetarget
noncomputable section

def form0 : Form := ⟨[(0, 1)], 0⟩
def form1 : Form := ⟨[(1, 1)], 0⟩
def form2 : Form := ⟨[(0, 1), (1, -1)], -2⟩
def form3 : Form := ⟨[(1, 1)], -1⟩
def form4 : Form := ⟨[(0, 1), (1, -1)], 2⟩
def form5 : Form := ⟨[(0, 1)], -1⟩

def node0 : Tree := .node form3 (.leaf .tie) (.leaf .tie) (.leaf .B)
def node1 : Tree := .node form2 node0 (.leaf .A) (.leaf .A)
def node2 : Tree := .node form1 (.leaf .outside) node1 node1
def node3 : Tree := .node form0 (.leaf .outside) node2 node2

def problem : Problem where
  d := 2
  space := { each := .compare ⟨[(0, 1)], 0⟩ .ge }
  rule := .traced node3

def witness : List Element := [.cycles [[0, 1]]]

def proofs : List (List Step) := [
  [.split form0 .ltGe, .done, .split form1 .ltGe, .done, .split form2 .ltGe, .done,
   .split form4 .leGt, .absurd [(form2, 1), (form4, -1)],
   .split form5 .leGt, .absurd [(form1, 1), (form2, 1), (form5, -1)], .done],
]

/-- The rule is 1-retargetable. -/
theorem claim (K : Type) [OrderedField K] : (problem.over K).Retargetable 1 :=
  (problem.family rfl witness proofs 1 (by decide +kernel)).retargetable

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim
