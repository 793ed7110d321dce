import Checker.Evidence

/-! # Permutations, their action, and the group that generators give -/

namespace ExactRetarget.Spec

variable {K : Type} {d : Nat}

def Perm.one : Perm d := ⟨id, id, fun _ => ⟨rfl, rfl⟩⟩

/-- φ after ψ. -/
def Perm.comp (φ ψ : Perm d) : Perm d :=
  ⟨fun i => φ.to (ψ.to i), fun i => ψ.back (φ.back i), fun i => by simp [φ.inverse, ψ.inverse]⟩

@[simp] theorem Perm.back_to (φ : Perm d) (i) : φ.back (φ.to i) = i := (φ.inverse i).1
@[simp] theorem Perm.to_back (φ : Perm d) (i) : φ.to (φ.back i) = i := (φ.inverse i).2
@[simp] theorem Perm.inv_inv (φ : Perm d) : φ.inv.inv = φ := rfl

theorem Perm.ext {φ ψ : Perm d} (h : ∀ i, φ.to i = ψ.to i) : φ = ψ := by
  have hb : φ.back = ψ.back := funext fun i => by
    have := congrArg ψ.back (h (φ.back i)); simpa using this.symm
  have ht := funext h
  cases φ; cases ψ; simp_all

/-- φ·p, for a point. -/
def Perm.move {α : Type} (φ : Perm d) (p : Fin d → α) : Fin d → α := fun i => p (φ.back i)

@[simp] theorem Perm.one_act (θ : Parameter K d) : Perm.one.act θ = θ := rfl

theorem Perm.comp_act (φ ψ : Perm d) (θ : Parameter K d) : (φ.comp ψ).act θ = φ.act (ψ.act θ) := rfl

@[simp] theorem Perm.inv_act (φ : Perm d) (θ : Parameter K d) : φ.inv.act (φ.act θ) = θ := by
  funext p; simp [Perm.act, Perm.inv]

@[simp] theorem Perm.act_inv (φ : Perm d) (θ : Parameter K d) : φ.act (φ.inv.act θ) = θ := φ.inv.inv_act θ

theorem Perm.act_injective (φ : Perm d) {θ η : Parameter K d} (h : φ.act θ = φ.act η) : θ = η := by
  simpa using congrArg φ.inv.act h

theorem Perm.act_single (φ : Perm d) (p : Point K d) : φ.act (single p) = single (φ.move p) := by
  funext q
  have : (fun i => q (φ.to i)) = p ↔ q = φ.move p := by
    constructor <;> intro h <;> subst h <;> funext i <;> simp [Perm.move]
  simp only [Perm.act, single]
  by_cases h : q = φ.move p
  · rw [if_pos h, if_pos (this.2 h)]
  · rw [if_neg h, if_neg (mt this.1 h)]

theorem single_ne_zero {p q : Point K d} : single p q ≠ 0 ↔ q = p := by
  by_cases h : q = p <;> simp [single, h]

theorem single_injective {p q : Point K d} (h : single p = single q) : p = q :=
  single_ne_zero.1 (h ▸ single_ne_zero.2 rfl)

variable {gens : Option (List (Perm d))} {φ ψ : Perm d}

theorem InGroup.full : InGroup none φ := by simp [InGroup]

theorem InGroup.one : InGroup gens Perm.one := fun _ _ => ⟨[], by simp, fun _ => rfl⟩

theorem InGroup.generator {gs : List (Perm d)} (h : φ ∈ gs) : InGroup (some gs) φ := by
  intro gs' e; cases e; exact ⟨[φ], by simp [h], fun _ => rfl⟩

theorem InGroup.comp (hφ : InGroup gens φ) (hψ : InGroup gens ψ) : InGroup gens (φ.comp ψ) := by
  intro gs h
  obtain ⟨a, ha, ea⟩ := hφ gs h
  obtain ⟨b, hb, eb⟩ := hψ gs h
  exact ⟨b ++ a, fun g hg => (List.mem_append.1 hg).elim (hb g) (ha g), fun i => by simp [Perm.comp, ea, eb]⟩

/-- Induction over the words in the generators. -/
theorem InGroup.induction {gs : List (Perm d)} {motive : Perm d → Prop} (one : motive Perm.one)
    (step : ∀ g ψ, g ∈ gs ∨ g.inv ∈ gs → motive ψ → motive (g.comp ψ)) (h : InGroup (some gs) φ) : motive φ := by
  obtain ⟨word, letters, spelt⟩ := h gs rfl
  suffices ∀ ψ, motive ψ → (∀ i, φ.to i = word.foldl (fun j g => g.to j) (ψ.to i)) → motive φ from this _ one spelt
  clear spelt
  induction word with
  | nil => intro ψ hψ e; exact Perm.ext e ▸ hψ
  | cons g rest ih =>
    intro ψ hψ e
    exact ih (fun g hg => letters g (by simp [hg])) (g.comp ψ) (step g ψ (letters g (by simp)) hψ) e

theorem InGroup.inv (h : InGroup gens φ) : InGroup gens φ.inv := by
  cases gens with
  | none => exact .full
  | some gs =>
    refine h.induction (motive := fun φ => InGroup (some gs) φ.inv) .one fun g ψ hg hψ => ?_
    refine InGroup.comp (φ := ψ.inv) (ψ := g.inv) hψ fun gs' e => ?_
    cases e; exact ⟨[g.inv], by simpa using hg.symm, fun _ => rfl⟩

end ExactRetarget.Spec
