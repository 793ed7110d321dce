import Checker.Flips
import Checker.Members
import Checker.Tendency

/-! # Bounds from the members of G: what they do to one point of each orbit is enough -/

namespace ExactRetarget.Checker

open Spec

variable {K : Type} {d f : Nat} {gens : Option (List (Perm d))} {all : List (Perm d)}

open Classical in
/-- Every point of an orbit is the image of θ under equally many members. -/
theorem fibres (G : AllOf gens all) (θ : Parameter K d) : ∃ size, 0 < size ∧ ∀ points : List (Parameter K d), points.Nodup →
    (∀ η ∈ points, ∃ g, InGroup gens g ∧ η = g.act θ) → all.countP (·.act θ ∈ points) = size * points.length := by
  have le {η} {h : Perm d} (inG : InGroup gens h) : all.countP (·.act θ = η) ≤ all.countP (·.act θ = h.act η) := by
    rw [List.countP_eq_length_filter, List.countP_eq_length_filter, ← List.length_map h.comp]
    refine length_le (nodup_map (fun a b e => Perm.ext fun i => ?_) (G.1.filter _)) (List.forall_mem_map.2 fun g m => ?_)
    · simpa [Perm.comp] using congrArg (fun g : Perm d => h.back (g.to i)) e
    · simp only [List.mem_filter, G.2, decide_eq_true_eq] at m ⊢
      exact ⟨inG.comp m.1, congrArg h.act m.2⟩
  refine ⟨all.countP (·.act θ = θ), List.countP_pos_iff.2 ⟨.one, (G.2 _).2 .one, by simp⟩, fun points distinct orbit => ?_⟩
  induction points with
  | nil => simp
  | cons η rest ih =>
    rw [List.nodup_cons] at distinct
    obtain ⟨⟨h, inG, rfl⟩, others⟩ := List.forall_mem_cons.1 orbit
    have same := Nat.le_antisymm (le (η := θ) inG) (by simpa using le (η := h.act θ) inG.inv)
    rw [List.length_cons, Nat.mul_succ, ← ih distinct.2 others, same]
    clear ih same le G
    induction all with
    | nil => rfl
    | cons g _ ih => simp only [List.countP_cons, ih]; by_cases e : g.act θ = h.act θ <;> simp [e, distinct.1] <;> omega

theorem orbit_iff {S : Setting K d} (group : S.G = InGroup gens) {h : Perm d} (inG : InGroup gens h) {θ η} :
    S.Orbit θ η ↔ S.Θ η ∧ ∃ g, InGroup gens g ∧ η = g.act (h.act θ) := by
  rw [Setting.Orbit, group]
  exact and_congr_right fun _ => ⟨fun ⟨g, m, e⟩ => ⟨g.comp h.inv, m.comp inG.inv, by rwa [Perm.comp_act, Perm.inv_act]⟩,
    fun ⟨g, m, e⟩ => ⟨g.comp h, m.comp inG, e⟩⟩

/-- X has the members that may lead to A, and Y those that surely lead to B. -/
theorem counts_of_elements {S : Setting K d} (group : S.G = InGroup gens) (G : AllOf gens all) {h} (inG : InGroup gens h) {θ}
    {X Y : Perm d → Bool} {n : Rat} (low : 0 ≤ n) (ratio : n * all.countP X ≤ all.countP Y)
    (may : ∀ g, S.Θ (g.act (h.act θ)) → S.Wins .A (g.act (h.act θ)) → X g)
    (sure : ∀ g, Y g → S.Θ (g.act (h.act θ)) ∧ S.Wins .B (g.act (h.act θ))) :
    ∃ a b : Nat, S.Count θ .A a ∧ S.Count θ .B b ∧ n * a ≤ b := by
  obtain ⟨a, ha⟩ := count_exists S θ .A
  obtain ⟨b, hb⟩ := count_exists S θ .B
  refine ⟨a, b, ha, hb, ?_⟩
  obtain ⟨As, dA, rfl, hA⟩ := ha
  obtain ⟨Bs, dB, rfl, hB⟩ := hb
  simp only [orbit_iff group inG] at hA hB
  obtain ⟨size, positive, count⟩ := fibres G (h.act θ)
  have x : size * As.length ≤ all.countP X := count As dA (fun η m => ((hA η).1 m).1.2) ▸
    List.countP_mono_left fun g _ m => have m := (hA _).1 (by simpa using m); may g m.1.1 m.2
  have y : all.countP Y ≤ size * Bs.length := count Bs dB (fun η m => ((hB η).1 m).1.2) ▸
    List.countP_mono_left fun g m y => by simpa using (hB _).2 ⟨⟨(sure g y).1, g, (G.2 g).1 m, rfl⟩, (sure g y).2⟩
  have x : n * (size * As.length : Rat) ≤ n * all.countP X := Rat.mul_le_mul_of_nonneg_left (by exact_mod_cast x) low
  have y : (all.countP Y : Rat) ≤ size * Bs.length := by exact_mod_cast y
  exact Rat.le_of_mul_le_mul_left (c := size) (by clear count hA hB may sure; grind) (by exact_mod_cast positive)

/-- Definition 3.5 on one orbit. -/
theorem family_of_elements {S : Setting K d} (group : S.G = InGroup gens) {h} (inG : InGroup gens h) {θ}
    {X Y : Perm d → Bool} {family : List { φ // InGroup gens φ }}
    (retargets : ∀ g, InGroup gens g → X g → (∀ φ ∈ family, Y (φ.1.comp g)) ∧
      family.Pairwise fun φ χ => ¬X (χ.1.inv.comp (φ.1.comp g)))
    (may : ∀ g, S.Θ (g.act (h.act θ)) → S.Wins .A (g.act (h.act θ)) → X g)
    (sure : ∀ g, Y g → S.Θ (g.act (h.act θ)) ∧ S.Wins .B (g.act (h.act θ))) :
    ∃ φ : Fin family.length → Perm d, (∀ i, S.G (φ i)) ∧ ∀ η, S.Orbit θ η → S.Wins .A η → ∀ i, S.Wins .B ((φ i).act η) ∧
      S.Θ ((φ i).act η) ∧ ∀ j η', j ≠ i → S.Orbit θ η' → S.Wins .A η' → (φ i).act η ≠ (φ j).act η' := by
  have apart {i j : Fin family.length} (lt : i < j) {η η'} (orbit : S.Orbit θ η) (wins : S.Wins .A η) (inΘ : S.Θ η')
      (wins' : S.Wins .A η') : family[i].1.act η ≠ family[j].1.act η' := fun e => by
    obtain ⟨here, g, m, rfl⟩ := (orbit_iff group inG).1 orbit
    obtain rfl := (congrArg family[j].1.inv.act e).trans (Perm.inv_act ..)
    exact List.pairwise_iff_getElem.1 (retargets g m (may g here wins)).2 i j i.2 j.2 lt (may _ inΘ wins')
  refine ⟨fun i => family[i].1, fun i => by rw [group]; exact family[i].2, fun η orbit wins i => ?_⟩
  obtain ⟨here, g, m, rfl⟩ := (orbit_iff group inG).1 orbit
  have image := sure _ ((retargets g m (may g here wins)).1 family[i] (by simp))
  refine ⟨image.2, image.1, fun j η' ne orbit' wins' => ?_⟩
  rcases (by omega : i < j ∨ j < i) with lt | lt
  · exact apart lt orbit wins orbit'.1 wins'
  · exact (apart lt orbit' wins' here wins).symm

end ExactRetarget.Checker
