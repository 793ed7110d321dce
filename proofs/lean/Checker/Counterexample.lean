import Checker.Census

/-! # `counterexample`: a point that leaves Θ, or points that no one permutation retargets -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat}

instance : Hashable (List (Spot d × Spot f)) := ⟨fun points => hash (points.map (·.1))⟩

def carried (φ : Perm d) (points : List (Spot d × Spot f)) := points.map fun x => (moved φ x.1, x.2)

def Counterexample.check (P : Problem d f) (e : Counterexample P) : Result (List Bound) := do
  let test ← candidates P
  let points : List (Spot d × Spot f) := e.points
  let winner (x : Spot d × Spot f) := winnerFor P x.2.point x.1
  let inΘ (x : Spot d × Spot f) := admits P test x.2.point x.1
  require (points.all fun x => inRanges P x.2.point && inΘ x) "a point is not in the space"
  match e.leaving with
  | some φ => do
    require (points.length = 1 && (carried φ.1 points).any (!inΘ ·)) "there must be one point, which leaves the space"
    .ok [.notSimple]
  | none =>
    let gs := generators P.generators
    match explore (fun Z => gs.map (carried · Z)) (budget / (d * points.length + 1)) [points] ∅ with
    | none => .error (.unconfirmed "the points have too many images to list")
    | some all => do
      covered (all.toList.all (·.all fun x => !inΘ x || (winner x).isSome)) "a winner is not settled"
      require (points.all (winner · = some .A)) "A does not win at a listed point"
      require (all.toList.all (·.any fun x => !inΘ x || (winner x).any (· ≠ .B))) "a permutation retargets every point"
      .ok [.notSimple]

theorem Counterexample.sound (P : Problem d f) (e : Counterexample P) : Sound P (Counterexample.check P e) := by
  intro bounds h bound listed K _ _ laws unseen
  simp only [Counterexample.check, bind_ok, require_ok, List.all_eq_true, Bool.and_eq_true] at h
  obtain ⟨test, tests, _, located, h⟩ := h
  have stays {χ} (simple : ∀ S, P.settings K P.options unseen S → S.SimpleBy χ) {φ} (hφ : InGroup P.generators φ) (x)
      (hx : x ∈ e.points) : admits P test (Spot.point x.2) (moved φ x.1) := by
    have := (simple _ (setting_mem (located x hx).1 unseen)).1 φ _ hφ ((admits_iff tests _).2 (located x hx).2)
    rw [act_stands] at this
    exact (admits_iff tests _).1 this
  split at h
  · rename_i φ _
    simp only [bind_ok, require_ok, Bool.and_eq_true, carried, List.any_map, List.any_eq_true] at h
    obtain ⟨_, ⟨_, x, hx, leaves⟩, h⟩ := h
    cases h; cases List.mem_singleton.1 listed
    intro ⟨_, simple⟩
    simp [stays simple φ.2 x hx] at leaves
  split at h
  · cases h
  rename_i all found
  simp only [bind_ok, require_ok, List.all_eq_true, decide_eq_true_eq, Bag.mem_toList] at h
  obtain ⟨_, _, _, winsA, _, fails, h⟩ := h
  cases h; cases List.mem_singleton.1 listed
  intro ⟨φ, simple⟩
  obtain ⟨start, closed⟩ := explore_closed found (by simp)
  obtain ⟨first, hfirst, _⟩ := List.any_eq_true.1 (fails e.points (start _ (by simp)))
  have inG : InGroup P.generators φ := (simple _ (setting_mem (located first hfirst).1 unseen)).2.1
  have reached : carried φ e.points ∈ all :=
    generated (motive := fun φ => carried φ e.points ∈ all) (start _ (by simp [carried]))
      (fun g hg ψ hψ => closed _ hψ _ (List.mem_map.2 ⟨g, hg, by simp [carried, moved_comp]⟩)) inG
  obtain ⟨_, hy, bad⟩ := List.any_eq_true.1 (fails _ reached)
  obtain ⟨x, hx, rfl⟩ := List.mem_map.1 hy
  simp only [stays simple inG x hx, Bool.not_true, Bool.false_or, Option.any_eq_true, decide_eq_true_eq] at bad
  obtain ⟨w, won, notB⟩ := bad
  have turned := (simple _ (setting_mem (located x hx).1 unseen)).2.2 _ ((admits_iff tests _).2 (located x hx).2)
    (.inl ((winnerFor_iff laws (winsA x hx) _).2 rfl))
  rw [act_stands] at turned
  exact turned.elim (fun h => notB ((winnerFor_iff laws won _).1 h).symm) fun h => h.1 w ((winnerFor_iff laws won _).2 rfl)

end ExactRetarget.Checker
