import Paper.Proofs.Orbits
import Paper.Statements

/-! # Section 3, the lemmas of Appendix B, and Theorem A.13 -/

namespace ExactRetarget.Paper

open Spec (OrderedField Point Perm embed)
open Statement Classical

variable {K : Type} [OrderedField K] {d : Nat} {α β : Type} [Action d α] [Action d β]

theorem simple_most : P3_4 K d α := fun _ _ ⟨φ, turns⟩ =>
  Retargetable.most (n := 1) fun _ _ => ⟨fun _ => φ, fun θ wins i => ⟨turns θ wins.2, trivial, fun j ne => by omega⟩⟩

theorem most_neg : B2 K d α := fun Θ n f₁ f₂ h θ inside => by
  have flip (f g : α → K) : Above Θ (-g ·) (-f ·) θ = Above Θ f g θ := by ext; simp only [Above, mem_mk]; grind
  rw [flip, flip]; exact h θ inside

theorem most_fraction : B3 K d α := by
  intro Θ n f₁ f₂ nonneg h θ inside
  have whole := card_split (orbit_finite Θ θ) {η | f₂ η ≤ f₁ η}
  rw [show Orbit Θ θ \ {η | f₂ η ≤ f₁ η} = Above Θ f₂ f₁ θ by ext; simp only [Above]; grind] at whole
  have strict : (Above Θ f₁ f₂ θ).card ≤ (Orbit Θ θ ∩ {η | f₂ η ≤ f₁ η}).card :=
    card_mono ((orbit_finite Θ θ).inter _) fun η m => ⟨m.1, Std.le_of_lt m.2⟩
  have positive := Rat.natCast_pos.2 (card_pos (orbit_finite Θ θ) (orbit_self inside))
  replace strict := Rat.le_trans (h θ inside) (Rat.natCast_le_natCast.2 strict)
  let _ : OrderedField Rat := {}
  refine (le_div (K := Rat) positive).2 ?_
  rw [whole, Rat.natCast_add]
  generalize ((Orbit Θ θ ∩ {η | f₂ η ≤ f₁ η}).card : Rat) = a, ((Above Θ f₂ f₁ θ).card : Rat) = b at strict ⊢
  rw [show n / (n + 1) * (a + b) = n * (a + b) / (n + 1) by grind]
  exact (div_le_iff (K := Rat) (by grind)).2 (by grind)

theorem expectations (𝔇 : Distributions K d) : B5 β 𝔇 := fun P f X =>
  ⟨fun h D φ m => by simp only [𝔇.pushforward]; exact 𝔇.monotone _ _ _ (h · φ m),
    fun h D φ m => by simp only [𝔇.pushforward]; exact congrArg _ (funext (h · φ m))⟩

theorem increasing_closure : B6 K d α β := by
  intro P le n fs g X θ each
  have rises {x y : Point K n} (le : ∀ i, x i ≤ y i) : g x ≤ g y := by
    have upTo (k : Nat) (within : k ≤ n) : g x ≤ g fun i => if i < k then y i else x i := by
      induction k with
      | zero => simp
      | succ k ih => exact Std.le_trans (ih (by omega)) (each _ _ ⟨k, within⟩ (by simp [le]) fun j ne => by
          have : j.1 ≠ k := fun e => ne (Fin.ext e)
          clear each ih; grind)
    simpa using upTo n (Nat.le_refl n)
  exact ⟨fun h φ m => rises (h · φ m), fun h φ m => congrArg g (funext (h · φ m)), fun h X' X below => rises (h · X' X below)⟩

theorem orbit_lemma_false : ¬B7 K 2 (Point K 2) := by
  intro h
  let f (isA : Bool) (θ : Point K 2) : K := if !isA ∧ θ 1 < θ 0 then 0 else 1
  refine not_most (a := f true) (b := f false) (n := (1 : Nat)) (by decide) (e 0) ?_ (by grind) <|
    h Bool all 1 f true false fun _ _ => ⟨fun _ => swap 0 1, fun _ => false, fun i => ⟨swap_involution _ _, fun η _ => ?_⟩⟩
  · simp only [f, e, indicator]; grind
  · refine ⟨?_, fun _ => trivial, Std.le_refl _, fun j ne => by omega⟩
    simp [f, swap_apply]; grind

theorem orbit_lemma : B7Repaired K d α := by
  refine fun E Θ n f A B h => Retargetable.most fun θ inside => ?_
  obtain ⟨φ, Bstar, items⟩ := h θ inside
  have turned (i) {η} (m : η ∈ Above Θ (f A) (f B) θ) : φ i ⬝ η ∈ Above Θ (f B) (f A) θ := by
    have ⟨there, allowed, below, _⟩ := (items i).2 η m.1
    have image := orbit_act m.1 (allowed m.2)
    have ⟨back, _, below', _⟩ := (items i).2 _ image
    rw [(items i).1.twice] at back
    have wins := m.2
    exact ⟨image, by clear items h; grind⟩
  have beaten {i j η η'} (ne : j ≠ i) (m : η ∈ Above Θ (f A) (f B) θ) (m' : η' ∈ Above Θ (f A) (f B) θ)
      (e : φ i ⬝ η = φ j ⬝ η') : f A η' < f A η := by
    have first := ((items j).2 η' m'.1).1 (.inl trivial)
    have fourth := ((items i).2 _ (turned i m).1).2.2.2 j ne (turned i m).2
    rw [(items i).1.twice, e] at fourth
    exact Std.lt_of_le_of_lt (Std.le_trans first (Std.le_trans fourth ((items j).2 η m.1).2.2.1)) m.2
  exact ⟨φ, fun η m i => ⟨(turned i m).2, (turned i m).1.1, fun j ne η' m' e =>
    Std.not_gt_of_lt (beaten ne m m' e) (beaten ne.symm m' m e.symm)⟩⟩

theorem superset_copies : B9 K d α β := by
  intro Θ E f A B n φ Bstar closed hA hB members copies rises grows
  have listed (i) : φ i ∈ all.image φ := ⟨i, trivial, rfl⟩
  exact Retargetable.most <| retargetable_of_supersets copies (fun _ => closed _)
    (fun i θ m => Std.le_trans (rises A hA θ m _ (listed i)) (grows _ (members i).2 _ (members i).1 _ (closed _ θ m) (copies i).2.1))
    (fun i θ m => grows _ (members i).1 B hB θ m (copies i).2.2.1) fun i j θ m => rises _ (members j).1 θ m _ (listed i)

theorem hiding_argument : B10 K d α β := fun _ _ _ _ _ _ _ keeps =>
  ⟨fun h φ m => by simpa only [keeps φ m] using h φ m, fun h φ m => by simpa only [keeps φ m] using h φ m⟩

theorem determined_invariant : B11 K d := by
  intro m f ⟨g, unordered, determined⟩ φ X u finite
  rw [determined X u finite, determined _ _ fun i => (finite i).act φ]
  exact unordered _ _ fun i => by simpa [Function.comp_def] using ((list_act φ (X i)).map (· ᵀ (φ ⬝ u))).symm

theorem determined_most : A13 K d := by
  intro A B C n φ h hA hB hC copies keeps determined p grows
  refine Retargetable.most (retargetable_of_copies copies (fun i X u which => ?_) fun i u => grows _ u (copies i).2.2.1)
  have finite : X.Finite := which.elim (· ▸ hA) hB.subset
  refine .symm <| (determined_invariant 2 h determined (φ i) _ u fun k => by split <;> assumption).trans ?_
  exact congrArg (h · _) (funext fun k => by split <;> simp only [keeps])

theorem fractional_most : FractionalCopies K d α := fun _ _ _ apart positive order grows invariant =>
  fractional_copies apart positive order fun ψ fixes into θ => invariant θ ψ fixes ▸ grows _ _ into

end ExactRetarget.Paper
