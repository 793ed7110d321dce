import Spec

/-!
# The paper's definitions

Those of Turner and Tadepalli, *Parametrically Retargetable Decision-Makers Tend To Seek Power* (arXiv:2206.13477v2),
with the paper's numbers. Any ordered field `K` stands for ℝ, and in it `x / 0 = 0`. Spec.lean defines ordered fields,
points and permutations.
-/

namespace ExactRetarget.Paper

open Spec (OrderedField Point Perm embed)
open Classical

noncomputable section

variable {K : Type} [OrderedField K] {d : Nat} {α β V : Type}

/-! ## Sets -/

structure Set (α : Type) where
  Has : α → Prop

macro "{" x:ident " | " p:term "}" : term => `(Set.mk fun $x => $p)

instance : Membership α (Set α) := ⟨Set.Has⟩
instance : HasSubset (Set α) := ⟨fun X Y => ∀ x ∈ X, x ∈ Y⟩
instance : Union (Set α) := ⟨fun X Y => {x | x ∈ X ∨ x ∈ Y}⟩
instance : Inter (Set α) := ⟨fun X Y => {x | x ∈ X ∧ x ∈ Y}⟩
instance : SDiff (Set α) := ⟨fun X Y => {x | x ∈ X ∧ x ∉ Y}⟩

def all : Set α := {_x | True}

def only (a : α) : Set α := {x | x = a}

def Set.image (g : α → β) (X : Set α) : Set β := {y | ∃ x ∈ X, y = g x}

def Set.Finite (X : Set α) : Prop := ∃ xs : List α, ∀ x ∈ X, x ∈ xs

/-- The members of a finite set, each once, in some order. Only finite sets are counted or summed; orbits are finite. -/
def Set.list (X : Set α) : List α := if h : ∃ xs : List α, xs.Nodup ∧ ∀ x, x ∈ xs ↔ x ∈ X then h.choose else []

def Set.card (X : Set α) : Nat := X.list.length

def Set.sum (X : Set α) (g : α → K) : K := (X.list.map g).sum

def Set.mean (X : Set α) (g : α → K) : K := X.sum g / embed X.card

/-- |S ∩ X| / |S|. -/
def share (X S : Set α) : K := embed ((S ∩ X).card / S.card)

def argmax (X : Set α) (u : α → K) : Set α := {x | x ∈ X ∧ ∀ y ∈ X, u y ≤ u x}

def indicator (p : Prop) : K := if p then 1 else 0

/-! ## Section 3 -/

/-- S_d acts on α. -/
class Action (d : outParam Nat) (α : Type) where
  act : Perm d → α → α
  identity : ∀ φ x, (∀ i, φ.to i = i) → act φ x = x
  product : ∀ χ φ ψ x, (∀ i, χ.to i = φ.to (ψ.to i)) → act χ x = act φ (act ψ x)

infixr:75 " ⬝ " => Action.act

instance : Action d (Fin d) := ⟨(·.to), fun _ x h => h x, fun _ _ _ x h => h x⟩

/-- P_φ·u, whose entry φ(i) is u's entry i. -/
instance : Action d (Point α d) where
  act φ u i := u (φ.back i)
  identity φ u h := funext fun i => by rw [← h (φ.back i), (φ.inverse i).2]
  product χ φ ψ u h := funext fun i => by
    show u _ = u (ψ.back (φ.back i))
    rw [← (χ.inverse (ψ.back (φ.back i))).1, h, (ψ.inverse _).2, (φ.inverse _).2]

/-- Definition A.6. -/
instance [Action d α] : Action d (Set α) where
  act φ X := X.image (φ ⬝ ·)
  identity φ X h := by simp only [Set.image, Action.identity φ _ h, exists_eq_right']; rfl
  product χ φ ψ X h := congrArg Set.mk <| funext fun _ => propext
    ⟨fun ⟨x, m, e⟩ => ⟨_, ⟨x, m, rfl⟩, e.trans (Action.product _ _ _ _ h)⟩,
      fun ⟨_, ⟨x, m, e⟩, e'⟩ => ⟨x, m, (e ▸ e').trans (Action.product _ _ _ _ h).symm⟩⟩

section

variable [Action d α] [LT V]

/-- Definition 3.1: the orbit inside Θ. -/
def Orbit (Θ : Set α) (θ : α) : Set α := {η | η ∈ Θ ∧ ∃ φ : Perm d, η = φ ⬝ θ}

/-- Its points where f > g. -/
def Above (Θ : Set α) (f g : α → V) (θ : α) : Set α := {η | η ∈ Orbit Θ θ ∧ g η < f η}

/-- Definition 3.2. -/
def Most (Θ : Set α) (n : Rat) (f g : α → V) : Prop := ∀ θ ∈ Θ, n * (Above Θ g f θ).card ≤ (Above Θ f g θ).card

notation:50 f:51 " ≥most[" Θ ", " n "] " g:51 => Most Θ n f g

/-- Definition 3.3, where Θ is all of α. -/
def SimplyRetargetable (fA fB : α → V) : Prop := ∃ φ : Perm d, ∀ θ, fB θ < fA θ → fA (φ ⬝ θ) < fB (φ ⬝ θ)

/-- Definition 3.5. -/
def Retargetable (Θ : Set α) (n : Nat) (fA fB : α → V) : Prop :=
  ∀ θ ∈ Θ, ∃ φ : Fin n → Perm d, ∀ θA ∈ Above Θ fA fB θ, ∀ i,
    fA (φ i ⬝ θA) < fB (φ i ⬝ θA) ∧ φ i ⬝ θA ∈ Θ ∧ ∀ j ≠ i, ∀ θ' ∈ Above Θ fA fB θ, φ i ⬝ θA ≠ φ j ⬝ θ'

end

/-! ## Appendix A -/

abbrev Vectors (K : Type) (d : Nat) := Set (Point K d)

def inner (x u : Point K d) : K := all.sum fun i => x i * u i

infix:74 " ᵀ " => inner

/-- The standard basis vector. -/
def e (o : Fin d) : Point K d := fun i => indicator (i = o)

/-- Definition A.2, and the event of Definition D.4: max over X ≥ max over C. -/
def IsOptimal (X C : Vectors K d) (u : Point K d) : K := indicator (∃ x ∈ X, ∀ c ∈ C, c ᵀ u ≤ x ᵀ u)

/-- Definition A.3. -/
def AntiOpt (X C : Vectors K d) (u : Point K d) : K := indicator (∃ x ∈ X, ∀ c ∈ C, x ᵀ u ≤ c ᵀ u)

/-- Definition A.4. -/
def Boltzmann (exp : K → K) (T : K) (X C : Vectors K d) (u : Point K d) : K :=
  (X.sum fun x => exp (x ᵀ u / T)) / C.sum fun c => exp (c ᵀ u / T)

/-- Definition A.5. -/
def Satisfice (t : K) (X C : Vectors K d) (u : Point K d) : K := share X {c | c ∈ C ∧ t ≤ c ᵀ u}

/-- Proposition A.11, item 2. -/
def FracOptimal (X C : Vectors K d) (u : Point K d) : K := share X (argmax C (· ᵀ u))

/-- The expectation of g at the set of k uniform draws from C. -/
def draws (C : Set α) : Nat → (Set α → K) → K
  | 0, g => g {_x | False}
  | k + 1, g => C.mean fun a => draws C k fun S => g (only a ∪ S)

/-- Proposition A.11, item 5. -/
def BestOf (k : Nat) (X C : Vectors K d) (u : Point K d) : K := draws C k fun S => FracOptimal (X ∩ S) S u

def Involution (φ : Perm d) : Prop := ∀ i, φ.to (φ.to i) = i

/-- Definition B.8: B contains n superset-copies B* of A. -/
def SupersetCopies [Action d β] {n : Nat} (B A : Set β) (φ : Fin n → Perm d) (Bstar : Fin n → Set β) : Prop :=
  ∀ i, Involution (φ i) ∧ φ i ⬝ A ⊆ Bstar i ∧ Bstar i ⊆ B ∧ ∀ j ≠ i, φ i ⬝ Bstar j = Bstar j

/-- Definition A.7: B contains n copies of A. -/
def Copies [Action d β] {n : Nat} (B A : Set β) (φ : Fin n → Perm d) : Prop := SupersetCopies B A φ (φ · ⬝ A)

/-- Definitions A.8 to A.10, by the only two laws that the results need.

Lean's core has no measure theory. For 𝔇_any, let `Carrier` be the probability measures on ℝ^d, `Value` the extended
reals, and `E` the upper integral. That is defined for every function, obeys both laws, and is the expectation wherever
there is one. So no result needs a function to be measurable or bounded. The same serves for 𝔇_bound (D.2). -/
structure Distributions (K : Type) [OrderedField K] (d : Nat) where
  (Carrier Value : Type)
  [action : Action d Carrier]
  [le : LE Value]
  [lt : LT Value]
  [linear : Std.IsLinearOrder Value]
  [lawful : Std.LawfulOrderLT Value]
  E : Carrier → (Point K d → K) → Value
  monotone : ∀ D g h, (∀ u, g u ≤ h u) → E D g ≤ E D h
  pushforward : ∀ (φ : Perm d) D g, E (φ ⬝ D) g = E D fun u => g (φ ⬝ u)

attribute [instance] Distributions.action Distributions.le Distributions.lt Distributions.linear Distributions.lawful

/-- The expectation of f is ≥ⁿ_most that of g, over all these distributions. -/
def Distributions.Most (𝔇 : Distributions K d) (n : Rat) (f g : Point K d → K) : Prop :=
  (𝔇.E · f) ≥most[all, n] (𝔇.E · g)

/-- Each point mass is one of them. Only a refutation needs this. -/
def Distributions.HasPoints (𝔇 : Distributions K d) : Prop := ∀ u, ∃ D, ∀ g h, 𝔇.E D g < 𝔇.E D h ↔ g u < h u

/-- Definition A.12, for finite sets. A multiset is a list whose order g ignores. -/
def EUDetermined {m : Nat} (f : (Fin m → Vectors K d) → Point K d → K) : Prop :=
  ∃ g : (Fin m → List K) → K, (∀ v w, (∀ i, (v i).Perm (w i)) → g v = g w) ∧
    ∀ X u, (∀ i, (X i).Finite) → f X u = g fun i => (X i).list.map (· ᵀ u)

/-! ## Appendix B -/

/-- Definition B.4, on one input. A tuple of arguments is one argument. -/
def Increasing [Action d β] [Action d α] [LE V] (P : Set (Perm d)) (f : β → α → V) (X : β) (θ : α) : Prop :=
  ∀ φ ∈ P, f X θ ≤ f (φ ⬝ X) (φ ⬝ θ)

def Invariant [Action d β] [Action d α] (P : Set (Perm d)) (f : β → α → V) (X : β) (θ : α) : Prop :=
  ∀ φ ∈ P, f X θ = f (φ ⬝ X) (φ ⬝ θ)

def IsDistribution (P : α → K) (C : Set α) : Prop := (∀ c ∈ C, 0 ≤ P c) ∧ C.sum P = 1

/-- The nearest number in [0, 1]. -/
def clip (x : K) : K := if x < 0 then 0 else if 1 < x then 1 else x

/-- Definition B.12, without its infimum: an option keeps the part of its level that fits into the top q.
`Statement.B12` says that this is equation 50. -/
def Quantilizer (q : K) (P : Point K d → K) (X C : Vectors K d) (u : Point K d) : K :=
  (X.sum fun x => P x * clip ((q - (C ∩ {c | x ᵀ u < c ᵀ u}).sum P) / (C ∩ {c | c ᵀ u = x ᵀ u}).sum P)) / q

/-! ## Appendix C -/

/-- Section C.1: the chance that ε-greedy training ends with an arm in X, from the estimates Q with T trials left.
Ties are shared equally. The paper's ε/4 has exploration pick among the `others`; it may also pick among all arms. -/
def train (ε : K) (others : Bool) (X : Set (Fin d)) (u : Point K d) : Nat → Point K d → K
  | 0, Q => (argmax all Q).mean fun a => indicator (a ∈ X)
  | T + 1, Q => (argmax all Q).mean fun greedy =>
    let pull (a : Fin d) := train ε others X u T fun i => if i = a then u a else Q i
    (1 - ε) * pull greedy + ε * {a | others → a ≠ greedy}.mean pull

/-- Sections 4.2 and C.2: the trajectories that can occur, their observations at step T, and which left the room. -/
structure Game (O : Type) where
  Trajectory : Type
  final : Trajectory → O
  Left : Trajectory → Prop

namespace Game

variable {O : Type} (G : Game O)

/-- O_T-reach. -/
def reach : Set O := {o | ∃ τ, G.final τ = o}

/-- O_leave: the observations that only leaving can produce. -/
def leave : Set O := G.reach ∩ {o | ∀ τ, G.final τ = o → G.Left τ}

/-- O_stay. -/
def stay : Set O := G.reach \ G.leave

/-- A decision procedure, by the chance of each event under each parameter. -/
structure Decide (K : Type) [OrderedField K] (α : Type) where
  p : Set G.Trajectory → α → K
  monotone : ∀ X Y θ, X ⊆ Y → p X θ ≤ p Y θ

/-- p_max: it ends in a uniform choice among the observations with the most reward. -/
def Decide.Maximises {G : Game O} (decide : G.Decide K α) (reward : α → O → K) : Prop :=
  ∀ (X : Set O) θ, decide.p {τ | G.final τ ∈ X} θ = share X (argmax G.reach (reward θ))

/-- The assumptions of section C.3: the room shows a key or nothing; outside, each other item shows alone, or nothing. -/
def Featurized (feat : O → Point K d) (key : Fin d) : Prop :=
  G.reach.Finite ∧ G.stay.image feat = only (e key) ∪ only (fun _ => 0) ∧
  (fun _ => 0) ∈ G.leave.image feat ∧ ∀ item ≠ key, e item ∈ G.leave.image feat

end Game

/-- How many of these observations have the features v. -/
def showing {O : Type} (feat : O → Point K d) (X : Set O) (v : Point K d) : Nat := (X ∩ {o | feat o = v}).card

/-! ## Appendix D -/

/-- Definition D.1. -/
def ND (X : Vectors K d) : Vectors K d := {x | x ∈ X ∧ ∃ r, ∀ x' ∈ X, x' ≠ x → x' ᵀ r < x ᵀ r}

/-- The max of xᵀr over a finite set that is not empty. -/
def maxOver (X : Vectors K d) (r : Point K d) : K :=
  if h : ∃ x, x ∈ argmax X (· ᵀ r) then h.choose ᵀ r else 0

end

end ExactRetarget.Paper
