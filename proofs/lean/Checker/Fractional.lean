import Checker.Circle
import Checker.DecodeTerms
import Checker.Domination

/-! # `fractional`: set A's m outcomes and B's n in a circle. Each turn by m to n places dominates. -/

namespace ExactRetarget.Checker

open Spec Circle

variable {d f : Nat}

def Fractional.byTurns (P : Problem d f) (φ : Element P) (m n : Nat) : Result (List Bound) := do
  covered (pointwise P) "distributions are not covered"
  covered (0 < m && m ≤ n && (List.finRange d).all fun i => (turned φ.1 (m + n)).to i = i) "A has more outcomes than B"
  covered ((List.range' m (n + 1 - m)).all fun j => Domination.flips P [] (Decode.tabulated (turned φ.1 j)).1)
    "the turns are not shown to dominate"
  .ok [.tendencyAtLeast (n / m)]

def Fractional.check (P : Problem d f) : Result (List Bound) :=
  let outcomes (side : Choice d → Bool) := (List.finRange d).filter fun i => P.options.any fun o => side o && o.vector i != 0
  let (A, B) := (outcomes (·.inA), outcomes (·.inB))
  match Decode.cycles d (.list [.list ((A ++ B).map (.integer ·.val))]), full : P.generators with
  | .ok φ, none => byTurns P ⟨φ, full ▸ .full⟩ A.length B.length
  | .ok _, some _ => leave "subgroups are not covered"
  | .error _, _ => refuse "A and B must have different outcomes"

theorem Fractional.byTurns_sound (P : Problem d f) (φ m n) : Sound P (byTurns P φ m n) := by
  intro bounds h
  simp only [byTurns, bind_ok, covered_ok, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at h
  obtain ⟨_, plain, _, ⟨⟨positive, order⟩, round⟩, _, flips, h⟩ := h
  cases h
  refine List.forall_mem_singleton.2 fun K _ _ laws _ S hS => ?_
  obtain ⟨v, group, space, rule⟩ := settings_pointwise plain hS
  refine tendency group φ.2 positive order (Perm.ext fun i => round i (List.mem_finRange i)) (fun θ inΘ a b => ?_)
    fun j low high θ inΘ a => ?_
  all_goals obtain ⟨p, rfl, allowed⟩ := (space θ).1 inΘ
  · cases ((rule _ _).1 a).symm.trans ((rule _ _).1 b)
  have dominates := flips j (List.mem_range'_1.2 (by omega))
  rw [(Decode.tabulated _).2] at dominates
  have image := Domination.flips_sound (turned_inGroup φ.2 j) dominates K laws v p allowed ((rule _ _).1 a)
  rw [Perm.act_single]
  exact ⟨(space _).2 ⟨_, rfl, image.1⟩, (rule _ _).2 image.2⟩

theorem Fractional.sound (P : Problem d f) : Sound P (Fractional.check P) := by
  unfold check
  dsimp only
  split
  · exact byTurns_sound _ _ _ _
  all_goals exact fun _ h => nomatch h

end ExactRetarget.Checker
