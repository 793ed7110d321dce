import Checker.Evidence

/-! # Arithmetic on the polynomials that give sizes, and a test that one is never negative -/

namespace ExactRetarget.Checker.Sizes

open Spec

def term (w : Nat → Int) (t : Int × List Nat) : Int := (t.2.map w).foldr (· * ·) t.1

variable {w : Nat → Int}

@[simp] theorem value_nil : Polynomial.value w [] = 0 := rfl

theorem value_cons (t p) : Polynomial.value w (t :: p) = term w t + Polynomial.value w p := rfl

theorem term_scaled (c ks) : term w (c, ks) = c * term w (1, ks) := by
  induction ks <;> simp only [term, List.map, List.foldr] at * <;> grind

def insert (t : Int × List Nat) : Polynomial → Polynomial
  | [] => if t.1 = 0 then [] else [t]
  | u :: rest => if u.2 = t.2 then (if t.1 + u.1 = 0 then rest else (t.1 + u.1, u.2) :: rest) else u :: insert t rest

theorem value_insert (t p) : (insert t p).value w = term w t + p.value w := by
  obtain ⟨c, ks⟩ := t
  induction p with
  | nil => simp only [insert]; split <;> simp [value_cons, term_scaled 0, *]
  | cons u rest ih =>
    obtain ⟨e, js⟩ := u
    have := term_scaled (w := w) c ks; have := term_scaled (w := w) e js; have := term_scaled (w := w) (c + e) js
    simp only [insert]; split; split
    all_goals simp only [value_cons]; grind

def number (c : Int) : Polynomial := insert (c, []) []

def parameter (k : Nat) : Polynomial := [(1, [k])]

def add (p q : Polynomial) : Polynomial := p.foldr insert q

def mul (p q : Polynomial) : Polynomial :=
  p.foldr (fun t r => q.foldr (fun u => insert (t.1 * u.1, (t.2 ++ u.2).mergeSort)) r) []

def sub (p q : Polynomial) : Polynomial := add (mul (number (-1)) q) p

@[simp] theorem value_number (c) : (number c).value w = c := by simp [number, value_insert, term]

@[simp] theorem value_parameter (k) : (parameter k).value w = w k := by simp [parameter, value_cons, term]

@[simp] theorem value_add (p q) : (add p q).value w = p.value w + q.value w := by
  induction p <;> simp_all [add, value_insert, value_cons, Int.add_assoc]

@[simp] theorem value_mul (p q) : (mul p q).value w = p.value w * q.value w := by
  have product (t u : Int × List Nat) : term w (t.1 * u.1, (t.2 ++ u.2).mergeSort) = term w t * term w u := by
    rw [term, ((List.mergeSort_perm ..).map w).foldr_eq' (by grind), List.map_append, List.foldr_append]
    show term w (term w (t.1 * u.1, u.2), t.2) = term w (t.1, t.2) * term w (u.1, u.2)
    rw [term_scaled, term_scaled _ u.2, term_scaled t.1, term_scaled u.1]; grind
  have row (t) (r : Polynomial) : Polynomial.value w (q.foldr (fun u => insert (t.1 * u.1, (t.2 ++ u.2).mergeSort)) r) =
      term w t * q.value w + r.value w := by
    induction q <;> simp_all [value_insert, value_cons, Int.mul_add, Int.add_assoc]
  induction p with
  | nil => simp [mul]
  | cons t p ih => rw [mul, List.foldr_cons, row, ← mul, ih, value_cons, Int.add_mul]

@[simp] theorem value_sub (p q) : (sub p q).value w = p.value w - q.value w := by simp [sub]; omega

def subst (g : Nat → Polynomial) (p : Polynomial) : Polynomial := p.foldr (fun t => add ((t.2.map g).foldr mul (number t.1))) []

theorem value_subst (g p) : (subst g p).value w = p.value fun k => (g k).value w := by
  have one (c) (ks : List Nat) : ((ks.map g).foldr mul (number c)).value w = term (fun k => (g k).value w) (c, ks) := by
    induction ks <;> simp_all [term]
  induction p with
  | nil => rfl
  | cons t p ih => rw [subst, List.foldr_cons, value_add, ← subst, ih, one, value_cons]

/-- A whole parameter, with its least value and perhaps its greatest. -/
structure Whole where
  index : Nat
  least : Int
  greatest : Option Int

def Within (ranges : List Whole) (w : Nat → Int) : Prop := ∀ r ∈ ranges, r.least ≤ w r.index ∧ ∀ top ∈ r.greatest, w r.index ≤ top

def lowest (ranges : List Whole) (k : Nat) : Int := ((ranges.find? (·.index = k)).map (·.least)).getD 0

/-- A parameter with few values takes each. Then no coefficient is negative, counting from the least values. -/
def neverNegative (ranges : List Whole) (p : Polynomial) (left := ranges) : Bool :=
  match left with
  | [] => (subst (fun k => add (number (lowest ranges k)) (parameter k)) p).all fun t =>
    0 ≤ t.1 && t.2.all fun k => (ranges.find? (·.index = k)).isSome
  | r :: left => match r.greatest.filter (· - r.least < 32 && p.any (r.index ∈ ·.2)) with
    | none => neverNegative ranges p left
    | some top => (List.range (top + 1 - r.least).toNat).all fun t =>
      neverNegative ranges (subst (fun k => if k = r.index then number (r.least + t) else parameter k) p) left

theorem neverNegative_sound {ranges left p} (h : neverNegative ranges p left) (all : Within ranges w) (some : Within left w) :
    0 ≤ p.value w := by
  induction left generalizing p with
  | nil =>
    have := value_subst (w := fun k => w k - lowest ranges k) (fun k => add (number (lowest ranges k)) (parameter k)) p
    simp only [value_add, value_number, value_parameter, show ∀ a b : Int, a + (b - a) = b by omega] at this
    simp only [neverNegative, List.all_eq_true, Bool.and_eq_true, decide_eq_true_eq] at h
    rw [← this]
    generalize subst _ p = q at h
    induction q with
    | nil => simp
    | cons t _ ih =>
      obtain ⟨⟨positive, known⟩, h⟩ := List.forall_mem_cons.1 h
      refine Int.add_nonneg ?_ (ih h)
      show 0 ≤ (t.2.map _).foldr _ _
      generalize t.2 = ks at known
      induction ks with
      | nil => exact positive
      | cons k _ ih =>
        obtain ⟨r, e⟩ := Option.isSome_iff_exists.1 (known k (by simp))
        have := (all r (List.mem_of_find?_eq_some e)).1
        rw [show r.index = k by simpa using List.find?_some e] at this
        exact Int.mul_nonneg (by simpa [lowest, e] using this) (ih fun k m => known k (.tail _ m))
  | cons r left ih =>
    obtain ⟨⟨low, high⟩, some⟩ := List.forall_mem_cons.1 some
    rw [neverNegative] at h
    split at h
    · exact ih h some
    rename_i top e
    have := high top (Option.filter_eq_some_iff.1 e).1
    have := ih (List.all_eq_true.1 h (w r.index - r.least).toNat (List.mem_range.2 (by omega))) some
    rw [value_subst] at this
    refine Int.le_trans this (Int.le_of_eq (congrArg (p.value ·) (funext fun k => ?_)))
    split
    · subst k; rw [value_number]; omega
    · simp

end ExactRetarget.Checker.Sizes
