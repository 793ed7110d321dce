import Checker.Evident

/-! # Regions of known signs, how to see that one is empty, and computations that ask for signs -/

namespace ExactRetarget.Checker.Linear

open Spec Signs Form
open Lean.Grind hiding of_decide_eq_true not_and not_or

variable {K : Type} [OrderedField K] [Exp K] {w : Nat} {L : Bool} {θ : Place K w L}

def normal (F : Form w L) : Form w L := if F.lead = 1 then F else F.scale F.lead⁻¹

theorem hold_normal {s : Signs} {F : Form w L} : (s.times (ofNumber F.lead)).Hold ((normal F).value θ) ↔ s.Hold (F.value θ) := by
  have one := congrArg (embed (K := K)) (Rat.inv_mul_cancel _ F.lead_ne)
  rw [embed_mul, embed_one] at one
  have e : (normal F).value θ * embed F.lead = F.value θ := by
    unfold normal; split
    · rename_i h; rw [h, embed_one, Semiring.mul_one]
    · rw [value_scale]; grind
  have ne : (embed F.lead : K) ≠ 0 := by rw [← embed_zero, Ne, embed_inj]; exact F.lead_ne
  refine ⟨fun h => ((h.times (hold_number F.lead)).cast e).within ?_, fun h => (h.div (hold_number F.lead)).cast ?_⟩
  · rcases Std.lt_trichotomy F.lead 0 with h | h | h
    · simp [Signs.times, ofNumber, within, h, F.lead_ne, Rat.not_lt.2 (Rat.le_of_lt h)]
    · exact absurd h F.lead_ne
    · simp [Signs.times, ofNumber, within, h, F.lead_ne, Rat.not_lt.2 (Rat.le_of_lt h)]
  · rw [← e, Field.div_eq_mul_inv, Semiring.mul_assoc, Field.mul_inv_cancel ne, Semiring.mul_one]

/-- Normal forms, with the signs that each may have. The first entry for a form is its narrowest. -/
abbrev Region (w : Nat) (L : Bool) := List (Form w L × Signs)

def Region.Holds (θ : Place K w L) (R : Region w L) : Prop := ∀ fact ∈ R, fact.2.Hold (fact.1.value θ)

def Region.given (R : Region w L) (F : Form w L) : Signs := ((R.lookup (normal F)).getD any).times (ofNumber F.lead)

def Region.known (R : Region w L) (F : Form w L) : Signs := (R.given F).meet F.evident

def fact (F : Form w L) (s : Signs) : Form w L × Signs := (normal F, s.times (ofNumber F.lead))

def Region.narrow (R : Region w L) (F : Form w L) (s : Signs) : Region w L := fact F s :: R

variable {R : Region w L}

theorem Region.Holds.given (h : R.Holds θ) (F) : (R.given F).Hold (F.value θ) := by
  have : ((R.lookup (normal F)).getD any).Hold ((normal F).value θ) := by
    cases e : R.lookup (normal F) with
    | none => exact hold_any
    | some s =>
      obtain ⟨_, _, rfl, -⟩ := List.lookup_eq_some_iff.1 e
      exact h (normal F, s) (by simp)
  refine hold_normal.1 (this.within ?_)
  rw [Region.given]
  rcases Std.lt_trichotomy F.lead 0 with h | h | h
  · simp [Signs.times, ofNumber, within, h, F.lead_ne, Rat.not_lt.2 (Rat.le_of_lt h)]
  · exact absurd h F.lead_ne
  · simp [Signs.times, ofNumber, within, h, F.lead_ne, Rat.not_lt.2 (Rat.le_of_lt h)]

theorem Region.Holds.known (h : R.Holds θ) (F) : (R.known F).Hold (F.value θ) := (h.given F).meet hold_evident

theorem Region.Holds.narrow (h : R.Holds θ) {F : Form w L} {s : Signs} (k : s.Hold (F.value θ)) : (R.narrow F s).Holds θ :=
  List.forall_mem_cons.2 ⟨hold_normal.2 k, h⟩

/-! ## Farkas sums, and Fourier–Motzkin elimination -/

/-- A form that is at least 0, and whether it is above 0. -/
abbrev Row (w : Nat) (L : Bool) := Form w L × Bool

def Row.Holds (θ : Place K w L) (r : Row w L) : Prop := Signs.Hold ⟨false, !r.2, true⟩ (r.1.value θ)

def Row.absurd : Row w L → Bool
  | (.number c, strict) => !Signs.has ⟨false, !strict, true⟩ c
  | _ => false

theorem Row.Holds.possible {r : Row w L} (h : r.Holds θ) : ¬r.absurd := by
  unfold Row.absurd; split
  · simp [(hold_embed ..).1 h]
  · nofun

def Row.add (r s : Row w L) : Row w L := (r.1.plus s.1, r.2 || s.2)

theorem Row.Holds.add {r s : Row w L} (h : r.Holds θ) (k : s.Holds θ) : (r.add s).Holds θ :=
  ((Hold.plus h k).cast value_plus.symm).within (by simp only [Row.add]; cases r.2 <;> cases s.2 <;> rfl)

/-- The multiple of a form with these signs, if that is at least 0. -/
def multiple (a : Rat) (F : Form w L) (s : Signs) : Option (Row w L) :=
  let t := (ofNumber a).times s
  if t.negative then none else some (F.scale a, !t.zero)

theorem multiple_holds {a s r} {F : Form w L} (h : multiple a F s = some r) (k : s.Hold (F.value θ)) : r.Holds θ := by
  obtain ⟨n, e⟩ := Option.ite_none_left_eq_some.1 h
  cases e
  exact (((hold_number a).times k).cast (value_scale _).symm).within (by simpa [within] using n)

def Region.farkas (R : Region w L) : List (Form w L × Rat) → Option (Row w L)
  | [] => some (.number 0, false)
  | (F, a) :: rest => do some ((← multiple a F (R.known F)).add (← R.farkas rest))

theorem Region.Holds.farkas (h : R.Holds θ) {terms r} (e : R.farkas terms = some r) : r.Holds θ := by
  induction terms generalizing r with
  | nil => cases e; simp [Row.Holds, value, Hold]
  | cons term rest ih =>
    simp only [Region.farkas, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq] at e
    obtain ⟨_, a, _, b, rfl⟩ := e
    exact (multiple_holds a (h.known _)).add (ih b)

def coefficient (x : Form w L) : Form w L → Rat
  | .add c y rest => if x = y then c else coefficient x rest
  | _ => 0

/-- Whether eliminating one summand after another gives an absurd row. It gives up on more than `most` new rows. -/
def eliminates (most : Nat) : (fuel : Nat) → List (Row w L) → Bool
  | 0, _ => false
  | fuel + 1, rows =>
    rows.any Row.absurd || (rows.findSome? fun | (.add _ x _, _) => some x | _ => none).any fun x =>
      let side (sign : Rat) := rows.filterMap fun r =>
        if 0 < sign * coefficient x r.1 then multiple (sign / coefficient x r.1) r.1 ⟨false, !r.2, true⟩ else none
      let (ups, downs) := ((side 1).eraseDups, (side (-1)).eraseDups)
      ups.length * downs.length ≤ most &&
        eliminates most fuel ((ups.flatMap fun r => downs.map r.add) ++ rows.filter (coefficient x ·.1 = 0))

theorem eliminates_sound {most fuel} {rows : List (Row w L)} (h : ∀ r ∈ rows, r.Holds θ) : ¬eliminates most fuel rows := by
  induction fuel generalizing rows with
  | zero => nofun
  | succ fuel ih =>
    simp only [eliminates, Bool.or_eq_true, Option.any_eq_true, Bool.and_eq_true, not_or]
    refine ⟨fun e => (List.any_eq_true.1 e).elim fun r m => (h r m.1).possible m.2, fun ⟨_, _, _, e⟩ => ih (fun r m => ?_) e⟩
    simp only [List.mem_eraseDups, List.mem_append, List.mem_filter, List.mem_flatMap, List.mem_map, List.mem_filterMap,
      Option.ite_none_right_eq_some] at m
    obtain ⟨_, ⟨a, ma, -, ea⟩, _, ⟨b, mb, -, eb⟩, rfl⟩ | m := m
    · exact (multiple_holds ea (h a ma)).add (multiple_holds eb (h b mb))
    · exact h r m.1

def Region.empty (R : Region w L) (most := 900) : Bool :=
  eliminates most 1000 (R.flatMap fun fact => [1, -1].filterMap (multiple · fact.1 fact.2))

theorem Region.Holds.inhabited {most} (h : R.Holds θ) : ¬R.empty most := eliminates_sound (θ := θ) fun r m => by
  obtain ⟨fact, listed, m⟩ := List.mem_flatMap.1 m
  obtain ⟨_, -, e⟩ := List.mem_filterMap.1 m
  exact multiple_holds e (h fact listed)

/-! ## Computations that ask for signs -/

inductive Fork (w : Nat) (L : Bool) (α : Type)
  | leaf (a : α)
  /-- The next step depends on more than signs. -/
  | stuck
  | ask (s : Signs) (F : Form w L) (next : Bool → Fork w L α)

namespace Fork

variable {α β : Type}

def bind : Fork w L α → (α → Fork w L β) → Fork w L β
  | leaf a, g => g a
  | stuck, _ => stuck
  | ask s F next, g => ask s F fun b => (next b).bind g

instance : Monad (Fork w L) where
  pure := leaf
  bind := bind

/-- At θ it ends with this result. -/
def Gives (θ : Place K w L) (a : α) : Fork w L α → Prop
  | leaf b => b = a
  | stuck => False
  | ask s F next => s.Hold (F.value θ) ∧ (next true).Gives θ a ∨ ¬s.Hold (F.value θ) ∧ (next false).Gives θ a

@[simp] theorem gives_pure {a b : α} : Gives θ a (pure b) ↔ b = a := .rfl

theorem gives_bind {t : Fork w L α} {g : α → Fork w L β} {b} : (t >>= g).Gives θ b ↔ ∃ a, t.Gives θ a ∧ (g a).Gives θ b := by
  show (t.bind g).Gives θ b ↔ _
  induction t with
  | leaf | stuck => simp [bind, Gives]
  | ask s F next ih => by_cases h : s.Hold (F.value θ) <;> simp [bind, Gives, h, ih]

/-- A question whose two branches are already built, so that a tree that is run many times is built once. -/
@[noinline] def branch (s : Signs) (F : Form w L) (yes no : Fork w L α) : Fork w L α :=
  ask (s.times (ofNumber F.lead)) (normal F) fun b => if b then yes else no

theorem gives_branch {s F} {yes no : Fork w L α} {a} :
    (branch s F yes no).Gives θ a ↔ s.Hold (F.value θ) ∧ yes.Gives θ a ∨ ¬s.Hold (F.value θ) ∧ no.Gives θ a := by
  simp [branch, Gives, hold_normal]

def others (s : Signs) : Signs := ⟨!s.negative, !s.zero, !s.positive⟩

omit [Exp K] in
theorem hold_others {s : Signs} {x : K} : (others s).Hold x ↔ ¬s.Hold x := by grind [Hold, others]

/-- The result, if every sign that it asks for is evident. -/
def run : Fork w L α → Option α
  | leaf a => some a
  | stuck => none
  | ask s F next =>
    let k := F.evident
    if k.within s then (next true).run else if k.within (others s) then (next false).run else none

theorem run_gives {t : Fork w L α} {a} (h : t.run = some a) : t.Gives θ a := by
  induction t with
  | leaf => exact Option.some.inj h
  | stuck => cases h
  | ask s F next ih =>
    simp only [run] at h
    split at h; exact .inl ⟨hold_evident.within ‹_›, ih _ h⟩
    split at h; exact .inr ⟨hold_others.1 (hold_evident.within ‹_›), ih _ h⟩
    cases h

/-- The convex parts of a set of signs. -/
def convex (s : Signs) : List Signs :=
  if s.zero then [s] else (if s.negative then [above.flip] else []) ++ if s.positive then [above] else []

omit [Exp K] in
theorem convex_covers {s : Signs} {x : K} (h : s.Hold x) : ∃ t ∈ convex s, t.Hold x := by
  unfold convex; split
  · exact ⟨s, by simp, h⟩
  · rcases h with h | h | h <;> simp_all [Hold, above, Signs.flip]

/-- The fuel that is left, if it gives `true` at every point of the region. Only a `deep` run looks for empty regions,
and it looks harder before it gives up. -/
def always (deep : Bool) : Fork w L Bool → Region w L → (fuel : Nat) → Option Nat
  | leaf b, R, fuel => if b then some fuel else if deep && R.empty 100000 then some (fuel - 2000) else none
  | stuck, _, _ => none
  | ask s F next, R, fuel =>
    let k := R.known F
    if deep && fuel = 0 then none
    else if k.within s then (next true).always deep R (fuel - 1)
    else if k.within (others s) then (next false).always deep R (fuel - 1)
    else ((convex (k.meet s)).map (true, ·) ++ (convex (k.meet (others s))).map (false, ·)).foldlM (init := fuel)
      fun fuel (answer, part) =>
        let smaller := R.narrow F part
        if deep && smaller.empty then some (fuel - 20) else (next answer).always deep smaller (fuel - 20)

theorem each_step {g : Nat → α → Option Nat} {xs : List α} {n m} (h : xs.foldlM g n = some m) : ∀ a ∈ xs, ∃ n m, g n a = some m := by
  induction xs generalizing n with
  | nil => nofun
  | cons x rest ih =>
    rw [List.foldlM_cons] at h
    obtain ⟨_, a, b⟩ := Option.bind_eq_some_iff.1 h
    exact List.forall_mem_cons.2 ⟨⟨_, _, a⟩, ih b⟩

theorem always_gives {t : Fork w L Bool} {deep fuel left} (h : t.always deep R fuel = some left) (inR : R.Holds θ) :
    t.Gives θ true := by
  induction t generalizing R fuel left with
  | leaf b => cases b <;> simp_all [always, Gives, inR.inhabited]
  | stuck => cases h
  | ask s F next ih =>
    simp only [always] at h
    split at h; cases h
    split at h; exact .inl ⟨(inR.known F).within ‹_›, ih _ h inR⟩
    split at h; exact .inr ⟨hold_others.1 ((inR.known F).within ‹_›), ih _ h inR⟩
    have branch {answer part} (m : (answer, part) ∈ (convex ((R.known F).meet s)).map (true, ·) ++
        (convex ((R.known F).meet (others s))).map (false, ·)) (k : Signs.Hold part (F.value θ)) : (next answer).Gives θ true := by
      obtain ⟨_, _, e⟩ := each_step h (answer, part) m
      simp only [Bool.and_eq_true, (inR.narrow k).inhabited] at e
      exact ih _ (by simpa using e) (inR.narrow k)
    by_cases yes : s.Hold (F.value θ)
    · obtain ⟨part, m, k⟩ := convex_covers ((inR.known F).meet yes)
      exact .inl ⟨yes, branch (by simpa using m) k⟩
    · obtain ⟨part, m, k⟩ := convex_covers ((inR.known F).meet (hold_others.2 yes))
      exact .inr ⟨yes, branch (by simpa using m) k⟩

def throughout (t : Fork w L Bool) (R : Region w L) (deep := false) : Bool := (t.always deep R 4000000).isSome

theorem throughout_gives {t : Fork w L Bool} {deep} (h : t.throughout R deep) (inR : R.Holds θ) : t.Gives θ true :=
  (Option.isSome_iff_exists.1 h).elim fun _ e => always_gives e inR

end Fork

end ExactRetarget.Checker.Linear
