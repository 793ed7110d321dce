import Problem

/-!
# The built-in rules

Each rule but `stubborn` reads only the utilities and weights of the options. This file defines the
rules, and proves that they grow with the set being scored and see `C` only as a multiset.
-/

set_option autoImplicit false

namespace ExactRetarget

variable {K α β : Type} [OrderedField K] {d : Nat}

/-! ## Multisets with rational multiplicities -/

structure Weighted (α : Type) where
  item : α
  weight : Rat
  nonneg : 0 ≤ weight

/-- A multiset. An item may be listed more than once, and then its weights add up. -/
abbrev Bag (α : Type) := List (Weighted α)

namespace Bag

def image (S : Bag α) (f : α → β) : Bag β := List.map (fun x => ⟨f x.item, x.weight, x.nonneg⟩) S

/-- The weighted sum of `g`. -/
def total : Bag α → (α → Rat) → Rat
  | [], _ => 0
  | x :: S, g => x.weight * g x.item + total S g

/-- The weight of the items that satisfy `p`. -/
def mass (S : Bag α) (p : α → Bool) : Rat :=
  S.foldr (fun x sum => bif p x.item then x.weight + sum else sum) 0

theorem mass_eq (S : Bag α) (p : α → Bool) : S.mass p = S.total fun a => if p a then 1 else 0 := by
  induction S <;> simp only [mass, total, List.foldr] at * <;> grind

def size (S : Bag α) : Rat := S.mass fun _ => true

/-- Inclusion of multisets: however the items are counted, `S` has no more than `T`. -/
def Sub (S T : Bag α) : Prop := ∀ g : α → Rat, (∀ a, 0 ≤ g a) → S.total g ≤ T.total g

/-- Equality of multisets. -/
def Same (S T : Bag α) : Prop := S.Sub T ∧ T.Sub S

@[simp] theorem total_image (S : Bag α) (f : α → β) (g : β → Rat) :
    (S.image f).total g = S.total fun a => g (f a) := by
  induction S with
  | nil => rfl
  | cons x S ih => exact congrArg (x.weight * g (f x.item) + ·) ih

@[simp] theorem mass_image (S : Bag α) (f : α → β) (p : β → Bool) :
    (S.image f).mass p = S.mass fun a => p (f a) := List.foldr_map

@[simp] theorem image_image {γ : Type} (S : Bag α) (f : α → β) (g : β → γ) :
    (S.image f).image g = S.image fun a => g (f a) := List.map_map

theorem total_nonneg (S : Bag α) {g : α → Rat} (h : ∀ a, 0 ≤ g a) : 0 ≤ S.total g := by
  induction S with
  | nil => exact Rat.le_refl
  | cons x S ih => exact Rat.add_nonneg (Rat.mul_nonneg x.nonneg (h _)) ih

theorem mass_nonneg (S : Bag α) (p : α → Bool) : 0 ≤ S.mass p :=
  S.mass_eq p ▸ S.total_nonneg (by grind)

theorem Sub.refl (S : Bag α) : S.Sub S := fun _ _ => Rat.le_refl

theorem Sub.trans {S T U : Bag α} (h : S.Sub T) (k : T.Sub U) : S.Sub U :=
  fun g hg => Rat.le_trans (h g hg) (k g hg)

theorem Sub.image {S T : Bag α} (h : S.Sub T) (f : α → β) : (S.image f).Sub (T.image f) :=
  fun g hg => by simpa using h _ fun a => hg (f a)

theorem Sub.mass {S T : Bag α} (h : S.Sub T) (p : α → Bool) : S.mass p ≤ T.mass p := by
  rw [mass_eq, mass_eq]
  exact h _ (by grind)

theorem Same.mass {S T : Bag α} (h : S.Same T) : S.mass = T.mass :=
  funext fun p => Rat.le_antisymm (h.1.mass p) (h.2.mass p)

end Bag

/-! ## Options -/

/-- A sparse vector, as pairs of a coordinate and its coefficient. -/
abbrev Vec := List (Nat × Rat)

/-- The utility x · θ. -/
def utility (θ : Point K d) (x : Vec) : K := sumOver x fun term => embed term.2 * θ.at term.1

theorem utility_embed (p : Point Rat d) :
    utility (p.embed : Point K d) = fun x => embed (utility p x) := by
  funext x
  simp only [utility, embed_sumOver, embed_mul, embed_rat, Point.at_embed]

/-- An option of `C`. Its weight is its multiplicity, or its mass under a quantilizer's base. -/
structure Choice where
  vector : Vec
  weight : Rat := 1
  inA : Bool := false
  inB : Bool := false
  nonneg : 0 ≤ weight := by decide +kernel

def Choice.isIn (o : Choice) : Side → Bool
  | .A => o.inA
  | .B => o.inB

/-- The multiset of the options' vectors. -/
def vectors (options : List Choice) : Bag Vec := options.map fun o => ⟨o.vector, o.weight, o.nonneg⟩

/-- The multiset `A` or `B`. -/
def sideOf (options : List Choice) (side : Side) : Bag Vec := vectors (options.filter (·.isIn side))

/-! ## The rules -/

inductive Kind where
  | optimal
  | antiOptimal
  | fracOptimal
  | satisfice (threshold : Rat)
  | bestOfK (k : Nat)
  | quantilizer (q : Rat)
  | uniform

/-- No member of `C` comes after `u` in the order `lt`. -/
def isTop (lt : α → α → Bool) (C : Bag α) (u : α) : Bool := C.mass (lt u) = 0

def isBest : Bag K → K → Bool := isTop (· < ·)

def isWorst : Bag K → K → Bool := isTop (· > ·)

def meets (threshold : Rat) (u : K) : Bool := !(u < embed threshold)

def tied (u v : K) : Bool := !(u < v) && !(v < u)

/-- The chance that the best of `k` draws from `C` is a given unit of weight at utility `u`. -/
def bestOfChance (k : Nat) (C : Bag K) (u : K) : Rat :=
  let below := C.mass (· < u)
  let level := C.mass (tied u)
  ((below + level) ^ k - below ^ k) / C.size ^ k / level

/-- The chance that a draw from the top fraction `q` of `C` is a given unit of weight at `u`. -/
def quantileChance (q : Rat) (C : Bag K) (u : K) : Rat :=
  let room := q * C.size - C.mass (u < ·)
  let level := C.mass (tied u)
  if room ≤ 0 then 0 else min level room / (q * C.size) / level

/-- f(S|θ), from the utilities of `S` and of `C`. Division by zero gives zero. -/
def Kind.value (S C : Bag K) : Kind → Rat
  | optimal => if 0 < S.mass (isBest C) then 1 else 0
  | antiOptimal => if 0 < S.mass (isWorst C) then 1 else 0
  | fracOptimal => S.mass (isBest C) / C.mass (isBest C)
  | satisfice threshold => S.mass (meets threshold) / C.mass (meets threshold)
  | bestOfK k => S.total (bestOfChance k C)
  | quantilizer q => S.total (quantileChance q C)
  | uniform => S.size / C.size

theorem Kind.value_embed (kind : Kind) (S C : Bag Rat) :
    kind.value (S.image (embed (K := K))) (C.image embed) = kind.value S C := by
  delta value isBest isWorst isTop meets bestOfChance quantileChance tied Bag.size
  cases kind <;> simp

/-- A built-in rule that chooses among the listed options, which make up `C`. -/
def Rule.builtin (kind : Kind) (options : List Choice) : Rule where
  f side θ := kind.value ((sideOf options side).image (utility θ)) ((vectors options).image (utility θ))
  compute side p :=
    kind.value ((sideOf options side).image (utility p)) ((vectors options).image (utility p))
  f_embed {K} _ _ side p := by
    rw [utility_embed, ← kind.value_embed (K := K), Bag.image_image, Bag.image_image]

/-- The rule that always takes the option at position `choice`. -/
def Rule.stubborn (choice : Nat) (options : List Choice) : Rule where
  f side _ := if options[choice]?.any (·.isIn side) then 1 else 0
  compute side _ := if options[choice]?.any (·.isIn side) then 1 else 0
  f_embed _ _ := rfl

/-! ## Monotonicity and invariance -/

theorem div_le_div {a b c : Rat} (h : a ≤ b) (hc : 0 ≤ c) : a / c ≤ b / c :=
  Rat.mul_le_mul_of_nonneg_right h (Lean.Grind.Field.IsOrdered.inv_nonneg_iff.2 hc)

theorem div_nonneg {a c : Rat} (h : 0 ≤ a) (hc : 0 ≤ c) : 0 ≤ a / c := by
  simpa [Rat.div_def] using div_le_div h hc

theorem bestOfChance_nonneg (k : Nat) (C : Bag K) (u : K) : 0 ≤ bestOfChance k C u := by
  have grows {a b : Rat} (ha : 0 ≤ a) (hb : 0 ≤ b) : a ^ k ≤ (a + b) ^ k := by
    induction k with
    | zero => simp
    | succ k ih =>
      have := Rat.mul_le_mul_of_nonneg_right ih ha
      have := Rat.mul_nonneg (Rat.pow_nonneg (n := k) (Rat.add_nonneg ha hb)) hb
      rw [Rat.pow_succ, Rat.pow_succ, Rat.mul_add]
      grind
  have := grows (C.mass_nonneg (· < u)) (C.mass_nonneg (tied u))
  exact div_nonneg (div_nonneg (by grind) (Rat.pow_nonneg (C.mass_nonneg _))) (C.mass_nonneg _)

theorem quantileChance_nonneg (q : Rat) (C : Bag K) (u : K) : 0 ≤ quantileChance q C u := by
  have above := C.mass_nonneg (u < ·)
  have level := C.mass_nonneg (tied u)
  simp only [quantileChance]
  split
  · exact Rat.le_refl
  · exact div_nonneg (div_nonneg (by grind) (by grind)) level

/-- Every rule grows with the set that it scores. -/
theorem Kind.value_mono (kind : Kind) {S T : Bag K} (h : S.Sub T) (C : Bag K) :
    kind.value S C ≤ kind.value T C := by
  cases kind with
  | optimal => have := h.mass (isBest C); grind [value]
  | antiOptimal => have := h.mass (isWorst C); grind [value]
  | fracOptimal | satisfice | uniform => exact div_le_div (h.mass _) (C.mass_nonneg _)
  | bestOfK k => exact h _ (bestOfChance_nonneg k C)
  | quantilizer q => exact h _ (quantileChance_nonneg q C)

/-- Every rule sees `C` only as a multiset. -/
theorem Kind.value_same (kind : Kind) (S : Bag K) {C D : Bag K} (h : C.Same D) :
    kind.value S C = kind.value S D := by
  delta value isBest isWorst isTop bestOfChance quantileChance Bag.size
  rw [h.mass]

/-- info: 'ExactRetarget.Kind.value_mono' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms Kind.value_mono

end ExactRetarget
