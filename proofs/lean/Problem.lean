import Basic

/-!
# Problems as data

Ordered fields, linear forms, the parameter set Θ, and the `Setting` that a problem describes over
any ordered field. Nothing here is particular to one rule.
-/

set_option autoImplicit false

namespace ExactRetarget

open Lean.Grind

/-! ## Ordered fields -/

/-- An ordered field, such as the rationals or the reals. Classically, `<` is always decidable. -/
class OrderedField (K : Type) where
  [field : Field K]
  [le : LE K]
  [lt : LT K]
  [linear : Std.IsLinearOrder K]
  [lawful : Std.LawfulOrderLT K]
  [ordered : OrderedRing K]
  [decidable : DecidableLT K]

attribute [instance_reducible, instance low]
  OrderedField.field OrderedField.le OrderedField.lt OrderedField.decidable
attribute [instance low] OrderedField.linear OrderedField.lawful OrderedField.ordered

instance : OrderedField Rat := {}

variable {K : Type} [OrderedField K] {d : Nat}

attribute [local instance] Semiring.natCast Ring.intCast in
/-- A rational number as a member of `K`. -/
def embed (q : Rat) : K := (q.num : K) / (q.den : K)

theorem embed_add (p q : Rat) : (embed (p + q) : K) = embed p + embed q := Field.NormNum.ofRat_add p q
theorem embed_mul (p q : Rat) : (embed (p * q) : K) = embed p * embed q := Field.NormNum.ofRat_mul p q
theorem embed_neg (q : Rat) : (embed (-q) : K) = -embed q := Field.NormNum.ofRat_neg q

@[simp] theorem embed_zero : (embed 0 : K) = 0 := by
  have := embed_add (K := K) 0 0
  rw [Rat.add_zero] at this
  grind

@[simp] theorem embed_one : (embed 1 : K) = 1 := by
  simp [embed, Ring.intCast_one, Semiring.natCast_one]
  grind

theorem embed_pos {q : Rat} (h : 0 < q) : 0 < (embed q : K) := by
  have num : 0 < q.num := by simpa using (Rat.lt_iff 0 q).1 h
  rw [embed, Field.div_eq_mul_inv]
  exact OrderedRing.mul_pos (OrderedRing.pos_intCast_of_pos _ num)
    (Field.IsOrdered.inv_pos_iff.2 (OrderedRing.pos_natCast_of_pos _ q.den_pos))

@[simp] theorem embed_lt {p q : Rat} : (embed p : K) < embed q ↔ p < q := by
  have mono (p q : Rat) (h : p < q) : (embed p : K) < embed q := by
    have := embed_pos (K := K) (q := q + -p) (by grind)
    rw [embed_add, embed_neg] at this
    grind
  have := mono p q
  have := mono q p
  by_cases p = q <;> grind

@[simp] theorem embed_inj {p q : Rat} : (embed p : K) = embed q ↔ p = q := by
  have := embed_lt (K := K) (p := p) (q := q)
  have := embed_lt (K := K) (p := q) (q := p)
  grind

@[simp] theorem embed_rat (q : Rat) : (embed q : Rat) = q := by
  show (q.num : Rat) / (q.den : Rat) = q
  rw [← Rat.mkRat_eq_div, Rat.mkRat_self]

/-- A rational point as a point over `K`. -/
def Point.embed (p : Point Rat d) : Point K d := fun i => ExactRetarget.embed (p i)

/-- The point with the listed coordinates. -/
def Point.ofList (values : List Rat) : Point Rat d := fun i => values.getD i 0

theorem Point.embed_smul (φ : Perm d) (p : Point Rat d) : ((φ • p).embed : Point K d) = φ • p.embed :=
  rfl

@[simp] theorem Point.embed_inj {p q : Point Rat d} : (p.embed : Point K d) = q.embed ↔ p = q :=
  ⟨fun h => funext fun i => ExactRetarget.embed_inj.1 (congrFun h i), congrArg _⟩

/-- The sum of `f` over a list. -/
def sumOver {α : Type} (items : List α) (f : α → K) : K := items.foldr (f · + ·) 0

@[simp] theorem sumOver_nil {α : Type} (f : α → K) : sumOver [] f = 0 := rfl

@[simp] theorem sumOver_cons {α : Type} (a : α) (items : List α) (f : α → K) :
    sumOver (a :: items) f = f a + sumOver items f := rfl

theorem sumOver_map {α β : Type} (items : List α) (g : α → β) (f : β → K) :
    sumOver (items.map g) f = sumOver items fun a => f (g a) := List.foldr_map

theorem sumOver_perm {α : Type} {xs ys : List α} (h : xs.Perm ys) (f : α → K) :
    sumOver xs f = sumOver ys f := h.foldr_eq' (by grind) 0

theorem embed_sumOver {α : Type} (items : List α) (f : α → Rat) :
    (embed (sumOver items f) : K) = sumOver items fun a => embed (f a) := by
  induction items with
  | nil => exact embed_zero
  | cons a _ ih => exact (embed_add _ _).trans (congrArg _ ih)

/-! ## Sparse vectors, as pairs of a coordinate and its coefficient -/

/-- Coordinate `i` of θ, or zero if there is none. -/
def Point.at (θ : Point K d) (i : Nat) : K := if h : i < d then θ ⟨i, h⟩ else 0

def Perm.apply (φ : Perm d) (i : Nat) : Nat := if h : i < d then φ.to ⟨i, h⟩ else i

theorem Point.at_apply (φ : Perm d) (θ : Point K d) (i : Nat) : (φ • θ).at (φ.apply i) = θ.at i := by
  by_cases h : i < d <;> simp [Point.at, Perm.apply, h]

theorem Point.at_embed (p : Point Rat d) (i : Nat) :
    (p.embed : Point K d).at i = ExactRetarget.embed (p.at i) := by
  by_cases h : i < d <;> simp [Point.at, Point.embed, h]

def insertTerm {α : Type} (term : Nat × α) : List (Nat × α) → List (Nat × α)
  | [] => [term]
  | next :: rest => if term.1 ≤ next.1 then term :: next :: rest else next :: insertTerm term rest

/-- The same terms, in the order of their coordinates. -/
def sortTerms {α : Type} (terms : List (Nat × α)) : List (Nat × α) := terms.foldr insertTerm []

theorem sortTerms_perm {α : Type} (terms : List (Nat × α)) : (sortTerms terms).Perm terms := by
  have inserts (term) (rest : List (Nat × α)) : (insertTerm term rest).Perm (term :: rest) := by
    fun_induction insertTerm term rest
    · rfl
    · rfl
    next ih => exact (ih.cons _).trans (.swap ..)
  induction terms with
  | nil => rfl
  | cons term rest ih => exact (inserts ..).trans (ih.cons _)

/-! ## Linear forms and their signs -/

/-- A set of signs. -/
structure Signs where
  neg : Bool
  zero : Bool
  pos : Bool

namespace Signs

def lt : Signs := ⟨true, false, false⟩
def le : Signs := ⟨true, true, false⟩
def eq : Signs := ⟨false, true, false⟩
def ne : Signs := ⟨true, false, true⟩
def ge : Signs := ⟨false, true, true⟩
def gt : Signs := ⟨false, false, true⟩

/-- The sign of `x` is in the set. -/
def has (s : Signs) (x : K) : Bool := if x < 0 then s.neg else if 0 < x then s.pos else s.zero

def flip (s : Signs) : Signs := ⟨s.pos, s.zero, s.neg⟩

def subset (s t : Signs) : Bool := (!s.neg || t.neg) && (!s.zero || t.zero) && (!s.pos || t.pos)

theorem has_flip (s : Signs) (x : K) : s.flip.has (-x) = s.has x := by grind [has, flip]

theorem has_of_subset {s t : Signs} {x : K} : s.subset t → s.has x → t.has x := by grind [has, subset]

theorem has_embed (s : Signs) (q : Rat) : s.has (embed q : K) = s.has q := by
  simp only [has, ← embed_zero (K := K), embed_lt]

end Signs

/-- The function θ ↦ Σ c · θ i + constant, over the terms `(i, c)`. -/
structure Form where
  terms : List (Nat × Int)
  constant : Int
  deriving BEq, ReflBEq, LawfulBEq

namespace Form

def eval (f : Form) (θ : Point K d) : K :=
  sumOver f.terms (fun term => embed term.2 * θ.at term.1) + embed f.constant

def neg (f : Form) : Form := ⟨f.terms.map fun term => (term.1, -term.2), -f.constant⟩

def rename (name : Nat → Nat) (f : Form) : Form :=
  ⟨sortTerms (f.terms.map fun term => (name term.1, term.2)), f.constant⟩

/-- The form θ ↦ f (φ • θ). -/
def after (f : Form) (φ : Perm d) : Form := f.rename φ⁻¹.apply

theorem eval_neg (f : Form) (θ : Point K d) : f.neg.eval θ = -f.eval θ := by
  simp only [eval, neg, sumOver_map, Rat.intCast_neg, embed_neg]
  induction f.terms <;> grind [sumOver_nil, sumOver_cons]

theorem eval_rename {e : Nat} {name : Nat → Nat} {θ : Point K d} {η : Point K e}
    (h : ∀ i, θ.at (name i) = η.at i) (f : Form) : (f.rename name).eval θ = f.eval η := by
  simp only [eval, rename, sumOver_perm (sortTerms_perm _), sumOver_map, h]

theorem eval_after (f : Form) (φ : Perm d) (θ : Point K d) : (f.after φ).eval θ = f.eval (φ • θ) :=
  eval_rename (fun i => by simpa using Point.at_apply φ⁻¹ (φ • θ) i) f

theorem eval_embed (f : Form) (p : Point Rat d) : f.eval (p.embed : Point K d) = embed (f.eval p) := by
  simp only [eval, embed_add, embed_sumOver, embed_mul, embed_rat, Point.at_embed]

end Form

/-! ## The parameter set -/

/-- A condition on θ. `compare f .le` says f(θ) ≤ 0, and likewise for the other sets of signs. -/
inductive Formula where
  | always
  | never
  | compare (form : Form) (signs : Signs)
  | and (p q : Formula)
  | or (p q : Formula)

namespace Formula

def all (parts : List Formula) : Formula := parts.foldr and always
def any (parts : List Formula) : Formula := parts.foldr or never

def holds (θ : Point K d) : Formula → Bool
  | always => true
  | never => false
  | compare form signs => signs.has (form.eval θ)
  | and p q => p.holds θ && q.holds θ
  | or p q => p.holds θ || q.holds θ

/-- Replaces each form. -/
def map (g : Form → Form) : Formula → Formula
  | always => always
  | never => never
  | compare form signs => compare (g form) signs
  | and p q => and (p.map g) (q.map g)
  | or p q => or (p.map g) (q.map g)

theorem holds_map {e : Nat} {g : Form → Form} {θ : Point K d} {η : Point K e}
    (h : ∀ f, (g f).eval θ = f.eval η) (p : Formula) : (p.map g).holds θ = p.holds η := by
  induction p <;> simp [map, holds, *]

theorem holds_embed (p : Formula) (q : Point Rat d) : p.holds (q.embed : Point K d) = p.holds q := by
  induction p <;> simp [holds, Form.eval_embed, Signs.has_embed, *]

end Formula

/-- What Θ is cut out of. -/
inductive Extent where
  | everything
  | orbit (point : List Rat)
  | grid (values : List Rat)
  | points (points : List (List Rat))

def Extent.Has (G : Group) (θ : Point K d) : Extent → Prop
  | everything => True
  | orbit p => ∃ φ : Perm d, G.Has φ ∧ θ = φ • (Point.ofList p).embed
  | grid values => ∀ i, ∃ v ∈ values, θ i = embed v
  | points ps => ∃ p ∈ ps, θ = (Point.ofList p).embed

/-- The parameter set Θ. -/
structure Space where
  extent : Extent := .everything
  /-- A formula in one variable that every coordinate satisfies. -/
  each : Formula := .always
  /-- A formula in all `d` variables. -/
  «where» : Formula := .always
  /-- No two coordinates are equal. -/
  distinct : Bool := false

structure Space.Has (space : Space) (G : Group) (θ : Point K d) : Prop where
  extent : space.extent.Has G θ
  each : ∀ i, space.each.holds (d := 1) fun _ => θ i
  «where» : space.where.holds θ
  distinct : space.distinct → ∀ i j, θ i = θ j → i = j

/-- Apart from `where` and a list of points, a space is closed under the group. -/
theorem Space.Has.smul {space : Space} {G : Group} {θ : Point K d} {φ : Perm d} (h : space.Has G θ)
    (extent : space.extent.Has G (φ • θ)) («where» : space.where.holds (φ • θ)) : space.Has G (φ • θ) :=
  ⟨extent, fun _ => h.each _, «where», fun on _ _ eq => φ⁻¹.to_injective (h.distinct on _ _ eq)⟩

/-! ## Problems -/

inductive Side where
  | A
  | B

/-- A decision rule: f(A|θ) and f(B|θ), over every ordered field, and a way to compute them at
rational points. -/
structure Rule where
  f : {K : Type} → [OrderedField K] → {d : Nat} → Side → Point K d → Rat
  compute : {d : Nat} → Side → Point Rat d → Rat
  f_embed : ∀ {K : Type} [OrderedField K] {d : Nat} (side : Side) (p : Point Rat d),
    f side (p.embed : Point K d) = compute side p

structure Problem where
  d : Nat
  group : Group := .all
  space : Space := {}
  rule : Rule

/-- The problem with its parameters in the field `K`. -/
def Problem.over (P : Problem) (K : Type) [OrderedField K] : Setting K Rat P.d where
  G := P.group
  Θ := P.space.Has P.group
  fA := P.rule.f .A
  fB := P.rule.f .B

/-! ## Spaces that a permutation keeps -/

namespace Formula

/-- A test that `p` implies `q`, which sees through reordering. It gives up at depth `fuel`. -/
def entails : (fuel : Nat) → (p q : Formula) → Bool
  | 0, _, _ => false
  | fuel + 1, p, q =>
    match p, q with
    | _, always => true
    | never, _ => true
    | _, and q₁ q₂ => entails fuel p q₁ && entails fuel p q₂
    | or p₁ p₂, _ => entails fuel p₁ q && entails fuel p₂ q
    | compare f s, compare g t => (f == g && s.subset t) || (f.neg == g && s.flip.subset t)
    | _, _ =>
      (match p with | and p₁ p₂ => entails fuel p₁ q || entails fuel p₂ q | _ => false) ||
      (match q with | or q₁ q₂ => entails fuel p q₁ || entails fuel p q₂ | _ => false)

theorem entails_sound {θ : Point K d} {fuel : Nat} {p q : Formula} (h : entails fuel p q)
    (hp : p.holds θ) : q.holds θ := by
  induction fuel generalizing p q with
  | zero => simp [entails] at h
  | succ fuel ih =>
    unfold entails at h
    split at h
    case h_5 =>
      simp only [Bool.or_eq_true, Bool.and_eq_true, beq_iff_eq] at h
      rcases h with ⟨rfl, h⟩ | ⟨rfl, h⟩
      · exact Signs.has_of_subset h hp
      · exact Signs.has_of_subset h (by rwa [Form.eval_neg, Signs.has_flip])
    all_goals grind [holds]

def size : Formula → Nat
  | and p q | or p q => p.size + q.size + 1
  | _ => 1

end Formula

/-- A test that φ maps Θ into itself: it maps `where` to itself, up to order. -/
def Space.keptBy (space : Space) (φ : Perm d) : Bool :=
  !(space.extent matches .points _) &&
    space.where.entails (2 * space.where.size) (space.where.map (·.after φ))

theorem Space.keptBy_sound {space : Space} {G : Group} {φ : Perm d} {θ : Point K d}
    (kept : space.keptBy φ) (hφ : G.Has φ) (h : space.Has G θ) : space.Has G (φ • θ) := by
  simp only [keptBy, Bool.and_eq_true] at kept
  refine h.smul ?_ ?_
  · have inside := h.extent
    cases extent : space.extent <;> simp [extent] at kept inside
    · trivial
    · obtain ⟨ψ, hψ, rfl⟩ := inside
      exact ⟨φ * ψ, hφ.mul hψ, rfl⟩
    · exact fun _ => inside _
  · rw [← Formula.holds_map (Form.eval_after · φ θ)]
    exact Formula.entails_sound kept.2 h.where

/-- A test that Θ is closed under the whole group. With a `where`, it tries every permutation. -/
def Problem.checkClosed (P : Problem) : Bool :=
  if P.space.where matches .always then P.space.keptBy (1 : Perm P.d)
  else match P.group with
    | .all => (Perm.all P.d).all P.space.keptBy
    | .generated generators => generators.all fun g =>
      P.space.keptBy (.ofCycles g : Perm P.d) && P.space.keptBy (.ofCycles g : Perm P.d)⁻¹

theorem Problem.closed (P : Problem) (h : P.checkClosed) (φ : Perm P.d) (θ : Point K P.d)
    (hφ : (P.over K).G.Has φ) : (P.over K).Θ θ → (P.over K).Θ (φ • θ) := by
  unfold checkClosed at h
  split at h
  next always => exact Space.keptBy_sound (by simpa [Space.keptBy, always, Formula.map] using h) hφ
  simp only [Bool.false_eq_true, if_false, over] at h hφ ⊢
  generalize P.group = G at h hφ
  cases G with
  | all => exact Space.keptBy_sound (List.all_eq_true.1 h φ φ.mem_all) hφ
  | generated generators =>
    let Keeps (φ : Perm P.d) := ∀ θ : Point K P.d,
      P.space.Has (.generated generators) θ → P.space.Has (.generated generators) (φ • θ)
    suffices Keeps φ ∧ Keeps φ⁻¹ from this.1 θ
    induction hφ with
    | generator mem =>
      have kept := Bool.and_eq_true_iff.1 (List.all_eq_true.1 h _ mem)
      exact ⟨fun _ => Space.keptBy_sound kept.1 (Generated.generator mem),
        fun _ => Space.keptBy_sound kept.2 (Generated.generator mem).inv⟩
    | one => exact ⟨fun _ => id, fun _ => id⟩
    | mul _ _ first second =>
      exact ⟨fun _ h => first.1 _ (second.1 _ h), fun _ h => second.2 _ (first.2 _ h)⟩
    | inv _ ih => exact ih.symm

/-- info: 'ExactRetarget.Problem.closed' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms Problem.closed

end ExactRetarget
