/-!
# What a certificate claims

The meaning of a problem in certificate format 2 (docs/certificates.md), and the definitions of Turner and Tadepalli,
*Parametrically Retargetable Decision-Makers Tend To Seek Power* (arXiv:2206.13477v2), whose numbers these are.
It holds definitions only, and imports nothing. Start at "The bounds", which ends in `Problem.Satisfies`.

Not yet stated: the features, optimal actions, compared starts and free discount of an MDP, and how a problem with
free sizes is written out at one size. The checker leaves such a problem unconfirmed.
-/

set_option autoImplicit false

namespace ExactRetarget.Spec

open Lean.Grind Classical

noncomputable section

/-! ## Numbers -/

/-- An ordered field, such as the rationals or the reals. In it, `x / 0 = 0`. -/
class OrderedField (K : Type) where
  [field : Field K]
  [le : LE K]
  [lt : LT K]
  [linear : Std.IsLinearOrder K]
  [lawful : Std.LawfulOrderLT K]
  [ordered : OrderedRing K]

attribute [instance_reducible, instance low] OrderedField.field OrderedField.le OrderedField.lt
attribute [instance low] OrderedField.linear OrderedField.lawful OrderedField.ordered

/-- Two functions, of which nothing is assumed until `ExpLaws` is. -/
class Exp (K : Type) where
  exp : K → K
  log : K → K

export Exp (exp log)

variable {K : Type} [OrderedField K] [Exp K] {d f : Nat}

/-- The reals obey these. A claim about a rule with no exp, log or root needs none of them. -/
structure ExpLaws (K : Type) [OrderedField K] [Exp K] : Prop where
  exp_add : ∀ x y : K, exp (x + y) = exp x * exp y
  exp_tangent : ∀ x : K, 1 + x ≤ exp x
  exp_log : ∀ x : K, 0 < x → exp (log x) = x
  log_undefined : ∀ x : K, x ≤ 0 → log x = 0

attribute [local instance] Semiring.natCast Ring.intCast in
/-- A rational number as a member of `K`. -/
def embed (q : Rat) : K := (q.num : K) / (q.den : K)

/-- Where there is no real value, it is 0. -/
def power (x y : K) : K :=
  if whole : ∃ k : Int, y = embed k then x ^ whole.choose else if 0 < x then exp (y * log x) else 0

def greatest : List K → K
  | [] => 0
  | x :: rest => rest.foldl (fun a b => if a < b then b else a) x

def least (xs : List K) : K := -greatest (xs.map (-·))

/-- A set of signs. -/
structure Signs where
  (negative zero positive : Bool)

def Signs.Hold (s : Signs) (x : K) : Prop := (s.negative ∧ x < 0) ∨ (s.zero ∧ x = 0) ∨ (s.positive ∧ 0 < x)

/-! ## Parameters and permutations -/

/-- A number for each of the d outcomes. -/
abbrev Point (K : Type) (d : Nat) := Fin d → K

def total (x : Fin d → Rat) : Rat := (List.ofFn x).sum

def dot (x : Point Rat d) (θ : Point K d) : K := (List.ofFn fun i => embed (x i) * θ i).sum

def Point.embed (p : Point Rat d) : Point K d := fun i => Spec.embed (p i)

/-- A free parameter, such as a temperature, is a coordinate after the outcomes'. There are f, and G moves none. -/
def Point.extend (θ : Point K d) (v : Point K f) : Point K (d + f) := fun i => Fin.addCases θ v i

/-- A parameter is a distribution over points: the mass of each (A.8–A.10). Most spaces hold only single points. -/
abbrev Parameter (K : Type) (d : Nat) := Point K d → Rat

def single (θ : Point K d) : Parameter K d := fun p => if p = θ then 1 else 0

structure Perm (d : Nat) where
  (to back : Fin d → Fin d)
  inverse : ∀ i, back (to i) = i ∧ to (back i) = i

/-- (φ·p)[φ(i)] = p[i], and φ·θ has at φ·p the mass that θ has at p. -/
def Perm.act (φ : Perm d) (θ : Parameter K d) : Parameter K d := fun p => θ fun i => p (φ.to i)

def Perm.inv (φ : Perm d) : Perm d := ⟨φ.back, φ.to, fun i => (φ.inverse i).symm⟩

/-- `none` is all of S_d. Otherwise the members are the products of the generators and their inverses. -/
def InGroup (generators : Option (List (Perm d))) (φ : Perm d) : Prop :=
  ∀ gs ∈ generators, ∃ word : List (Perm d),
    (∀ g ∈ word, g ∈ gs ∨ g.inv ∈ gs) ∧ ∀ i, φ.to i = word.foldl (fun j g => g.to j) i

/-! ## Spaces -/

inductive Condition (d : Nat)
  | sign (signs : Signs) (coefficients : Point Rat d) (constant : Rat)
  | always | never
  | and (p q : Condition d) | or (p q : Condition d)

def Condition.Holds (θ : Point K d) : Condition d → Prop
  | .sign s x c => s.Hold (dot x θ + embed c)
  | .always => True
  | .never => False
  | .and p q => p.Holds θ ∧ q.Holds θ
  | .or p q => p.Holds θ ∨ q.Holds θ

inductive Candidates (d : Nat)
  | reals
  | grid (values : List Rat)
  | orbit (seed : Point Rat d)
  | points (listed : List (Point Rat d))
  | distribution (atoms : List (Rat × Point Rat d))

structure Space (d f : Nat) where
  candidates : Candidates d
  each : Condition 1
  «where» : Condition (d + f)
  distinct : Bool

def Space.Passes (S : Space d f) (v : Point K f) (θ : Point K d) : Prop :=
  (∀ i, S.each.Holds fun _ => θ i) ∧ S.where.Holds (θ.extend v) ∧ (S.distinct → ∀ i j, θ i = θ j → i = j)

/-- Θ, where the free parameters have the values v: the candidates whose atoms all pass the filters. -/
def Space.Holds (S : Space d f) (G : Perm d → Prop) (v : Point K f) (θ : Parameter K d) : Prop :=
  (∀ p, θ p ≠ 0 → S.Passes v p) ∧
  match S.candidates with
  | .reals => ∃ p, θ = single p
  | .grid values => ∃ p : Point Rat d, (∀ i, p i ∈ values) ∧ θ = single p.embed
  | .orbit seed => ∃ φ, G φ ∧ θ = φ.act (single seed.embed)
  | .points listed => ∃ p ∈ listed, θ = single p.embed
  | .distribution atoms => ∃ φ, G φ ∧ θ = φ.act fun p => (atoms.map fun (mass, x) => mass * single x.embed p).sum

/-! ## Options and scores -/

/-- A run of plain options stands for one of these on each of its outcomes. C is all the options. -/
structure Choice (d : Nat) where
  vector : Point Rat d
  (inA inB : Bool)
  (weight mark : Rat)

inductive SetName | X | A | B | C

inductive Score (d : Nat)
  | number (q : Rat)
  /-- A coordinate: an outcome's, or a free parameter. -/
  | outcome (i : Fin d)
  /-- Of the option that the k-th reduction around it is visiting, from the inside out. -/
  | utility (k : Nat) | mark (k : Nat)
  | add (x y : Score d) | sub (x y : Score d) | mul (x y : Score d) | div (x y : Score d) | pow (x y : Score d)
  | exp (x : Score d) | log (x : Score d) | max (x y : Score d) | min (x y : Score d)
  | compare (signs : Signs) (x y : Score d)
  | ite (test yes no : Score d)
  | sum (set : SetName) (body : Score d)
  | greatest (set : SetName) (body : Score d)
  | least (set : SetName) (body : Score d)

def members (X C : List (Choice d)) : SetName → List (Choice d)
  | .X => X
  | .A => C.filter (·.inA)
  | .B => C.filter (·.inB)
  | .C => C

/-- f(X|θ). An option's utility is its vector times θ. -/
def Score.value (X C : List (Choice d)) (θ : Point K d) (v : Point K f) (visiting : List (Choice d)) : Score (d + f) → K
  | .number q => embed q
  | .outcome i => θ.extend v i
  | .utility k => (visiting[k]?.map fun o => dot o.vector θ).getD 0
  | .mark k => (visiting[k]?.map fun o => embed o.mark).getD 0
  | .add x y => x.value X C θ v visiting + y.value X C θ v visiting
  | .sub x y => x.value X C θ v visiting - y.value X C θ v visiting
  | .mul x y => x.value X C θ v visiting * y.value X C θ v visiting
  | .div x y => x.value X C θ v visiting / y.value X C θ v visiting
  | .pow x y => power (x.value X C θ v visiting) (y.value X C θ v visiting)
  | .exp x => Exp.exp (x.value X C θ v visiting)
  | .log x => Exp.log (x.value X C θ v visiting)
  | .max x y => Spec.greatest [x.value X C θ v visiting, y.value X C θ v visiting]
  | .min x y => Spec.least [x.value X C θ v visiting, y.value X C θ v visiting]
  | .compare s x y => if s.Hold (x.value X C θ v visiting - y.value X C θ v visiting) then 1 else 0
  | .ite test yes no =>
    if test.value X C θ v visiting = 0 then no.value X C θ v visiting else yes.value X C θ v visiting
  | .sum s body => ((members X C s).map fun o => embed o.weight * body.value X C θ v (o :: visiting)).sum
  | .greatest s body => Spec.greatest ((members X C s).map fun o => body.value X C θ v (o :: visiting))
  | .least s body => Spec.least ((members X C s).map fun o => body.value X C θ v (o :: visiting))

/-! ## The bandit (C.1) -/

structure Bandit (f : Nat) where
  /-- A number, or a free parameter. -/
  epsilon : Rat ⊕ Fin f
  trials : Nat
  /-- Whether exploring leaves out the arm that was drawn. -/
  others : Bool

def mean {α : Type} (xs : List α) (g : α → K) : K := (xs.map g).sum / embed xs.length

/-- The arms with the best estimate, which is an arm's mark until it is pulled and its utility afterwards. -/
def greedy (C : List (Choice d)) (θ : Point K d) (pulled : List (Fin C.length)) : List (Fin C.length) :=
  let estimate (i : Fin C.length) : K := if i ∈ pulled then dot C[i].vector θ else embed C[i].mark
  (List.finRange C.length).filter fun i => ∀ j, estimate j ≤ estimate i

/-- The chance of ending with an arm in X, with so many trials left. -/
def Bandit.chance (b : Bandit f) (X : Choice d → Bool) (C : List (Choice d)) (θ : Point K d) (v : Point K f) :
    Nat → List (Fin C.length) → K
  | 0, pulled => mean (greedy C θ pulled) fun i => if X C[i] then 1 else 0
  | left + 1, pulled => mean (greedy C θ pulled) fun drawn =>
    let pull (i : Fin C.length) := b.chance X C θ v left (i :: pulled)
    let explored := (List.finRange C.length).filter fun i => !b.others || i != drawn || C.length == 1
    let ε : K := b.epsilon.elim embed v
    (1 - ε) * pull drawn + ε * mean explored pull

/-! ## MDPs (Appendix D) -/

inductive Criterion | discounted (γ : Rat) | average | finalState (horizon : Nat)

/-- The options of policies that start with one of these actions, or that lie wholly in these states. -/
inductive Selection (d : Nat) | firstAction (actions : List Nat) | destination (states : List (Fin d))

structure Mdp (d : Nat) where
  /-- For each state, each action's distribution of successors. Where there is none, the episode ends. -/
  actions : Fin d → List (Point Rat d)
  start : Fin d
  criterion : Criterion
  A : Selection d
  /-- `none` is every option that is not in A. -/
  B : Option (Selection d)

/-- The number of the action to take at each time, in each state. -/
abbrev Policy (d : Nat) := Nat → Fin d → Nat

/-- The distribution of the state at a step. -/
def Mdp.state (M : Mdp d) (π : Policy d) : Nat → Point Rat d
  | 0 => fun s => if s = M.start then 1 else 0
  | t + 1 => fun next => total fun s => M.state π t s * (M.actions s).getD (π t s) (fun _ => 0) next

def Tends (a : Nat → Rat) (limit : Rat) : Prop := ∀ ε > 0, ∃ N, ∀ n ≥ N, limit - ε < a n ∧ a n < limit + ε

/-- The policy gives the option v: its visit vector, its recurrent state distribution (D.9), or its final state. -/
def Mdp.Gives (M : Mdp d) (π : Policy d) (v : Point Rat d) : Prop :=
  (∀ t s, M.actions s = [] ∨ π t s < (M.actions s).length) ∧
  match M.criterion with
  | .discounted γ => (∀ t, π t = π 0) ∧ ∀ s, Tends (fun n => ((List.range n).map fun t => γ ^ t * M.state π t s).sum) (v s)
  | .average => (∀ t, π t = π 0) ∧ ∀ s, Tends (fun n => ((List.range n).map fun t => M.state π t s).sum / n) (v s)
  | .finalState horizon => v = M.state π horizon

def Mdp.Selects (M : Mdp d) (v : Point Rat d) : Selection d → Prop
  | .firstAction actions => ∃ π, M.Gives π v ∧ π 0 M.start ∈ actions
  | .destination states => (∃ s, v s ≠ 0) ∧ ∀ s, v s ≠ 0 → s ∈ states

/-- These are the MDP's options, each once, on their sides. -/
def Mdp.Options (M : Mdp d) (C : List (Choice d)) : Prop :=
  (C.map (·.vector)).Nodup ∧ (∀ v, v ∈ C.map (·.vector) ↔ ∃ π, M.Gives π v) ∧
  ∀ o ∈ C, (o.inA ↔ M.Selects o.vector M.A) ∧
    (o.inB ↔ match M.B with | some B => M.Selects o.vector B | none => ¬o.inA)

/-! ## Rules and problems -/

inductive Winner | A | B | tie

def winner (a b : K) : Winner := if b < a then .A else if a < b then .B else .tie

/-- What a function does on R^d. A term is a score with no reduction. -/
inductive Tree (d : Nat)
  | leaf (winner : Winner)
  | question (signs : Signs) (term : Score d) (yes no : Tree d)

def Tree.follow (θ : Point K d) (v : Point K f) : Tree (d + f) → Winner
  | .leaf w => w
  | .question s term yes no => if s.Hold (term.value [] [] θ v []) then yes.follow θ v else no.follow θ v

inductive Rule (d f : Nat)
  | score (A B : Score (d + f))
  | bandit (b : Bandit f)
  | table (rows : List (Point Rat d × Rat × Rat))
  /-- That the user's function agrees with a tree, or with listed winners, is an assumption. -/
  | tree (seen : Tree (d + f))
  | listed (seen : List (List (Rat × Point Rat d) × Point Rat f × Winner))

/-- These are θ's atoms, each once. -/
def Atoms (θ : Parameter K d) (atoms : List (Point K d)) : Prop := atoms.Nodup ∧ ∀ p, p ∈ atoms ↔ θ p ≠ 0

/-- The side whose f is greater in expectation. -/
def Favours (a b : Point K d → K) (θ : Parameter K d) (w : Winner) : Prop :=
  ∃ atoms, Atoms θ atoms ∧ w = winner (atoms.map fun p => embed (θ p) * a p).sum (atoms.map fun p => embed (θ p) * b p).sum

def Rule.Wins (C : List (Choice d)) (v : Point K f) (θ : Parameter K d) (w : Winner) : Rule d f → Prop
  | .score a b => Favours (a.value (C.filter (·.inA)) C · v []) (b.value (C.filter (·.inB)) C · v []) θ w
  | .bandit b => Favours (b.chance (·.inA) C · v b.trials []) (b.chance (·.inB) C · v b.trials []) θ w
  | .table rows => ∃ p a b, (p, a, b) ∈ rows ∧ θ = single p.embed ∧ w = winner (embed a : K) (embed b)
  | .tree seen => ∃ p, θ = single p ∧ w = seen.follow p v
  | .listed seen => ∃ atoms values, (atoms, values, w) ∈ seen ∧ v = values.embed ∧
    θ = fun p => (atoms.map fun (mass, x) => mass * single x.embed p).sum

/-- A fixed parameter's value is already in the rule and the space. -/
structure Problem (d f : Nat) where
  ranges : Fin f → Condition 1
  options : List (Choice d)
  rule : Rule d f
  space : Space d f
  generators : Option (List (Perm d))
  mdp : Option (Mdp d)

/-- C is the problem's options. Where an MDP's are not listed, each has weight 1 and mark 0. -/
def Problem.Options (P : Problem d f) (C : List (Choice d)) : Prop :=
  (∀ M ∈ P.mdp, M.Options C) ∧
  if P.mdp.isSome ∧ P.options = [] then ∀ o ∈ C, o.weight = 1 ∧ o.mark = 0 else C = P.options

/-! ## The paper's definitions -/

/-- All that they speak of: the group, the set Θ, and who wins. -/
structure Setting (K : Type) (d : Nat) where
  G : Perm d → Prop
  Θ : Parameter K d → Prop
  Wins : Winner → Parameter K d → Prop

namespace Setting

variable (S : Setting K d)

/-- Definition 3.1: the orbit of θ inside Θ. -/
def Orbit (θ η : Parameter K d) : Prop := S.Θ η ∧ ∃ φ, S.G φ ∧ η = φ.act θ

/-- On the orbit of θ, this side wins at exactly k points. -/
def Count (θ : Parameter K d) (side : Winner) (k : Nat) : Prop :=
  ∃ points : List (Parameter K d), points.Nodup ∧ points.length = k ∧ ∀ η, η ∈ points ↔ S.Orbit θ η ∧ S.Wins side η

/-- Definition 3.2: on every orbit, B wins at least n times as often as A. -/
def Tendency (n : Rat) : Prop := ∀ θ, S.Θ θ → ∃ a b : Nat, S.Count θ .A a ∧ S.Count θ .B b ∧ n * a ≤ b

/-- Definition 3.3: Θ is closed under the group, and this permutation makes B win wherever A did. -/
def SimpleBy (φ : Perm d) : Prop :=
  (∀ ψ θ, S.G ψ → S.Θ θ → S.Θ (ψ.act θ)) ∧ S.G φ ∧ ∀ θ, S.Θ θ → S.Wins .A θ → S.Wins .B (φ.act θ)

/-- Definition 3.5: each orbit has n permutations that retarget it. -/
def Retargetable (n : Nat) : Prop :=
  ∀ θ, S.Θ θ → ∃ φ : Fin n → Perm d, (∀ i, S.G (φ i)) ∧ ∀ η, S.Orbit θ η → S.Wins .A η → ∀ i,
    S.Wins .B ((φ i).act η) ∧ -- 1. Retargetable via n permutations.
    S.Θ ((φ i).act η) ∧ -- 2. Parameter permutation is allowed by Θ.
    ∀ j η', j ≠ i → S.Orbit θ η' → S.Wins .A η' → (φ i).act η ≠ (φ j).act η' -- 3. Permuted parameters are distinct.

/-- What a lower bound of `inf` says, of the degree or of the tendency. -/
def NeverA : Prop := ∀ θ, S.Θ θ → ¬S.Wins .A θ

end Setting

/-! ## The bounds -/

/-- A set of settings: one for each value of the free parameters. -/
abbrev Settings (K : Type) (d : Nat) := Setting K d → Prop

/-- A certificate's claim is that some C satisfies `P.Options`, and that its bounds hold here for each such C and
for every `unseen`, which gives the winner wherever a function was not run. -/
def Problem.settings (P : Problem d f) (K : Type) [OrderedField K] [Exp K] (C : List (Choice d))
    (unseen : Point K f → Parameter K d → Winner) : Settings K d := fun S =>
  ∃ v : Point K f, (∀ k, (P.ranges k).Holds fun _ => v k) ∧ S = {
    G := InGroup P.generators
    Θ := P.space.Holds (InGroup P.generators) v
    Wins := fun w θ => P.rule.Wins C v θ w ∨ ((∀ w', ¬P.rule.Wins C v θ w') ∧ w = unseen v θ) }

-- A lower bound holds at every value, so the degree and the tendency are the least over the ranges.
namespace Settings

variable (all : Settings K d)

def Retargetable (n : Nat) : Prop := ∀ S, all S → S.Retargetable n

def Tendency (n : Rat) : Prop := ∀ S, all S → S.Tendency n

def NeverA : Prop := ∀ S, all S → S.NeverA

/-- One permutation serves every value. -/
def Simple : Prop := ∃ φ, ∀ S, all S → S.SimpleBy φ

def DegreeAtMost (n : Nat) : Prop := ¬all.Retargetable (n + 1)

def TendencyAtMost (n : Rat) : Prop := ∀ m, n < m → ¬all.Tendency m

end Settings

/-- One thing that a certificate states. -/
inductive Bound
  | degreeAtLeast (n : Nat) | tendencyAtLeast (n : Rat) | neverA
  | degreeAtMost (n : Nat) | tendencyAtMost (n : Rat)
  | simple | notSimple

def Bound.Holds (all : Settings K d) : Bound → Prop
  | .degreeAtLeast n => all.Retargetable n
  | .tendencyAtLeast n => all.Tendency n
  | .neverA => all.NeverA
  | .degreeAtMost n => all.DegreeAtMost n
  | .tendencyAtMost n => all.TendencyAtMost n
  | .simple => all.Simple
  | .notSimple => ¬all.Simple

/-- Whether it has an exp, a log, or a power whose exponent is not a written integer. -/
def Score.usesExp : Score d → Bool
  | .number _ | .outcome _ | .utility _ | .mark _ => false
  | .exp _ | .log _ => true
  | .pow x (.number q) => x.usesExp || q.den != 1
  | .pow _ _ => true
  | .add x y | .sub x y | .mul x y | .div x y | .max x y | .min x y | .compare _ x y => x.usesExp || y.usesExp
  | .ite x y z => x.usesExp || y.usesExp || z.usesExp
  | .sum _ x | .greatest _ x | .least _ x => x.usesExp

def Tree.usesExp : Tree d → Bool
  | .leaf _ => false
  | .question _ term yes no => term.usesExp || yes.usesExp || no.usesExp

def Rule.usesExp : Rule d f → Bool
  | .score a b => a.usesExp || b.usesExp
  | .tree seen => seen.usesExp
  | _ => false

/-- The bound holds over every ordered field, whatever a function does where it was not run. -/
def Problem.Satisfies (P : Problem d f) (bound : Bound) : Prop :=
  (∃ C, P.Options C) ∧
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) →
    ∀ C unseen, P.Options C → bound.Holds (P.settings K C unseen)

/-! ## Almost every θ -/

/-- The points with x·θ = c. It is never the whole space. -/
structure Hyperplane (K : Type) [OrderedField K] (d : Nat) where
  x : Point Rat d
  c : K
  proper : ∃ i, x i ≠ 0

/-- Θ without the points of which some permutation lies on one of these. -/
def Setting.without (S : Setting K d) (planes : List (Hyperplane K d)) : Setting K d :=
  { S with Θ := fun θ => S.Θ θ ∧ ∀ (φ : Perm d) p, φ.act θ p ≠ 0 → ∀ h ∈ planes, dot h.x p ≠ h.c }

/-- For the kind `generic`, whose candidates are `reals`: a claim such as `(·.Tendency n)` holds once finitely many
hyperplanes are left out at each value of the free parameters. An upper bound says that this is false. -/
def Settings.Generically (all : Settings K d) (claim : Settings K d → Prop) : Prop :=
  ∃ planes : Setting K d → List (Hyperplane K d), claim fun T => ∃ S, all S ∧ T = S.without (planes S)

/-! ## Free sizes -/

/-- In s parameters. -/
inductive Polynomial (s : Nat)
  | number (k : Int)
  | parameter (i : Fin s)
  | add (p q : Polynomial s) | sub (p q : Polynomial s) | mul (p q : Polynomial s)

def Polynomial.value {s : Nat} (v : Fin s → Int) : Polynomial s → Int
  | .number k => k
  | .parameter i => v i
  | .add p q => p.value v + q.value v
  | .sub p q => p.value v - q.value v
  | .mul p q => p.value v * q.value v

/-- A problem with s whole parameters and f other free ones. `written v` is the problem with the values v in their
place, and with each block written out at its size. -/
structure Sized (s f : Nat) where
  ranges : Fin s → Condition 1
  blocks : List (Polynomial s)
  written : (v : Fin s → Int) → Problem (blocks.map fun size => (size.value v).toNat).sum f

/-- A claim holds if it holds at each size, where it may read v for its n. An upper bound says that this is false. -/
def Sized.AtEverySize {s : Nat} (P : Sized s f) (K : Type) [OrderedField K] [Exp K]
    (claim : (Fin s → Int) → (d : Nat) → Settings K d → Prop) : Prop :=
  ∀ v, (∀ k, (P.ranges k).Holds fun _ => (embed (v k) : K)) →
    claim v _ ((P.written v).settings K (P.written v).options fun _ _ => .tie)

end

end ExactRetarget.Spec
