import Checker.Flips

/-! # Cutting the options into pieces of one weight, so that sets can be compared piece by piece -/

namespace ExactRetarget.Checker.Evened

open Spec Lean.Grind

variable {K : Type} [OrderedField K] {d f : Nat} {unit : Rat} {drops : Bool}

def count (unit : Rat) (o : Choice d) : Nat := (o.weight / unit).num.toNat

def piece (unit : Rat) (o : Choice d) : Choice d := { o with weight := unit }

def cut (unit : Rat) (options : List (Choice d)) : List (Choice d) :=
  options.flatMap fun o => List.replicate (count unit o) (piece unit o)

/-- Whether it has no `greatest` or `least`, and so does not see an option of weight 0. -/
def summing {w : Nat} : Score w → Bool
  | .greatest .. | .least .. => false
  | .number _ | .outcome _ | .utility _ | .mark _ => true
  | .exp x | .log x | .sum _ x => summing x
  | .add x y | .sub x y | .mul x y | .div x y | .pow x y | .max x y | .min x y | .compare _ x y => summing x && summing y
  | .ite x y z => summing x && summing y && summing z

def Divides (unit : Rat) (drops : Bool) (options : List (Choice d)) : Prop :=
  ∀ o ∈ options, (drops = false → 0 < count unit o) ∧ count unit o * unit = o.weight

instance (options : List (Choice d)) : Decidable (Divides unit drops options) := by unfold Divides; infer_instance

theorem members_cut (X C : List (Choice d)) (s) : members (cut unit X) (cut unit C) s = cut unit (members X C s) := by
  cases s <;> simp only [members]
  all_goals
    induction C with
    | nil => rfl
    | cons o rest ih => simp only [cut, List.filter_cons] at ih ⊢; split <;> simp_all [piece]

theorem sum_cut {options : List (Choice d)} (h : Divides unit drops options) (g : Choice d → K) :
    ((cut unit options).map fun o => embed o.weight * g o).sum = (options.map fun o => embed o.weight * g (piece unit o)).sum := by
  induction options with
  | nil => rfl
  | cons o rest ih =>
    obtain ⟨⟨-, whole⟩, others⟩ := List.forall_mem_cons.1 h
    rw [cut, List.flatMap_cons, sum_joined, ← cut, ih others, List.map_cons, List.sum_cons, ← whole]
    congr 1
    clear whole
    induction count unit o with
    | zero => simp [Semiring.zero_mul]
    | succ n ih =>
      rw [List.replicate_succ, List.map_cons, List.sum_cons, ih, show ((n + 1 : Nat) : Rat) * unit = unit + n * unit by grind,
        embed_add, Semiring.right_distrib]; rfl

theorem greatest_cut {options : List (Choice d)} (h : Divides unit false options) (g : Choice d → K) :
    greatest ((cut unit options).map g) = greatest (options.map fun o => g (piece unit o)) := by
  by_cases none : options = []
  · rw [none]; rfl
  have there {o} (m : o ∈ options) : piece unit o ∈ cut unit options :=
    List.mem_flatMap.2 ⟨o, m, List.mem_replicate.2 ⟨Nat.ne_of_gt ((h o m).1 rfl), rfl⟩⟩
  obtain ⟨_, some⟩ := List.exists_mem_of_ne_nil _ none
  refine Std.le_antisymm (greatest_le (List.ne_nil_of_mem (there some)) fun _ m => ?_) (greatest_le none fun _ m => le_greatest (there m) g)
  obtain ⟨o, listed, copy⟩ := List.mem_flatMap.1 m
  exact List.eq_of_mem_replicate copy ▸ le_greatest listed fun o => g (piece unit o)

variable [Exp K] {p : Point K d} {v : Point K f}

theorem value_cut {X C : List (Choice d)} (h : ∀ s, Divides unit drops (members X C s)) (x : Score (d + f))
    (blind : drops → summing x) (visiting) :
    x.value (cut unit X) (cut unit C) p v (visiting.map (piece unit)) = x.value X C p v visiting := by
  induction x generalizing visiting <;> simp only [summing, Bool.and_eq_true, imp_and, Bool.false_eq_true, imp_false, Bool.not_eq_true] at blind
  case ite t x y => rw [Score.value, Score.value, t blind.1.1, x blind.1.2, y blind.2]
  case sum s _ body => simp only [Score.value, members_cut, sum_cut (h s), ← body blind, List.map_cons]
  case greatest s _ body => subst blind; simp only [Score.value, members_cut, greatest_cut (h s), ← body nofun, List.map_cons]
  case least s _ body =>
    subst blind
    simp only [Score.value, least, List.map_map, Function.comp_def, members_cut, greatest_cut (h s), ← body nofun, List.map_cons]
  case utility | mark => simp [Score.value, Function.comp_def, piece]
  case number | outcome => rfl
  case exp x | log x => rw [Score.value, Score.value, x blind]
  all_goals rename_i x y; rw [Score.value, Score.value, x blind.1, y blind.2]

def problem (P : Problem d f) (unit : Rat) : Problem d f := { P with options := cut unit P.options }

/-- Cutting changes no value. -/
def cuts (P : Problem d f) (unit : Rat) : Bool :=
  match P.rule with
  | .score a b => Divides unit (summing a && summing b) P.options
  | _ => false

theorem shares_cut {P : Problem d f} (h : cuts P unit) :
    Linear.shares (problem P unit) v p = Linear.shares P v p ∧ who (problem P unit) v p = who P v p := by
  unfold cuts at h
  split at h
  case h_2 => cases h
  rename_i a b rule
  rw [decide_eq_true_eq] at h
  have part (g) : Divides unit _ (P.options.filter g) := fun o m => h o (List.mem_filter.1 m).1
  have value (g x blind) := value_cut (X := P.options.filter g) (C := P.options) (p := p) (v := v)
    (fun s => by cases s <;> first | exact part _ | exact h) x blind []
  have A := members_cut (unit := unit) [] P.options .A
  have B := members_cut (unit := unit) [] P.options .B
  simp only [members] at A B
  simp only [Linear.shares, who, problem, rule, A, B, ← value _ a fun h => (Bool.and_eq_true_iff.1 h).1,
    ← value _ b fun h => (Bool.and_eq_true_iff.1 h).2, List.map_nil, and_self]

theorem flips {P : Problem d f} {ψ} (h : cuts P unit) (flips : Flips (problem P unit) ψ) : Flips P ψ := by
  intro K _ _ laws v p
  rw [← (shares_cut h).2, ← (shares_cut h).2]
  exact flips K laws v p

/-- The greatest common divisor of the weights, if they differ, and that gives few pieces. -/
def unitOf (P : Problem d f) : Option Rat :=
  let unit : Rat := P.options.foldl (·.gcd ·.weight.num.natAbs) (0 : Nat) / P.options.foldl (·.lcm ·.weight.den) (1 : Nat)
  if P.options.any (count unit · != 1) ∧ (P.options.map (count unit)).sum ≤ 2000 ∧ cuts P unit then some unit else none

theorem unitOf_cuts {P : Problem d f} (h : unitOf P = some unit) : cuts P unit := by
  obtain ⟨all, e⟩ := Option.ite_none_right_eq_some.1 h
  exact Option.some.inj e ▸ all.2.2

end ExactRetarget.Checker.Evened
