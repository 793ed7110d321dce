import Paper.Proofs.Quantilizer

/-! # Appendix D: options that are not dominated, and the chance of being optimal -/

namespace ExactRetarget.Paper

open Spec (OrderedField Point Perm embed)
open Lean.Grind Statement Classical

variable {K : Type} [OrderedField K] {d n : Nat} (𝔇 : Distributions K d) {X : Vectors K d} {x : Point K d}

theorem inner_longer {x y : Point K d} (ne : y ≠ x) (le : y ᵀ y ≤ x ᵀ x) : y ᵀ x < x ᵀ x := by
  obtain ⟨i, differs⟩ := not_forall.1 (mt funext ne)
  have square (a : K) : 0 ≤ a * a := by simpa only [Semiring.pow_two] using OrderedRing.sq_nonneg (a := a)
  have apart := le_sum (fin_finite all) (x := i) trivial (g := fun i => (x i - y i) * (x i - y i)) fun _ _ => square _
  rw [sum_congr (h := fun i => 1 * (1 * (x i * x i) + 1 * (y i * y i)) + -2 * (y i * x i)) (by grind), sum_linear, sum_linear] at apart
  have : 0 < (x i - y i) * (x i - y i) := Std.lt_of_le_of_ne (square _) (by clear apart le square; grind)
  unfold inner at *
  clear square; generalize (x i - y i) * (x i - y i) = gap at *; grind

/-- Some best option is not dominated: the longest, which x + t·u makes strictly best once t is large. -/
theorem nd_best (finite : X.Finite) (m : x ∈ X) (u : Point K d) : ∃ x ∈ ND X, ∀ y ∈ X, y ᵀ u ≤ x ᵀ u := by
  obtain ⟨x, best, longest⟩ := (argmax_exists finite m (· ᵀ u)).elim fun _ m => argmax_exists (finite.argmax _) m fun x => x ᵀ x
  obtain ⟨xs, listed⟩ := finite
  have ⟨t, large⟩ : ∃ t₀, ∀ y ∈ xs, y ∈ X → y ≠ x → ∀ t, t₀ ≤ t → 1 * (y ᵀ x) + t * (y ᵀ u) < 1 * (x ᵀ x) + t * (x ᵀ u) := by
    clear listed
    induction xs with
    | nil => exact ⟨0, nofun⟩
    | cons y _ ih =>
      obtain ⟨t₀, rest⟩ := ih
      let t₁ := (y ᵀ x - x ᵀ x + 1) / (x ᵀ u - y ᵀ u)
      refine ⟨if t₀ ≤ t₁ then t₁ else t₀, List.forall_mem_cons.2 ⟨fun m ne t le => ?_, fun z a b c t le => rest z a b c t ?_⟩⟩ <;> clear rest
      · by_cases tie : y ᵀ u = x ᵀ u
        · have := inner_longer ne (longest y ⟨m, fun z k => show _ ≤ y ᵀ u from tie ▸ best.2 z k⟩)
          clear longest best le; grind
        · have below : y ᵀ u ≤ x ᵀ u := best.2 y m
          clear longest best
          have := (div_le_iff (by clear le; grind)).1 (show t₁ ≤ t by clear_value t₁; grind)
          clear le; grind
      · clear longest best; clear_value t₁; grind
  refine ⟨x, ⟨best.1, fun i => x i + t * u i, fun y m ne => ?_⟩, best.2⟩
  have linear (y : Point K d) : y ᵀ (fun i => x i + t * u i) = 1 * (y ᵀ x) + t * (y ᵀ u) :=
    .trans (sum_congr fun _ _ => by clear large longest best listed; grind) (sum_linear ..)
  rw [linear, linear]; exact large y (listed y m) m ne t (Std.le_refl t)

theorem maxOver_eq {r} (best : x ∈ argmax X (· ᵀ r)) : maxOver X r = x ᵀ r := by
  have h : ∃ x, x ∈ argmax X (· ᵀ r) := ⟨x, best⟩
  rw [maxOver, dif_pos h]
  exact Std.le_antisymm (best.2 _ h.choose_spec.1) (h.choose_spec.2 _ best.1)

theorem maxOver_act (φ : Perm d) (X : Vectors K d) (r) : maxOver (φ ⬝ X) (φ ⬝ r) = maxOver X r := by
  have moved := argmax_act φ X (g := (· ᵀ r)) (h := (· ᵀ (φ ⬝ r))) (inner_act φ · r)
  by_cases h : ∃ x, x ∈ argmax X (· ᵀ r)
  · obtain ⟨x, best⟩ := h
    rw [maxOver_eq best, maxOver_eq (moved ▸ act_mem.2 best), inner_act]
  · rw [maxOver, maxOver, dif_neg h, dif_neg (by rw [moved]; exact fun ⟨_, x, m, _⟩ => h ⟨x, m⟩)]

theorem expected_maximum : D3 𝔇 := by
  intro A B n φ g hA hB ⟨a, inA⟩ ⟨b, inB⟩ rises copies
  have same (r) : maxOver A r = maxOver (ND A) r := by
    obtain ⟨x, m, best⟩ := nd_best hA inA r
    rw [maxOver_eq ⟨m.1, best⟩, maxOver_eq ⟨m, fun y k => best y k.1⟩]
  simp only [same]
  refine 𝔇.most_of_copies (f := fun X r => g (maxOver X r)) copies (fun i X r => congrArg g (maxOver_act ..)) fun i r => rises _ _ ?_
  obtain ⟨x, m, _⟩ := nd_best hA inA r
  obtain ⟨y, hy⟩ := argmax_exists (hB.subset (copies i).2.2.1) (act_mem.2 m) (· ᵀ r)
  obtain ⟨z, hz⟩ := argmax_exists hB inB (· ᵀ r)
  rw [maxOver_eq hy, maxOver_eq hz]; exact hz.2 y ((copies i).2.2.1 y hy.1)

/-- B is optimal in C if it is optimal in a set W that holds the rest of ND(C). -/
theorem optimal_among {B C W : Vectors K d} (finite : C.Finite) (covers : ∀ z ∈ ND C, z ∈ W ∨ z ∈ B) (u) :
    IsOptimal B W u ≤ IsOptimal B C u := indicator_le fun ⟨b, m, beats⟩ => by
  by_cases empty : ¬∃ c, c ∈ C
  · exact ⟨b, m, fun c k => (empty ⟨c, k⟩).elim⟩
  obtain ⟨z, nd, best⟩ := (not_not.1 empty).elim fun _ m => nd_best finite m u
  exact (covers z nd).elim (fun k => ⟨b, m, fun c hc => Std.le_trans (best c hc) (beats z k)⟩) (⟨z, ·, best⟩)

theorem optimal_copies {A B W : Vectors K d} {φ : Fin n → Perm d} (copies : Copies B A φ) (keeps : ∀ i, φ i ⬝ W = W) :
    𝔇.Most n (IsOptimal B W) (IsOptimal A W) :=
  𝔇.most_of_copies (f := (IsOptimal · W)) copies (fun i X u => by rw [← optimal_act (φ i) X W, keeps])
    fun i _ => optimal_mono (copies i).2.2.1

theorem optimality_probability : D5 𝔇 := by
  intro A B C Z n φ hA _ hC low high copies extra keeps
  refine (optimal_copies 𝔇 copies keeps).mono (natural_nonneg n)
    (optimal_among hC fun z m => (Classical.em (z ∈ B)).symm.imp_left fun out => ⟨low z m, fun k => out k.1⟩) fun u => indicator_le ?_
  intro ⟨a, m, beats⟩
  obtain ⟨x, nd, best⟩ := nd_best hA m u
  exact ⟨x, nd, fun c k => Std.le_trans (beats c (high c k.1)) (best a m)⟩

/-- The printed proof restricts φᵢ to the support of D′ ∪ D, which φᵢ need not keep. That of D′ and its copies serves. -/
theorem larger_recurrent_sets : D11 𝔇 := by
  intro D' D RSD n φ finite hD' hD copies apart
  let U : Vectors K d := {x | x ∈ D' ∨ ∃ j, x ∈ φ j ⬝ D'}
  have within (x) (m : x ∈ U) : x ∈ D' ∪ D := m.imp_right fun ⟨j, k⟩ => (copies j).2.2.1 x k
  have stays (i x) (m : x ∈ U) : φ i ⬝ x ∈ U := by
    rcases m with m | ⟨j, m⟩
    · exact .inr ⟨i, act_mem.2 m⟩
    by_cases same : j = i
    · exact .inl ((copies i).1.twice D' ▸ act_mem.2 (same ▸ m))
    · exact .inr ⟨j, (kept ((copies i).2.2.2 j same)).2 m⟩
  let S (s : Fin d) := ∃ x ∈ U, x s ≠ 0
  have support (i s) : S ((φ i).to s) ↔ S s := by
    have onward (s) : S s → S ((φ i).to s) := fun ⟨x, m, h⟩ => ⟨_, stays i x m, act_apply (φ i) x s ▸ h⟩
    exact ⟨fun h => (copies i).1 s ▸ onward _ h, onward s⟩
  let cut (i) (s : Fin d) := if S s then (φ i).to s else s
  have twice (i s) : cut i (cut i s) = s := by by_cases h : S s <;> simp only [cut, h, support, if_true, if_false, (copies i).1 s]
  let ψ (i) : Perm d := ⟨cut i, cut i, fun s => ⟨twice i s, twice i s⟩⟩
  have agrees (i x) (m : x ∈ U) : ψ i ⬝ x = φ i ⬝ x := by
    rw [← (copies i).1.inv]; funext s
    show x (if S s then _ else s) = x ((φ i).to s)
    split
    · rfl
    · have zero {s} (out : ¬S s) : x s = 0 := byContradiction fun h => out ⟨x, m, h⟩
      rw [zero ‹_›, zero (mt (support i s).1 ‹_›)]
  have fixes (i y) (m : y ∈ ND RSD \ (D' ∪ D)) : ψ i ⬝ y = y := by
    funext s
    show y (if S s then _ else s) = y s
    split
    · have zero {s} : S s → y s = 0 := fun ⟨x, k, h⟩ => (apart x (within x k) y m s).resolve_left h
      rw [zero ‹S s›, zero ((support i s).2 ‹_›)]
    · rfl
  have image (i) {X : Vectors K d} (h : X ⊆ U) : ψ i ⬝ X = φ i ⬝ X :=
    Set.ext fun _ => exists_congr fun x => and_congr_right fun m => by simp only [agrees i x (h x m)]
  have first (i) := image i (X := D') fun _ => .inl
  have copies' : Copies D D' ψ := fun i => ⟨twice i, fun _ => id, by simpa only [first] using (copies i).2.2.1, fun j ne => by
    simpa only [first, image i (X := φ j ⬝ D') fun _ m => .inr ⟨j, m⟩] using (copies i).2.2.2 j ne⟩
  have into (i x) (m : x ∈ U ∪ ND RSD \ (D' ∪ D)) : ψ i ⬝ x ∈ U ∪ ND RSD \ (D' ∪ D) :=
    m.imp (fun m => agrees i x m ▸ stays i x m) fun m => (fixes i x m).symm ▸ m
  refine (optimal_copies 𝔇 copies' fun i => act_eq fun x => ⟨into i x, fun m => (copies' i).1.twice x ▸ into i _ m⟩).mono
    (natural_nonneg n) (optimal_among finite fun z m => ?_) fun u => indicator_le fun ⟨x, m, beats⟩ => ⟨x, m, fun c k => beats c ?_⟩
  · exact (Classical.em (z ∈ D' ∪ D)).elim (Or.imp_left fun k => .inl (.inl k)) fun out => .inl (.inr ⟨m, out⟩)
  · exact k.elim (fun k => (within c k).elim (hD' c) (hD c)) (·.1.1)

theorem optimal_fraction : D13Repaired 𝔇 := fun A B C apart positive order keeps =>
  fractional_copies apart positive order fun ψ fixes into D => by
    rw [𝔇.pushforward]
    refine 𝔇.monotone _ _ _ fun u => ?_
    rw [← optimal_act ψ, keeps ψ fixes, act_basis]
    exact optimal_mono fun _ ⟨o, m, h⟩ => ⟨o, into o m, h⟩

theorem avoids_loops : D12 𝔇 := by
  intro S' S RSD n finite apart positive size first second
  rcases n with _ | n
  · exact most_zero
  have most := optimal_fraction 𝔇 S' S ((S' ∪ S).image e) apart positive (size ▸ Nat.le_mul_of_pos_left _ (by omega))
    fun φ fixes => by rw [act_basis, keeps_of_fixes fixes]
  rw [size, Rat.natCast_mul, Rat.mul_div_cancel (Rat.ne_of_gt (Rat.natCast_pos.2 positive))] at most
  refine most.mono (natural_nonneg _) (fun u => Std.le_trans (optimal_mono ?_) (optimal_among finite (fun z m => ?_) u))
    fun u => indicator_le fun ⟨x, m, beats⟩ => ⟨x, m, fun c ⟨o, k, h⟩ => beats c (k.elim (first c ⟨o, ·, h⟩) (second c ⟨o, ·, h⟩))⟩
  · exact fun x ⟨o, m, h⟩ => ⟨second x ⟨o, m, h⟩, fun ⟨o', m', h'⟩ => apart o' m' (e_inj.1 (h.symm.trans h') ▸ m)⟩
  · exact (Classical.em (z ∈ S'.image e)).imp (fun ⟨o, k, h⟩ => ⟨o, .inl k, h⟩) (⟨m.1, ·⟩)

/-- With m = n = 1: A = {(2/3, 1/3)}, B = {(1/3, 2/3)}, and C also holds (0, 1). -/
theorem fractional_conjecture_false {𝔇 : Distributions K 2} (points : 𝔇.HasPoints) : ¬D13 𝔇 := by
  intro claim
  let xs : List (Point K 2) := [pair (2 / 3) (1 / 3), pair (1 / 3) (2 / 3), pair 0 1]
  have most := claim (only (pair (2 / 3) (1 / 3))) (only (pair (1 / 3) (2 / 3))) {x | x ∈ xs} 1 1
    (fun _ => only (pair (2 / 3) (1 / 3))) (fun _ => only (pair (1 / 3) (2 / 3))) (fun _ _ => swap 0 1)
    only_finite only_finite ⟨xs, fun _ => id⟩ (Set.ext fun _ => ⟨(⟨0, ·⟩), fun ⟨_, h⟩ => h⟩) fun _ =>
    ⟨fun i => ⟨swap_involution _ _, fun _ => id, by simp [act_only, pair_swap, subset_iff], fun j ne => by omega⟩,
      fun _ => ⟨by rw [act_only, pair_swap], fun j ne => by omega⟩⟩
  obtain ⟨D, atom⟩ := points (e 0)
  clear claim points
  refine not_most (by decide +kernel) D ((atom _ _).2 ?_) (fun φ => ?_) most
  · clear most atom; simp [IsOptimal, xs, pair_e, indicator]; grind
  · rw [𝔇.pushforward, 𝔇.pushforward, atom, act_e]
    refine Std.not_lt_of_ge (indicator_le fun h => False.elim ?_)
    clear most atom
    by_cases first : φ ⬝ (0 : Fin 2) = 0 <;> simp [xs, pair_e, first] at h <;> clear first <;> grind

end ExactRetarget.Paper
