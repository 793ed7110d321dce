import Checker.Circle
import Checker.OneFamily

/-! # `rotation`: proofs by splits that the m-th to the n-th powers of one permutation all flip -/

namespace ExactRetarget.Checker

open Spec Linear Circle

variable {d f : Nat}

def Rotation.checkOff (P : Problem d f) (e : Rotation P) : Result (List Bound) := do
  let ⟨turn, m, n, tree, proofs⟩ := e
  require (0 < m ∧ m ≤ n) "m must lie between 1 and n"
  covered (n ≤ 1000) "there are too many turns"
  require ((List.finRange d).all fun i => (turned turn.1 (m + n)).to i = i) "m + n turns are not the identity"
  allMet P tree none ((List.range' m (n - m + 1)).map fun k => ⟨⟨turned turn.1 k, turned_inGroup turn.2 k⟩, true⟩) proofs
  .ok [.tendencyAtLeast (n / m)]

theorem Rotation.soundOff (P : Problem d f) (e : Rotation P) : SoundOff P e.proofs (Rotation.checkOff P e) := by
  obtain ⟨turn, m, n, tree, proofs⟩ := e
  intro bounds h
  simp only [checkOff, bind_ok, require_ok, decide_eq_true_eq, List.all_eq_true] at h
  obtain ⟨_, ⟨positive, order⟩, _, -, _, round, _, met, h⟩ := h
  cases h
  obtain ⟨plain, met⟩ := allMet_sound met
  refine ⟨plain, List.forall_mem_singleton.2 fun K _ _ laws all parts S hS => ?_⟩
  obtain ⟨v, kept, part⟩ := parts S hS
  exact tendency part.group turn.2 positive order (Perm.ext fun i => round i (List.mem_finRange i)) part.apart
    fun j low high θ => (List.forall_mem_map.1 met j (List.mem_range'_1.2 (by omega))).flips part

def Rotation.check (P : Problem d f) (e : Rotation P) : Result (List Bound) := exactly P e.proofs (Rotation.checkOff P e)

theorem Rotation.sound (P : Problem d f) (e : Rotation P) : Sound P (Rotation.check P e) := (Rotation.soundOff P e).exactly

end ExactRetarget.Checker
