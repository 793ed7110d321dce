import Checker.Closed
import Checker.Literals

/-! # From what a check returns to the theorems of an export -/

namespace ExactRetarget.Checker

open Spec

variable {K : Type} {d f : Nat} {P : Problem d f} {a b : Bound}

/-- Whether the second is a lower bound that the first exceeds, or an upper bound on the degree that exceeds the first. -/
def weakens : Bound → Bound → Bool
  | .degreeAtLeast m, .degreeAtLeast n | .degreeAtMost n, .degreeAtMost m => n ≤ m
  | .tendencyAtLeast m, .tendencyAtLeast n => n ≤ m
  | .neverA, .degreeAtLeast _ | .neverA, .tendencyAtLeast _ => true
  | _, _ => false

theorem fewer {all : Settings K d} {m n} (le : n ≤ m) (h : all.Retargetable m) : all.Retargetable n := fun S hS θ inΘ =>
  let ⟨φ, inG, h⟩ := h S hS θ inΘ
  ⟨fun i => φ (i.castLE le), fun _ => inG _, fun η orbit wins _ => (h η orbit wins _).imp_right <| .imp_right fun h _ η' ne =>
    h _ η' fun e => ne (Fin.ext (congrArg Fin.val e :))⟩

theorem weakens_holds {all : Settings K d} (one : ∀ S, all S → S.G .one) (w : weakens a b) (h : a.Holds all) : b.Holds all := by
  unfold weakens at w
  split at w
  · exact fewer (of_decide_eq_true w) h
  · exact mt (fewer (Nat.succ_le_succ (of_decide_eq_true w))) h
  · intro S hS θ inΘ
    obtain ⟨x, y, a, b, le⟩ := h S hS θ inΘ
    exact ⟨x, y, a, b, Rat.le_trans (Rat.mul_le_mul_of_nonneg_right (of_decide_eq_true w) Rat.natCast_nonneg) le⟩
  · exact fun S hS _ _ => ⟨fun _ => .one, fun _ => one S hS, fun η orbit wins => (h S hS η orbit.1 wins).elim⟩
  · intro S hS θ _
    obtain ⟨y, b⟩ := count_exists S θ .B
    exact ⟨0, y, ⟨[], .nil, rfl, fun η => ⟨nofun, fun k => (h S hS η k.1.1 k.2).elim⟩⟩, b, by simpa using Rat.natCast_nonneg⟩
  · cases w

theorem weakens_generically [OrderedField K] {all : Settings K d} (one : ∀ S, all S → S.G .one) (w : weakens a b)
    (h : a.HoldsGenerically all) : b.HoldsGenerically all := by
  have lower (h : all.Generically a.Holds) : all.Generically b.Holds :=
    h.imp fun _ => weakens_holds (fun _ ⟨S, hS, e⟩ => e ▸ one S hS) w
  unfold weakens at w
  split at w
  case h_2 => exact mt (Exists.imp fun _ => fewer (Nat.succ_le_succ (of_decide_eq_true w))) h
  case h_6 => cases w
  all_goals exact lower h

theorem weakened (h : P.Satisfies a) (w : weakens a b) : P.Satisfies b := by
  intro K _ _ laws unseen
  have h := h K laws unseen
  have either {all : Settings K d} (one : ∀ S, all S → S.G .one) :
      (if P.generic then a.HoldsGenerically all else a.Holds all) → if P.generic then b.HoldsGenerically all else b.Holds all := by
    split; exact weakens_generically one w; exact weakens_holds one w
  dsimp only at h ⊢
  split at h
  · exact either (fun _ ⟨_, _, e⟩ => e ▸ InGroup.one) h
  · exact h.imp_right (either fun _ ⟨_, _, _, _, e⟩ => e ▸ InGroup.one)
  rename_i B _ _
  have at_ (v) := weakens_holds (all := (P.writtenOut B v).settings K (P.writtenOut B v).options fun _ _ => .tie)
    (fun _ ⟨_, _, e⟩ => e ▸ InGroup.one) w
  clear either
  unfold weakens at w
  split at w
  case h_2 => exact Exists.imp at_ h
  case h_6 => cases w
  all_goals exact fun v => at_ v (h v)

/-- Whether the check gives each of these bounds. -/
def yields (P : Problem d f) (result : Result (List Bound)) (wanted : List Bound) : Bool :=
  P.mdp.isNone && P.blocks.isNone && !P.generic && match result with
    | .error _ => false
    | .ok found => wanted.all fun b => found.any fun a =>
      (consequences a).any (fun a => a = b || weakens a b) || a = .neverA && b = .simple && Closed.check P

theorem yielded {result wanted} (sound : Sound P result) (h : yields P result wanted) : ∀ b ∈ wanted, P.Satisfies b := by
  cases result <;>
    simp only [yields, Bool.and_eq_true, Bool.or_eq_true, List.all_eq_true, List.any_eq_true, decide_eq_true_eq,
      Option.isNone_iff_eq_none, Bool.not_eq_true', Bool.false_eq_true, and_false] at h
  have plain {b} (shown : Shown P b) : P.Satisfies b := fun K _ _ laws unseen => by simpa [h.1] using shown K laws unseen
  intro b m
  obtain ⟨a, listed, ⟨c, follows, rfl | w⟩ | ⟨⟨rfl, rfl⟩, closed⟩⟩ := h.2 b m
  · exact plain (consequences_shown (sound _ rfl a listed) follows)
  · exact weakened (plain (consequences_shown (sound _ rfl a listed) follows)) w
  · exact plain (Closed.simple_of_never closed (sound _ rfl _ listed))

end ExactRetarget.Checker
