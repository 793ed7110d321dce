/-!
# What a certificate claims

The meaning of a problem in certificate format 2 (docs/certificates.md), and the definitions of Turner and Tadepalli,
*Parametrically Retargetable Decision-Makers Tend To Seek Power* (arXiv:2206.13477v2), whose numbers these are.
It holds definitions only, and imports nothing. It ends in `Problem.Satisfies`. Only problems that have an MDP, blocks or
a generic space need the sections that are marked "Only for".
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

/-- The checker asks that A and B have options, so no bound rests on the empty case. -/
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

/-! ## Only for MDPs (Appendix D) -/

/-- A discount is a number, or a free parameter. -/
inductive Criterion (f : Nat) | discounted (γ : Rat ⊕ Fin f) | average | finalState (horizon : Nat)

/-- The policies that begin with one of these actions, that lie wholly in these states, or that begin in one of them. -/
inductive Selection (n : Nat) | firstAction (actions : List Nat) | destination (states : List (Fin n)) | start (states : List (Fin n))

structure Mdp (d f : Nat) where
  n : Nat
  /-- A state's reward is this times θ. -/
  features : Fin n → Point Rat d
  /-- For each state, each action's distribution of successors. Where there is none, the episode ends. -/
  actions : Fin n → List (Point Rat n)
  starts : List (Fin n)
  criterion : Criterion f
  A : Selection n
  /-- `none` is every option that is not in A. -/
  B : Option (Selection n)
  /-- Θ holds only the θ at which each of these actions is optimal in its state. -/
  optimal : List (Fin n × Nat)

/-- The number of the action to take at each time, in each state. -/
abbrev Policy (n : Nat) := Nat → Fin n → Nat

def unit (i : Fin d) : Point Rat d := fun j => if j = i then 1 else 0

def Mdp.move (M : Mdp d f) (s : Fin M.n) (action : Nat) : Point Rat M.n := (M.actions s).getD action fun _ => 0

/-- The distribution of the state at a step. -/
def Mdp.state (M : Mdp d f) (start : Fin M.n) (π : Policy M.n) : Nat → Point Rat M.n
  | 0 => unit start
  | t + 1 => fun next => total fun s => M.state start π t s * M.move s (π t s) next

def Tends (a : Nat → Rat) (limit : Rat) : Prop := ∀ ε > 0, ∃ N, ∀ n ≥ N, limit - ε < a n ∧ a n < limit + ε

/-- x is the policy's visit vector Σ γᵗ·e·Pᵗ, which is the one solution of x = e + γ·x·P; or its recurrent state
distribution (D.9); or its final state. -/
def Mdp.Visits (M : Mdp d f) (v : Point K f) (start : Fin M.n) (π : Policy M.n) (x : Point K M.n) : Prop :=
  (∀ t s, M.actions s = [] ∨ π t s < (M.actions s).length) ∧
  match M.criterion with
  | .discounted γ => (∀ t, π t = π 0) ∧
    ∀ next, x next = embed (unit start next) + γ.elim embed v * dot (fun s => M.move s (π 0 s) next) x
  | .average => (∀ t, π t = π 0) ∧ ∃ y : Point Rat M.n, x = y.embed ∧
    ∀ s, Tends (fun n => ((List.range n).map fun t => M.state start π t s).sum / n) (y s)
  | .finalState horizon => x = (M.state start π horizon).embed

/-- The option that visits give. Where starts are compared under a discount, which is then above 0, it is scaled as POWER is. -/
def Mdp.option (M : Mdp d f) (v : Point K f) (start : Fin M.n) (x : Point K M.n) : Point K d := fun i =>
  dot (M.features · i) <| match M.A, M.criterion with
  | .start _, .discounted γ => fun s => (1 - γ.elim embed v) / γ.elim embed v * (x s - embed (unit start s))
  | _, _ => x

def Selection.Picks {n : Nat} (start : Fin n) (π : Policy n) (x : Point K n) : Selection n → Prop
  | .firstAction actions => π 0 start ∈ actions
  | .destination states => (∃ s, x s ≠ 0) ∧ ∀ s, x s ≠ 0 → s ∈ states
  | .start states => start ∈ states

/-- Some policy gives this option, and the selection picks it if there is one. -/
def Mdp.Gives (M : Mdp d f) (v : Point K f) (selection : Option (Selection M.n)) (option : Point K d) : Prop :=
  ∃ start ∈ M.starts, ∃ π x, M.Visits v start π x ∧ option = M.option v start x ∧ ∀ s ∈ selection, s.Picks start π x

/-- An MDP's option. Under a free discount its coefficients need not be rational. -/
structure Offer (K : Type) (d : Nat) where
  vector : Point K d
  (inA inB : Bool)

/-- These are the MDP's options, each once, on their sides. -/
def Mdp.Options (M : Mdp d f) (v : Point K f) (C : List (Offer K d)) : Prop :=
  (C.map (·.vector)).Nodup ∧ (∀ x, x ∈ C.map (·.vector) ↔ M.Gives v none x) ∧
  ∀ o ∈ C, (o.inA ↔ M.Gives v M.A o.vector) ∧ (o.inB ↔ if M.B.isSome then M.Gives v M.B o.vector else ¬o.inA)

def inner (x θ : Point K d) : K := (List.ofFn fun i => x i * θ i).sum

/-- From each listed state, a policy that takes the listed action is as good as any. -/
def Mdp.Trained (M : Mdp d f) (v : Point K f) (θ : Point K d) : Prop :=
  let worth (x : Point K M.n) := inner (fun i => dot (M.features · i) x) θ
  ∀ entry ∈ M.optimal, ∃ π x, M.Visits v entry.1 π x ∧ π 0 entry.1 = entry.2 ∧ ∀ ρ y, M.Visits v entry.1 ρ y → worth y ≤ worth x

/-- The same score, with something else in the place of each coordinate. -/
def Score.subst {w : Nat} (g : Fin d → Score w) : Score d → Score w
  | .outcome i => g i
  | .number q => .number q | .utility k => .utility k | .mark k => .mark k
  | .add x y => .add (x.subst g) (y.subst g) | .sub x y => .sub (x.subst g) (y.subst g)
  | .mul x y => .mul (x.subst g) (y.subst g) | .div x y => .div (x.subst g) (y.subst g)
  | .max x y => .max (x.subst g) (y.subst g) | .min x y => .min (x.subst g) (y.subst g)
  | .pow x y => .pow (x.subst g) (y.subst g) | .compare s x y => .compare s (x.subst g) (y.subst g)
  | .exp x => .exp (x.subst g) | .log x => .log (x.subst g) | .ite x y z => .ite (x.subst g) (y.subst g) (z.subst g)
  | .sum s x => .sum s (x.subst g) | .greatest s x => .greatest s (x.subst g) | .least s x => .least s (x.subst g)

/-- f(X|θ) among an MDP's options: each is a plain option, of weight 1 and mark 0, on an outcome that pays its utility. -/
def Score.among (s : Score (d + f)) (side : SetName) (C : List (Offer K d)) (v : Point K f) (θ : Point K d) : K :=
  let plain := (List.finRange C.length).map fun k => Choice.mk (unit k) C[k].inA C[k].inB 1 0
  (s.subst (.outcome <| ·.natAdd C.length)).value (members [] plain side) plain (fun k => inner C[k].vector θ) (θ.extend v) []

/-! ## Only for blocks, whose sizes are too large to write out or are free -/

/-- A sum of terms, each a coefficient times the free parameters with these numbers. -/
abbrev Polynomial := List (Int × List Nat)

def Polynomial.value (w : Nat → Int) (p : Polynomial) : Int := (p.map fun term => (term.2.map w).foldr (· * ·) term.1).sum

/-- Each written outcome stands for `size` outcomes, and each of those has its own copy of the `units`. -/
structure Blocks (d : Nat) where
  size : Fin d → Polynomial
  units : Fin d → List (Choice 1)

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
  mdp : Option (Mdp d f)
  blocks : Option (Blocks d) := none
  generic : Bool := false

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

/-- With the options C. `unseen` gives the winner wherever a function was not run. -/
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
  /-- Only for blocks: whether the degree, or else the tendency, is at least this quotient at every size.
  Each parameter in it must be in some block's size. -/
  | growing (degree holds : Bool) (above below : Polynomial)

def Bound.Holds (all : Settings K d) : Bound → Prop
  | .degreeAtLeast n => all.Retargetable n
  | .tendencyAtLeast n => all.Tendency n
  | .neverA => all.NeverA
  | .degreeAtMost n => all.DegreeAtMost n
  | .tendencyAtMost n => all.TendencyAtMost n
  | .simple => all.Simple
  | .notSimple => ¬all.Simple
  | .growing .. => False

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

/-! ## Only for MDPs: the settings -/

/-- Where no option is listed, the rule is a score, and chooses among the MDP's options at these values. -/
def Problem.mdpSettings (P : Problem d f) (M : Mdp d f) (unseen : Point K f → Parameter K d → Winner) : Settings K d := fun S =>
  ∃ v C, (∀ k, (P.ranges k).Holds fun _ => v k) ∧ M.Options v C ∧ S = {
    G := InGroup P.generators
    Θ := fun θ => P.space.Holds (InGroup P.generators) v θ ∧ ∀ p, θ p ≠ 0 → M.Trained v p
    Wins := fun w θ =>
      let wins := match P.options, P.rule with
        | [], .score a b => Favours (a.among .A C v) (b.among .B C v) θ
        | _, _ => (P.rule.Wins P.options v θ ·)
      wins w ∨ ((∀ w', ¬wins w') ∧ w = unseen v θ) }

/-- The MDP has a list of options at each value, so none is passed over. If the problem lists any, it is that list. -/
def Problem.Derived (P : Problem d f) (M : Mdp d f) (K : Type) [OrderedField K] : Prop :=
  ∀ v : Point K f, (∀ k, (P.ranges k).Holds fun _ => v k) →
    ∃ C, M.Options v C ∧ (P.options ≠ [] → C = P.options.map fun o => ⟨o.vector.embed, o.inA, o.inB⟩)

/-! ## Only for a generic space: almost every θ -/

/-- The points with x·θ = c. It is never the whole space. -/
structure Hyperplane (K : Type) [OrderedField K] (d : Nat) where
  x : Point Rat d
  c : K
  proper : ∃ i, x i ≠ 0

/-- Θ without the points of which some permutation lies on one of these. -/
def Setting.without (S : Setting K d) (planes : List (Hyperplane K d)) : Setting K d :=
  { S with Θ := fun θ => S.Θ θ ∧ ∀ (φ : Perm d) p, φ.act θ p ≠ 0 → ∀ h ∈ planes, dot h.x p ≠ h.c }

/-- The claim holds once finitely many hyperplanes are left out, at each value of the free parameters. -/
def Settings.Generically (all : Settings K d) (claim : Settings K d → Prop) : Prop :=
  ∃ planes : Setting K d → List (Hyperplane K d), claim fun T => ∃ S, all S ∧ T = S.without (planes S)

def Bound.HoldsGenerically (all : Settings K d) : Bound → Prop
  | .degreeAtMost n => ¬all.Generically (·.Retargetable (n + 1))
  | .tendencyAtMost n => ∀ m, n < m → ¬all.Generically (·.Tendency m)
  | .notSimple => ¬all.Generically (·.Simple)
  | lower => all.Generically lower.Holds

/-! ## Only for blocks: each size -/

/-- For each outcome, the written one that stands for it, where the sizes' parameters have the values w. -/
def Blocks.origin (B : Blocks d) (w : Nat → Int) : List (Fin d) :=
  (List.finRange d).flatMap fun i => List.replicate ((B.size i).value w).toNat i

def Condition.comap {w : Nat} (g : Fin w → Fin d) : Condition d → Condition w
  | .sign s x c => .sign s (x ∘ g) c
  | .always => .always | .never => .never
  | .and p q => .and (p.comap g) (q.comap g) | .or p q => .or (p.comap g) (q.comap g)

/-- The problem with each block written out. A score, a form or an option mentions only blocks of size 1. -/
def Problem.writtenOut (P : Problem d f) (B : Blocks d) (w : Nat → Int) : Problem (B.origin w).length f :=
  let origin := (B.origin w).get
  let coordinate (k : Fin (_ + f)) : Fin (d + f) := k.addCases (origin · |>.castAdd f) (·.natAdd d)
  let named (i : Fin (d + f)) := ((List.finRange _).find? (coordinate · = i)).elim (.number 0) Score.outcome
  { ranges := fun k =>
      if ∃ i, ∃ term ∈ B.size i, k.val ∈ term.2 then .and (P.ranges k) (.sign ⟨false, true, false⟩ (fun _ => 1) (-w k))
      else P.ranges k
    options := P.options.map (fun o => ⟨o.vector ∘ origin, o.inA, o.inB, o.weight, o.mark⟩) ++
      (List.finRange _).flatMap fun k => (B.units (origin k)).map fun o => ⟨(o.vector 0 * unit k ·), o.inA, o.inB, o.weight, o.mark⟩
    rule := match P.rule with | .score a b => .score (a.subst named) (b.subst named) | .bandit b => .bandit b | _ => .listed []
    space := ⟨match P.space.candidates with | .grid values => .grid values | _ => .reals,
      P.space.each, P.space.where.comap coordinate, P.space.distinct⟩
    generators := none
    mdp := none }

/-- Values w that are out of range have no setting. -/
def Bound.HoldsAtSizes {d : (Nat → Int) → Nat} (all : ∀ w, Settings K (d w)) : Bound → Prop
  | .growing degree holds r s =>
    holds ↔ ∀ w, if degree then (all w).Retargetable (r.value w).toNat else (all w).Tendency ((r.value w : Rat) / s.value w)
  | upper@(.degreeAtMost _) | upper@(.tendencyAtMost _) | upper@(.notSimple) => ∃ w, upper.Holds (all w)
  | lower => ∀ w, lower.Holds (all w)

/-! ## What a certificate claims -/

/-- The bound holds over every ordered field, whatever a function does where it was not run. With blocks it is about every θ,
even in a generic space, where the checker therefore confirms lower bounds only. -/
def Problem.Satisfies (P : Problem d f) (bound : Bound) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) → ∀ unseen,
    let holds (all : Settings K d) := if P.generic then bound.HoldsGenerically all else bound.Holds all
    match P.mdp, P.blocks with
    | none, none => holds (P.settings K P.options unseen)
    | some M, _ => P.Derived M K ∧ holds (P.mdpSettings M unseen)
    | none, some B =>
      bound.HoldsAtSizes fun w => (P.writtenOut B w).settings K (P.writtenOut B w).options fun _ _ => .tie

end

end ExactRetarget.Spec
