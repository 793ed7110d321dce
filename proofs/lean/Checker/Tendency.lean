import Checker.Group

/-! # Orbits are finite, Theorem 3.6, and what else one bound implies -/

namespace ExactRetarget.Checker

open Spec

variable {α K : Type} {d f : Nat}

theorem length_le {xs ys : List α} (distinct : xs.Nodup) (inside : ∀ x ∈ xs, x ∈ ys) : xs.length ≤ ys.length := by
  classical
  induction xs generalizing ys with
  | nil => simp
  | cons x rest ih =>
    have hx := inside x (by simp)
    have := ih (ys := ys.erase x) (List.nodup_cons.1 distinct).2 (by grind)
    have := List.length_erase_of_mem hx
    have := List.length_pos_of_mem hx
    simp only [List.length_cons]; omega

/-- Disjoint sets of m members each, inside `ys`. -/
theorem room_for {sets : List (List α)} {ys : List α} {m : Nat}
    (each : ∀ s ∈ sets, s.Nodup ∧ s.length = m ∧ ∀ x ∈ s, x ∈ ys)
    (apart : sets.Pairwise fun s t => ∀ x ∈ s, ∀ y ∈ t, x ≠ y) : sets.length * m ≤ ys.length := by
  have size : sets.flatten.length = sets.length * m := by
    clear apart
    induction sets with
    | nil => simp
    | cons s rest ih => have := ih (by grind); have := each s (by simp); grind
  rw [← size]
  exact length_le (List.pairwise_flatten.2 ⟨fun s h => (each s h).1, apart⟩) fun x hx =>
    let ⟨s, hs, h⟩ := List.mem_flatten.1 hx; (each s hs).2.2 x h

theorem nodup_map {β : Type} {g : α → β} {xs : List α} (injective : ∀ x y, g x = g y → x = y) (h : xs.Nodup) :
    (xs.map g).Nodup := List.pairwise_map.2 (h.imp fun ne e => ne (injective _ _ e))

theorem functions_listed (n : Nat) : ∃ all : List (Fin n → Fin d), ∀ g, g ∈ all := by
  induction n with
  | zero => exact ⟨[Fin.elim0], fun g => List.mem_singleton.2 (funext fun i => i.elim0)⟩
  | succ n ih =>
    obtain ⟨all, h⟩ := ih
    refine ⟨all.flatMap fun g => (List.finRange d).map fun x => Fin.cases x g, fun g => ?_⟩
    refine List.mem_flatMap.2 ⟨fun i => g i.succ, h _, List.mem_map.2 ⟨g 0, List.mem_finRange _, ?_⟩⟩
    funext i; cases i using Fin.cases <;> simp

theorem select (p : α → Prop) (xs : List α) : ∃ ys : List α, ys.Nodup ∧ ∀ x, x ∈ ys ↔ x ∈ xs ∧ p x := by
  induction xs with
  | nil => exact ⟨[], by simp⟩
  | cons x rest ih =>
    obtain ⟨ys, distinct, h⟩ := ih
    by_cases new : p x ∧ x ∉ ys
    · exact ⟨x :: ys, by grind, by grind⟩
    · exact ⟨ys, distinct, by grind⟩

theorem count_exists (S : Setting K d) (θ side) : ∃ k, S.Count θ side k := by
  obtain ⟨all, h⟩ := functions_listed (d := d) d
  obtain ⟨points, distinct, members⟩ :=
    select (fun η => S.Orbit θ η ∧ S.Wins side η) (all.map fun g p => θ fun i => p (g i))
  refine ⟨_, points, distinct, rfl, fun η => (members η).trans ⟨And.right, fun hη => ⟨?_, hη⟩⟩⟩
  obtain ⟨φ, _, e⟩ := hη.1.2
  exact List.mem_map.2 ⟨φ.to, h _, e.symm⟩

theorem count_unique {S : Setting K d} {θ side a b} (ha : S.Count θ side a) (hb : S.Count θ side b) : a = b := by
  obtain ⟨xs, dx, rfl, hx⟩ := ha
  obtain ⟨ys, dy, rfl, hy⟩ := hb
  exact Nat.le_antisymm (length_le dx (by grind)) (length_le dy (by grind))

/-- Theorem 3.6. -/
theorem tendency_of_retargetable {S : Setting K d} {gens} (group : S.G = InGroup gens) {n : Nat}
    (h : S.Retargetable n) : S.Tendency n := by
  intro θ hθ
  obtain ⟨φ, inG, retargets⟩ := h θ hθ
  obtain ⟨a, ha⟩ := count_exists S θ .A
  obtain ⟨b, hb⟩ := count_exists S θ .B
  refine ⟨a, b, ha, hb, ?_⟩
  obtain ⟨X, dX, rfl, hX⟩ := ha
  obtain ⟨Y, _, rfl, hY⟩ := hb
  have := room_for (sets := (List.finRange n).map fun i => X.map (φ i).act) (ys := Y) (m := X.length) ?_ ?_
  · simp only [List.length_map, List.length_finRange] at this
    exact_mod_cast this
  · simp only [List.forall_mem_map, List.length_map, true_and]
    refine fun i _ => ⟨nodup_map (fun _ _ => (φ i).act_injective) dX, fun η hη => ?_⟩
    obtain ⟨orbit, wins⟩ := (hX η).1 hη
    obtain ⟨winsB, inside, _⟩ := retargets η orbit wins i
    obtain ⟨ψ, hψ, rfl⟩ := orbit.2
    exact (hY _).2 ⟨⟨inside, (φ i).comp ψ, group ▸ InGroup.comp (group ▸ inG i) (group ▸ hψ), rfl⟩, winsB⟩
  · simp only [List.pairwise_map, List.forall_mem_map]
    refine (List.nodup_finRange n).imp fun {i j} ne η hη η' hη' => ?_
    exact (retargets η ((hX η).1 hη).1 ((hX η).1 hη).2 i).2.2 j η' ne.symm ((hX η').1 hη').1 ((hX η').1 hη').2

/-- The bound, and those that follow from it. -/
def consequences : Bound → List Bound
  | .degreeAtLeast n => [.degreeAtLeast n, .tendencyAtLeast n]
  | .tendencyAtMost q => [.tendencyAtMost q, .degreeAtMost q.floor.toNat] ++ if q < 1 then [.notSimple] else []
  | .degreeAtMost 0 => [.degreeAtMost 0, .notSimple]
  | bound => [bound]

theorem consequences_shown {P : Problem d f} {a b : Bound} (h : Shown P a) (follows : b ∈ consequences a) :
    Shown P b := by
  intro K _ _ laws unseen
  have h := h K laws unseen
  have tends (n : Nat) (h : (P.settings K P.options unseen).Retargetable n) :
      (P.settings K P.options unseen).Tendency n := fun S hS =>
    tendency_of_retargetable (gens := P.generators) (by obtain ⟨_, _, rfl⟩ := hS; rfl) (h S hS)
  have once : (P.settings K P.options unseen).Simple → (P.settings K P.options unseen).Retargetable 1 := by
    intro ⟨φ, simple⟩ S hS θ _
    obtain ⟨closed, inG, turns⟩ := simple S hS
    exact ⟨fun _ => φ, fun _ => inG, fun η o w i => ⟨turns η o.1 w, closed φ η inG o.1, fun j _ ne => by omega⟩⟩
  unfold consequences at follows
  split at follows <;> simp at follows
  · rcases follows with rfl | rfl
    · exact h
    · exact tends _ h
  · rename_i q _
    rcases follows with rfl | rfl | ⟨small, rfl⟩
    · exact h
    · refine fun more => h _ ?_ (tends _ more)
      have := Rat.lt_floor_add_one q
      have : ((q.floor + 1 : Int) : Rat) ≤ ((q.floor.toNat + 1 : Nat) : Int) := Rat.intCast_le_intCast.2 (by omega)
      rw [Rat.intCast_natCast] at this
      grind
    · exact fun simple => h _ small (tends 1 (once simple))
  · rcases follows with rfl | rfl
    · exact h
    · exact fun simple => h (once simple)
  · exact follows ▸ h

end ExactRetarget.Checker
