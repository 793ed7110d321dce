import Checker.Check
import Checker.Export

/-! # Exports that run the whole checker on a certificate's text. The problem that it reads must be the one that is stated. -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat}

scoped instance {α : Type} [DecidableEq α] : DecidableEq (Fin d → α) := fun _ _ => decidable_of_iff _ funext_iff.symm

deriving instance DecidableEq for Perm, Condition, Candidates, Space, Choice, Spec.Bandit, Criterion, Selection, Mdp, Blocks, Tree, Rule,
  Problem

def confirms (P : Problem d f) (text : String) (wanted : List Bound) : Bool :=
  match check text.toUTF8 with
  | .error _ => false
  | .ok report =>
    (⟨_, _, report.certificate.problem⟩ : (d f : Nat) × Problem d f) = ⟨d, f, P⟩ &&
      wanted.all fun b => report.confirmed.any fun a => a = b || weakens a b

theorem confirmed {P : Problem d f} (text : String) {wanted} (h : confirms P text wanted) : ∀ b ∈ wanted, P.Satisfies b := by
  unfold confirms at h
  split at h
  · cases h
  simp only [Bool.and_eq_true, Bool.or_eq_true, List.all_eq_true, List.any_eq_true, decide_eq_true_eq] at h
  intro b m
  obtain ⟨a, listed, follows⟩ := h.2 b m
  have holds : P.Satisfies a := cast (congrArg (·.2.2.Satisfies a) h.1) (check_sound ‹_› a listed)
  exact follows.elim (· ▸ holds) (weakened holds)

end ExactRetarget.Checker
