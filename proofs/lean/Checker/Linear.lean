import Checker.Flips

/-! # Linear forms, regions of known signs, and how to see that a region is empty -/

namespace ExactRetarget.Checker.Linear

open Spec Signs
open Lean.Grind hiding of_decide_eq_true not_and not_or

variable {K : Type} [OrderedField K] {w : Nat} {θ : Point K w}

structure Form (w : Nat) where
  x : Vector Rat w
  c : Rat
  deriving DecidableEq

namespace Form

def of (x : Point Rat w) (c : Rat) : Form w := ⟨.ofFn x, c⟩
def number (c : Rat) : Form w := of (fun _ => 0) c
def scale (a : Rat) (F : Form w) : Form w := of (fun i => a * F.x[i]) (a * F.c)
def add (F G : Form w) : Form w := of (fun i => F.x[i] + G.x[i]) (F.c + G.c)
def sub (F G : Form w) : Form w := F.add (G.scale (-1))
def constant (F : Form w) : Bool := F.x.all (· = 0)
/-- The form at ψ·θ, as one at θ. -/
def pull (ψ : Perm w) (F : Form w) : Form w := of (ψ.inv.move (F.x[·])) F.c

noncomputable def value (θ : Point K w) (F : Form w) : K := dot (F.x[·]) θ + embed F.c

variable {F G : Form w}

theorem value_of (x c) : (of x c).value θ = dot x θ + embed c := by simp [of, value]
theorem value_number (c) : (number c).value θ = embed c := by rw [number, value_of, dot_nothing, AddCommMonoid.zero_add]
theorem value_scale (a) : (F.scale a).value θ = embed a * F.value θ := by
  rw [scale, value_of, dot_scaled, value, embed_mul, Semiring.left_distrib]
theorem value_add : (F.add G).value θ = F.value θ + G.value θ := by rw [add, value_of, dot_added, value, value, embed_add]; grind
theorem value_sub : (F.sub G).value θ = F.value θ - G.value θ := by rw [sub, value_add, value_scale, embed_neg, embed_one]; grind
theorem value_pull (ψ) : (F.pull ψ).value θ = F.value (ψ.move θ) := by rw [pull, value_of, value, dot_move]
theorem value_constant (h : F.constant) : F.value θ = embed F.c := by
  have : (fun i : Fin w => F.x[i]) = fun _ => 0 := funext fun i => by simp [constant] at h; exact h i i.2
  rw [value, this, dot_nothing, AddCommMonoid.zero_add]

/-- The first coefficient that is not 0. -/
def lead (F : Form w) : Rat := (F.x.toArray.find? (· != 0)).getD 1

theorem lead_ne : F.lead ≠ 0 := by
  unfold lead
  cases e : F.x.toArray.find? (· != 0) with
  | none => simp
  | some a => simpa using Array.find?_some e

def normal (F : Form w) : Form w := F.scale F.lead⁻¹

theorem value_normal : F.normal.value θ * embed F.lead = F.value θ := by
  have := congrArg (embed (K := K)) (Rat.inv_mul_cancel _ F.lead_ne)
  rw [embed_mul, embed_one] at this
  rw [normal, value_scale]; grind

end Form

/-- Normal forms, with the signs that each may have. The first entry for a form is its narrowest. -/
abbrev Region (w : Nat) := List (Form w × Signs)

def Region.Holds (θ : Point K w) (R : Region w) : Prop := ∀ fact ∈ R, fact.2.Hold (fact.1.value θ)

def Region.known (R : Region w) (F : Form w) : Signs :=
  if F.constant then ofNumber F.c else ((R.lookup F.normal).getD any).times (ofNumber F.lead)

def Region.narrow (R : Region w) (F : Form w) (s : Signs) : Region w := (F.normal, (ofNumber F.lead⁻¹).times s) :: R

variable {R : Region w}

theorem Region.Holds.known (h : R.Holds θ) (F) : (R.known F).Hold (F.value θ) := by
  unfold Region.known; split
  · exact Form.value_constant (θ := θ) ‹_› ▸ hold_number _
  refine (Hold.times ?_ (hold_number _)).cast Form.value_normal
  cases e : R.lookup F.normal with
  | none => exact hold_any
  | some s =>
    obtain ⟨_, _, rfl, -⟩ := List.lookup_eq_some_iff.1 e
    exact h (F.normal, s) (by simp)

theorem Region.Holds.narrow (h : R.Holds θ) {F : Form w} {s : Signs} (k : s.Hold (F.value θ)) : (R.narrow F s).Holds θ :=
  List.forall_mem_cons.2 ⟨((hold_number _).times k).cast (Form.value_scale _).symm, h⟩

/-! ## Farkas sums, and Fourier–Motzkin elimination -/

/-- A form that is at least 0, and whether it is above 0. -/
abbrev Row (w : Nat) := Form w × Bool

def Row.Holds (θ : Point K w) (r : Row w) : Prop := Signs.Hold ⟨false, !r.2, true⟩ (r.1.value θ)

def Row.absurd (r : Row w) : Bool := r.1.constant && !Signs.has ⟨false, !r.2, true⟩ r.1.c

theorem Row.Holds.possible {r : Row w} (h : r.Holds θ) : ¬r.absurd := by
  simp only [Row.absurd, Bool.and_eq_true, not_and]
  intro c; rw [Row.Holds, Form.value_constant c, hold_embed] at h; simp [h]

def Row.add (r s : Row w) : Row w := (r.1.add s.1, r.2 || s.2)

theorem Row.Holds.add {r s : Row w} (h : r.Holds θ) (k : s.Holds θ) : (r.add s).Holds θ :=
  ((Hold.plus h k).cast Form.value_add.symm).within (by simp only [Row.add]; cases r.2 <;> cases s.2 <;> rfl)

/-- The multiple of a form with these signs, if that is at least 0. -/
def multiple (a : Rat) (F : Form w) (s : Signs) : Option (Row w) :=
  let t := (ofNumber a).times s
  if t.negative then none else some (F.scale a, !t.zero)

theorem multiple_holds {a F s r} (h : multiple a F s = some r) (k : s.Hold (F.value θ)) : r.Holds θ := by
  obtain ⟨n, e⟩ := Option.ite_none_left_eq_some.1 h
  cases e
  exact (((hold_number a).times k).cast (Form.value_scale _).symm).within (by simpa [within] using n)

def Region.farkas (R : Region w) : List (Form w × Rat) → Option (Row w)
  | [] => some (.number 0, false)
  | (F, a) :: rest => do some ((← multiple a F (R.known F)).add (← R.farkas rest))

theorem Region.Holds.farkas (h : R.Holds θ) {terms r} (e : R.farkas terms = some r) : r.Holds θ := by
  induction terms generalizing r with
  | nil => cases e; simp [Row.Holds, Form.value_number, Hold]
  | cons term rest ih =>
    simp only [Region.farkas, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq] at e
    obtain ⟨_, a, _, b, rfl⟩ := e
    exact (multiple_holds a (h.known _)).add (ih b)

/-- Whether eliminating these coordinates, in turn, gives an absurd row. It gives up on too many rows. -/
def eliminates : List (Fin w) → List (Row w) → Bool
  | [], rows => rows.any Row.absurd
  | i :: rest, rows =>
    let side (sign : Rat) := rows.filterMap fun r =>
      if 0 < sign * r.1.x[i] then multiple (sign / r.1.x[i]) r.1 ⟨false, !r.2, true⟩ else none
    let (ups, downs) := (side 1, side (-1))
    rows.any Row.absurd || ups.length * downs.length ≤ 400 &&
      eliminates rest (rows.filter (·.1.x[i] = 0) ++ ups.flatMap fun r => downs.map r.add).eraseDups

theorem eliminates_sound {order} {rows : List (Row w)} (h : ∀ r ∈ rows, r.Holds θ) : ¬eliminates order rows := by
  have none {rows : List (Row w)} (h : ∀ r ∈ rows, r.Holds θ) : ¬rows.any Row.absurd :=
    fun e => (List.any_eq_true.1 e).elim fun r m => (h r m.1).possible m.2
  induction order generalizing rows with
  | nil => exact none h
  | cons i rest ih =>
    simp only [eliminates, Bool.or_eq_true, Bool.and_eq_true, not_or]
    refine ⟨none h, fun e => ih (fun r m => ?_) e.2⟩
    simp only [List.mem_eraseDups, List.mem_append, List.mem_filter, List.mem_flatMap, List.mem_map, List.mem_filterMap,
      Option.ite_none_right_eq_some] at m
    obtain m | ⟨_, ⟨a, ma, -, ea⟩, _, ⟨b, mb, -, eb⟩, rfl⟩ := m
    · exact h r m.1
    · exact (multiple_holds ea (h a ma)).add (multiple_holds eb (h b mb))

def Region.empty (R : Region w) : Bool :=
  eliminates (List.finRange w) (R.flatMap fun fact => [1, -1].filterMap (multiple · fact.1 fact.2))

theorem Region.Holds.inhabited (h : R.Holds θ) : ¬R.empty := eliminates_sound (θ := θ) fun r m => by
  obtain ⟨fact, listed, m⟩ := List.mem_flatMap.1 m
  obtain ⟨_, -, e⟩ := List.mem_filterMap.1 m
  exact multiple_holds e (h fact listed)

/-! ## Computations that ask for signs -/

inductive Fork (w : Nat) (α : Type)
  | leaf (a : α)
  /-- The next step is not linear. -/
  | stuck
  | ask (s : Signs) (F : Form w) (next : Bool → Fork w α)

namespace Fork

variable {α β : Type}

def bind : Fork w α → (α → Fork w β) → Fork w β
  | leaf a, g => g a
  | stuck, _ => stuck
  | ask s F next, g => ask s F fun b => (next b).bind g

instance : Monad (Fork w) where
  pure := leaf
  bind := bind

def pull (ψ : Perm w) : Fork w α → Fork w α
  | ask s F next => ask s (F.pull ψ) fun b => (next b).pull ψ
  | t => t

/-- At θ it ends with this result. -/
def Gives (θ : Point K w) (a : α) : Fork w α → Prop
  | leaf b => b = a
  | stuck => False
  | ask s F next => s.Hold (F.value θ) ∧ (next true).Gives θ a ∨ ¬s.Hold (F.value θ) ∧ (next false).Gives θ a

@[simp] theorem gives_pure {a b : α} : Gives θ a (pure b) ↔ b = a := .rfl

theorem gives_bind {t : Fork w α} {g : α → Fork w β} {b} : (t >>= g).Gives θ b ↔ ∃ a, t.Gives θ a ∧ (g a).Gives θ b := by
  show (t.bind g).Gives θ b ↔ _
  induction t with
  | leaf | stuck => simp [bind, Gives]
  | ask s F next ih => by_cases h : s.Hold (F.value θ) <;> simp [bind, Gives, h, ih]

theorem gives_pull {t : Fork w α} {ψ a} : (t.pull ψ).Gives θ a ↔ t.Gives (ψ.move θ) a := by
  induction t <;> simp [pull, Gives, Form.value_pull, *]

/-- The convex parts of a set of signs. -/
def convex (s : Signs) : List Signs :=
  if s.zero then [s] else (if s.negative then [above.flip] else []) ++ if s.positive then [above] else []

theorem convex_covers {s : Signs} {x : K} (h : s.Hold x) : ∃ t ∈ convex s, t.Hold x := by
  unfold convex; split
  · exact ⟨s, by simp, h⟩
  · rcases h with h | h | h <;> simp_all [Hold, above, Signs.flip]

/-- The fuel that is left, if it gives `true` at every point of the region. -/
def always : Fork w Bool → Region w → (fuel : Nat) → Option Nat
  | leaf b, _, fuel => if b then some fuel else none
  | stuck, _, _ => none
  | ask s F next, R, fuel =>
    let k := R.known F
    let other : Signs := ⟨!s.negative, !s.zero, !s.positive⟩
    if fuel = 0 then none
    else if k.within s then (next true).always R (fuel - 1)
    else if k.within other then (next false).always R (fuel - 1)
    else ((convex (k.meet s)).map (true, ·) ++ (convex (k.meet other)).map (false, ·)).foldlM (init := fuel)
      fun fuel (answer, part) =>
        let smaller := R.narrow F part
        if smaller.empty then some (fuel - 20) else (next answer).always smaller (fuel - 20)

theorem each_step {g : Nat → α → Option Nat} {xs : List α} {n m} (h : xs.foldlM g n = some m) : ∀ a ∈ xs, ∃ n m, g n a = some m := by
  induction xs generalizing n with
  | nil => nofun
  | cons x rest ih =>
    rw [List.foldlM_cons] at h
    obtain ⟨_, a, b⟩ := Option.bind_eq_some_iff.1 h
    exact List.forall_mem_cons.2 ⟨⟨_, _, a⟩, ih b⟩

theorem always_gives {t : Fork w Bool} {fuel left} (h : t.always R fuel = some left) (inR : R.Holds θ) : t.Gives θ true := by
  induction t generalizing R fuel left with
  | leaf b => cases b <;> simp_all [always, Gives]
  | stuck => cases h
  | ask s F next ih =>
    have other : Signs.Hold ⟨!s.negative, !s.zero, !s.positive⟩ (F.value θ) ↔ ¬s.Hold (F.value θ) := by
      clear ih h; grind [Hold]
    simp only [always] at h
    split at h; cases h
    split at h; exact .inl ⟨(inR.known F).within ‹_›, ih _ h inR⟩
    split at h; exact .inr ⟨other.1 ((inR.known F).within ‹_›), ih _ h inR⟩
    have branch {answer part} (m : (answer, part) ∈ (convex ((R.known F).meet s)).map (true, ·) ++
        (convex ((R.known F).meet ⟨!s.negative, !s.zero, !s.positive⟩)).map (false, ·)) (k : Signs.Hold part (F.value θ)) : (next answer).Gives θ true := by
      obtain ⟨_, _, e⟩ := each_step h (answer, part) m
      simp only [if_neg (inR.narrow k).inhabited] at e
      exact ih _ e (inR.narrow k)
    by_cases yes : s.Hold (F.value θ)
    · obtain ⟨part, m, k⟩ := convex_covers ((inR.known F).meet yes)
      exact .inl ⟨yes, branch (by simpa using m) k⟩
    · obtain ⟨part, m, k⟩ := convex_covers ((inR.known F).meet (other.2 yes))
      exact .inr ⟨yes, branch (by simpa using m) k⟩

def throughout (t : Fork w Bool) (R : Region w) : Bool := (t.always R 2000000).isSome

theorem throughout_gives {t : Fork w Bool} (h : t.throughout R) (inR : R.Holds θ) : t.Gives θ true :=
  (Option.isSome_iff_exists.1 h).elim fun _ e => always_gives e inR

end Fork

/-! ## Proofs by splits -/

def formOf (w : Nat) (t : Term) : Form w := .of (fun i => (t.coefficients.lookup i.val).getD 0) t.constant

/-- Whether the steps close every region of the stack, with `done` as the goal. -/
def closes (form : Nat → Form w) (done : Option Nat → Region w → Bool) : List Step → List (Region w) → Bool
  | [], stack => stack.isEmpty
  | .done note :: steps, R :: stack => done note R && closes form done steps stack
  | .absurd terms :: steps, R :: stack =>
    terms.all (·.2 != 0) && (R.farkas (terms.map fun (i, a) => (form i, a))).any Row.absurd && closes form done steps stack
  | .split parts i :: steps, R :: stack =>
    let left := (parts.map (R.known (form i)).meet).filter (· != ⟨false, false, false⟩)
    parts.any (·.negative) && parts.any (·.zero) && parts.any (·.positive) &&
      closes form done steps (left.map (R.narrow (form i)) ++ stack)
  | _, _ => false

theorem closes_done {form done steps} {stack : List (Region w)} (h : closes form done steps stack) (inR : ∃ R ∈ stack, R.Holds θ) :
    ∃ note R, R.Holds θ ∧ done note R := by
  fun_induction closes form done steps stack
  case case1 => simp_all
  case case5 => cases h
  all_goals
    simp only [Bool.and_eq_true, List.mem_cons, exists_eq_or_imp] at h inR
  case case2 ih => exact inR.elim (⟨_, _, ·, h.1⟩) (ih h.2)
  case case3 ih =>
    obtain ⟨r, e, absurd⟩ := (Option.any_eq_true ..).1 h.1.2
    exact inR.elim (fun k => ((k.farkas e).possible absurd).elim) (ih h.2)
  case case4 parts i _ R _ left ih =>
    refine ih h.2 (inR.elim (fun k => ?_) fun ⟨R, m, k⟩ => ⟨R, List.mem_append_right _ m, k⟩)
    obtain ⟨part, m, has⟩ : ∃ part ∈ parts, part.Hold ((form i).value θ) := by
      obtain ⟨⟨⟨a, b⟩, c⟩, -⟩ := h
      obtain ⟨a, ma, ha⟩ := List.any_eq_true.1 a
      obtain ⟨b, mb, hb⟩ := List.any_eq_true.1 b
      obtain ⟨c, mc, hc⟩ := List.any_eq_true.1 c
      rcases hold_any (x := (form i).value θ) with h | h | h
      · exact ⟨a, ma, .inl ⟨ha, h.2⟩⟩
      · exact ⟨b, mb, .inr (.inl ⟨hb, h.2⟩)⟩
      · exact ⟨c, mc, .inr (.inr ⟨hc, h.2⟩)⟩
    have both := (k.known (form i)).meet has
    exact ⟨_, List.mem_append_left _ (List.mem_map_of_mem (List.mem_filter.2 ⟨List.mem_map_of_mem m,
      bne_iff_ne.2 fun e => by simp [e, Hold] at both⟩)), k.narrow both⟩

def proves (proof : Proof) (start : Region w) (done : Option Nat → Region w → Bool) : Bool :=
  let forms := proof.forms.map (formOf w)
  proof.nodes.isEmpty && closes (forms.getD · (.number 0)) done proof.steps [start]

theorem proves_done {proof done} (h : proves proof R done) (inR : R.Holds θ) : ∃ note R, R.Holds θ ∧ done note R :=
  closes_done (Bool.and_eq_true_iff.1 h).2 ⟨R, by simp, inR⟩

end ExactRetarget.Checker.Linear
