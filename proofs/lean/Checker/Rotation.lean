import Checker.Circle
import Checker.OneFamily

/-! # `rotation`: proofs by splits that the m-th to the n-th powers of one permutation all flip -/

namespace ExactRetarget.Checker

open Spec Linear Circle

variable {d f : Nat}

def Rotation.check (P : Problem d f) (e : Rotation P) : Result (List Bound) := do
  let ⟨turn, m, n, tree, proofs⟩ := e
  require (0 < m ∧ m ≤ n) "m must lie between 1 and n"
  covered (n ≤ 1000) "there are too many turns"
  require ((List.finRange d).all fun i => (turned turn.1 (m + n)).to i = i) "m + n turns are not the identity"
  allMet P tree none ((List.range' m (n - m + 1)).map fun k => ⟨⟨turned turn.1 k, turned_inGroup turn.2 k⟩, true⟩) proofs
  .ok [.tendencyAtLeast (n / m)]

theorem Rotation.sound (P : Problem d f) (e : Rotation P) : Sound P (Rotation.check P e) := by
  obtain ⟨turn, m, n, tree, proofs⟩ := e
  intro bounds h
  simp only [check, bind_ok, require_ok, decide_eq_true_eq, List.all_eq_true] at h
  obtain ⟨_, ⟨positive, order⟩, _, -, _, round, _, met, h⟩ := h
  cases h
  obtain ⟨plain, met⟩ := allMet_sound met
  refine List.forall_mem_singleton.2 fun K _ _ laws _ S hS => ?_
  obtain ⟨v, group, space, rule⟩ := settings_pointwise plain hS
  refine tendency group turn.2 positive order (Perm.ext fun i => round i (List.mem_finRange i)) (fun θ inΘ a b => ?_)
    fun j low high θ inΘ a => ?_
  all_goals obtain ⟨p, rfl, allowed⟩ := (space θ).1 inΘ
  · cases ((rule _ _).1 a).symm.trans ((rule _ _).1 b)
  have flips : Flips P (turned turn.1 j) := List.forall_mem_map.1 met j (List.mem_range'_1.2 (by omega))
  have image := flips K laws v p allowed ((rule _ _).1 a)
  rw [Perm.act_single]
  exact ⟨(space _).2 ⟨_, rfl, image.1⟩, (rule _ _).2 image.2⟩

end ExactRetarget.Checker
