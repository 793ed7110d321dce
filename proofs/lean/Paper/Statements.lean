import Paper.Definitions

/-!
# The paper's claims

Each is stated here and proved, or refuted, in Paper.lean. A comment says where a statement differs from the printed one.
Three differences hold throughout:

- Any ordered field stands for ℝ.
- A function on Θ is given on all of the set that S_d acts on. Its values outside Θ play no part.
- n may be 0, where every claim is trivial.

A name that ends in `Repaired` is our statement, not the paper's.
-/

namespace ExactRetarget.Paper.Statement

open Spec (OrderedField Point Perm embed)
open Classical

variable (K : Type) [OrderedField K] (d : Nat) (α β : Type) [Action d α] [Action d β]

/-! ## Section 3 -/

/-- Proposition 3.4. -/
def P3_4 : Prop := ∀ fA fB : α → K, SimplyRetargetable fA fB → fB ≥most[all, 1] fA

/-- Theorem 3.6. -/
def T3_6 : Prop := ∀ Θ (n : Nat) (fA fB : α → K), Retargetable Θ n fA fB → fB ≥most[Θ, n] fA

/-! ## Appendix A -/

section

variable {K d} (𝔇 : Distributions K d)

/-- The frame of Proposition A.11, for a rule f(X | C, u). Single points are distributions too: see Examples.lean. -/
def A11 (f : Vectors K d → Vectors K d → Point K d → K) : Prop :=
  ∀ (A B C : Vectors K d) n (φ : Fin n → Perm d), C.Finite → A ⊆ C → B ⊆ C → Copies B A φ → (∀ i, φ i ⬝ C = C) →
    𝔇.Most n (f B C) (f A C)

def A11_1 : Prop := A11 𝔇 IsOptimal

def A11_2 : Prop := A11 𝔇 FracOptimal

def A11_3 : Prop := A11 𝔇 AntiOpt

/-- Of exp it asks only that it be positive. -/
def A11_4 : Prop := ∀ exp T, (∀ x, 0 < exp x) → A11 𝔇 (Boltzmann exp T)

def A11_5 : Prop := ∀ k, A11 𝔇 (BestOf k)

def A11_6 : Prop := ∀ t, A11 𝔇 (Satisfice t)

/-- The paper states it only for single points. -/
def A11_7 : Prop := ∀ q, 0 < q → q ≤ 1 → A11 𝔇 fun X C => Quantilizer q (fun _ => 1 / embed C.card) X C

end

/-- Theorem A.13, for finite sets. Of a selection probability it asks only that no subset of B be likelier than B. -/
def A13 : Prop :=
  ∀ (A B C : Vectors K d) n (φ : Fin n → Perm d) (h : (Fin 2 → Vectors K d) → Point K d → K),
    A.Finite → B.Finite → C.Finite → Copies B A φ → (∀ i, φ i ⬝ C = C) → EUDetermined h →
    let p (X : Vectors K d) := h fun i => if i = 0 then X else C
    (∀ X u, X ⊆ B → p X u ≤ p B u) → p B ≥most[all, n] p A

/-! ## Appendix B -/

/-- Lemma B.1. -/
def B1 : Prop :=
  ∀ Θ n (f₀ f₁ f₂ f₃ : α → K), 0 ≤ n → f₁ ≥most[Θ, n] f₂ → (∀ θ ∈ Θ, f₁ θ ≤ f₀ θ ∧ f₃ θ ≤ f₂ θ) → f₀ ≥most[Θ, n] f₃

/-- Lemma B.2. -/
def B2 : Prop := ∀ Θ n (f₁ f₂ : α → K), f₁ ≥most[Θ, n] f₂ → (-f₂ ·) ≥most[Θ, n] (-f₁ ·)

/-- Lemma B.3. -/
def B3 : Prop :=
  ∀ Θ n (f₁ f₂ : α → K), 0 ≤ n → f₁ ≥most[Θ, n] f₂ →
    ∀ θ ∈ Θ, n / (n + 1) ≤ ((Orbit Θ θ ∩ {η | f₂ η ≤ f₁ η}).card : Rat) / (Orbit Θ θ).card

variable {K d} in
/-- Lemma B.5, at each X. f need not be bounded or measurable: see `Distributions`. -/
def B5 (𝔇 : Distributions K d) : Prop :=
  ∀ P (f : β → Point K d → K) X,
    let f' (X : β) (D : 𝔇.Carrier) := 𝔇.E D (f X)
    ((∀ u, Increasing P f X u) → ∀ D, Increasing P f' X D) ∧ ((∀ u, Invariant P f X u) → ∀ D, Invariant P f' X D)

/-- Lemma B.6. β is E₁, with any relation ≼; α is the product of E₂ to E_m. -/
def B6 : Prop :=
  ∀ P (le : β → β → Prop) n (fs : Fin n → β → α → K) (g : Point K n → K) X θ,
    (∀ x y i, x i ≤ y i → (∀ j ≠ i, x j = y j) → g x ≤ g y) →
    let f (X : β) (θ : α) := g fun i => fs i X θ
    ((∀ i, Increasing P (fs i) X θ) → Increasing P f X θ) ∧ ((∀ i, Invariant P (fs i) X θ) → Invariant P f X θ) ∧
    ((∀ i X' X, le X' X → fs i X' θ ≤ fs i X θ) → ∀ X' X, le X' X → f X' θ ≤ f X θ)

/-- The frame of Lemma B.7. The paper asks for item 1 only where A wins; the repair asks for it `everywhere`.
Like the φᵢ, the B*ᵢ are chosen once for the orbit, as the printed proof needs. Items 1 and 4 may read f outside Θ, where
the paper's f has no value: a large enough one meets them. -/
def B7With (everywhere : Prop) : Prop :=
  ∀ (E : Type) (Θ : Set α) n (f : E → α → K) A B,
    (∀ θ ∈ Θ, ∃ (φ : Fin n → Perm d) (Bstar : Fin n → E), ∀ i, Involution (φ i) ∧ ∀ η ∈ Orbit Θ θ,
      (everywhere ∨ f B η < f A η → f A η ≤ f (Bstar i) (φ i ⬝ η)) ∧
      (f B η < f A η → φ i ⬝ η ∈ Θ) ∧
      f (Bstar i) η ≤ f B η ∧
      ∀ j ≠ i, f A η < f B η → f (Bstar j) η ≤ f (Bstar j) (φ i ⬝ η)) →
    f B ≥most[Θ, n] f A

/-- Lemma B.7. **False.** -/
def B7 : Prop := B7With K d α False

def B7Repaired : Prop := B7With K d α True

/-- Lemma B.9, with any set that S_d acts on for ℝ^d. -/
def B9 : Prop :=
  ∀ (Θ : Set α) (E : Set (Set β)) (f : Set β → α → K) A B n (φ : Fin n → Perm d) Bstar,
    (∀ ψ : Perm d, ∀ θ ∈ Θ, ψ ⬝ θ ∈ Θ) → A ∈ E → B ∈ E → (∀ i, Bstar i ∈ E ∧ φ i ⬝ A ∈ E) → SupersetCopies B A φ Bstar →
    (∀ X ∈ E, ∀ θ ∈ Θ, Increasing (all.image φ) f X θ) → (∀ X' ∈ E, ∀ X ∈ E, ∀ θ ∈ Θ, X' ⊆ X → f X' θ ≤ f X θ) →
    f B ≥most[Θ, n] f A

/-- Lemma B.10. P holds the φᵢ. -/
def B10 : Prop :=
  ∀ (E₂ : Type) [Action d E₂] (P : Set (Perm d)) (h : β → E₂ → α → K) A C θ, (∀ φ ∈ P, φ ⬝ C = C) →
    ((∀ φ ∈ P, h A C θ ≤ h (φ ⬝ A) (φ ⬝ C) (φ ⬝ θ)) → Increasing P (h · C) A θ) ∧
    ((∀ φ ∈ P, h A C θ = h (φ ⬝ A) (φ ⬝ C) (φ ⬝ θ)) → Invariant P (h · C) A θ)

/-- Lemma B.11, for finite sets. -/
def B11 : Prop :=
  ∀ m (f : (Fin m → Vectors K d) → Point K d → K), EUDetermined f →
    ∀ (φ : Perm d) X u, (∀ i, (X i).Finite) → f X u = f (φ ⬝ X ·) (φ ⬝ u)

/-- `Quantilizer` is equation 50, for any threshold M with P(C_>M) ≤ q ≤ P(C_>M) + P(C_=M). The paper's infimum is one,
unless q = 1, where it is -∞ and any M below all the utilities serves. -/
def B12 : Prop :=
  ∀ q P (X C : Vectors K d) u M, C.Finite → X ⊆ C → IsDistribution P C →
    let above := (C ∩ {c | M < c ᵀ u}).sum P
    let level := (C ∩ {c | c ᵀ u = M}).sum P
    above ≤ q → q ≤ above + level →
    Quantilizer q P X C u = X.sum fun x => P x / q * (indicator (M < x ᵀ u) + indicator (x ᵀ u = M) / level * (q - above))

/-- Conjecture B.13, its first sentence. **False.** -/
def B13 : Prop :=
  ∀ (A B C : Vectors K d) n (φ : Fin n → Perm d) q P, C.Finite → A ⊆ C → B ⊆ C → Copies B A φ → (∀ i, φ i ⬝ C = C) →
    0 < q → q ≤ 1 → IsDistribution P C → (∀ a ∈ A, ∀ b ∈ B, P a ≤ P b) →
    Quantilizer q P B C ≥most[all, n] Quantilizer q P A C

variable {K d} in
/-- Each φᵢ also keeps A ∪ B, and keeps the base outside it. This holds for distributions, as the conjecture hoped.
Its claim that Q is measurable is not needed, and not proved: see `Distributions`. -/
def B13Repaired (𝔇 : Distributions K d) : Prop :=
  ∀ (A B C : Vectors K d) n (φ : Fin n → Perm d) q P, C.Finite → A ⊆ C → B ⊆ C → Copies B A φ → (∀ i, φ i ⬝ C = C) →
    0 < q → q ≤ 1 → IsDistribution P C → (∀ a ∈ A, ∀ b ∈ B, P a ≤ P b) →
    (∀ i, φ i ⬝ (A ∪ B) = A ∪ B ∧ ∀ c ∈ C \ (A ∪ B), P (φ i ⬝ c) = P c) →
    𝔇.Most n (Quantilizer q P B C) (Quantilizer q P A C)

/-! ## Appendix C -/

section

variable {K} (ε : K) (T : Nat)

/-- Lemma C.1, at one ε and T; the paper asks for T ≥ 5. Section C.1 allows any initial values.
**False**, at every ε in (0, 1] and T ≥ 1. -/
def C1 : Prop :=
  ∀ (u initial : Point K 5) i, (∀ j ≠ i, u j < u i) → 1 - (1 - ε / 4) ^ T ≤ train ε true (only i) u T initial

/-- Every other arm starts below the best reward. For d ≥ 2 arms, r may be min(ε/(d - 1), 1 - ε) when exploring the
others, and ε/d when exploring all. -/
def C1Repaired : Prop :=
  ∀ (others : Bool) (u initial : Point K d) i r, 2 ≤ d → 0 ≤ ε → ε ≤ 1 → (∀ j ≠ i, u j < u i ∧ initial j < u i) →
    (if others then r ≤ ε / (embed d - 1) ∧ r ≤ 1 - ε else r ≤ ε / embed d) →
    1 - (1 - r) ^ T ≤ train ε others (only i) u T initial

/-- Proposition C.2, at one ε and T; the paper's T is 100. Section C.1 allows any initial values.
**False**, at every ε in [0, 1] and every T. -/
def C2 : Prop :=
  ∀ initial : Point K 5, Retargetable all 4 (train ε true (only 0) · T initial) (train ε true (all \ only 0) · T initial)

/-- Corollary C.3, read as C.2 is. **False**, at every ε in [0, 1] and every T. -/
def C3 : Prop :=
  ∀ initial : Point K 5, (train ε true (all \ only 0) · T initial) ≥most[all, 4] (train ε true (only 0) · T initial)

/-- All of the d + 1 arms start at the same value c. -/
def C2Repaired : Prop :=
  ∀ others c, 0 ≤ ε → ε ≤ 1 →
    Retargetable (α := Point K (d + 1)) all d
      (train ε others (only 0) · T fun _ => c) (train ε others (all \ only 0) · T fun _ => c)

def C3Repaired : Prop :=
  ∀ others c, 0 ≤ ε → ε ≤ 1 →
    (train ε others (all \ only 0) · T fun _ => c) ≥most[(all : Set (Point K (d + 1))), d]
      (train ε others (only 0) · T fun _ => c)

end

/-- Proposition C.4, for any game with d observations. The division rounds down, and O_leave need not be the larger. -/
def C4 : Prop :=
  ∀ G : Game (Fin d),
    let pmax (X : Set (Fin d)) (R : Point K d) : K := share X (argmax G.reach R)
    pmax G.leave ≥most[all, (G.leave.card / G.stay.card : Nat)] pmax G.stay

/-- Lemma C.5, for any game. -/
def C5 : Prop :=
  ∀ (O Θ : Type) (G : Game O) (decide : G.Decide K Θ) θ,
    decide.p {τ | ¬G.Left τ} θ ≤ decide.p {τ | G.final τ ∈ G.stay} θ ∧
    decide.p {τ | G.final τ ∈ G.leave} θ ≤ decide.p {τ | G.Left τ} θ

/-- Corollary C.6, for any game with d observations. -/
def C6 : Prop :=
  ∀ (G : Game (Fin d)) (decide : G.Decide K (Point K d)), decide.Maximises (fun R o => R o) →
    decide.p {τ | G.Left τ} ≥most[all, (G.leave.card / G.stay.card : Nat)] decide.p {τ | ¬G.Left τ}

/-- Lemma C.7. -/
def C7 : Prop :=
  ∀ (X Y' Y : Vectors K d) u, X ⊆ Y' → Y' ⊆ Y → Y.Finite →
    FracOptimal X Y u ≤ FracOptimal X Y' u ∧ FracOptimal X Y' u ≤ FracOptimal (X ∪ Y \ Y') Y u

/-- Proposition C.9, for the games that meet section C.3's assumptions, and its proof's: most of the empty-handed
observations are outside. **False.** The paper means Montezuma's Revenge, of which this says nothing. -/
def C9 : Prop :=
  ∀ (O : Type) (G : Game O) (feat : O → Point K 4) (decide : G.Decide K (Point K 4)),
    G.Featurized feat 0 → showing feat G.stay (fun _ => 0) < showing feat G.leave (fun _ => 0) →
    decide.Maximises (fun α o => feat o ᵀ α) → decide.p {τ | G.Left τ} ≥most[all, 3] decide.p {τ | ¬G.Left τ}

/-- For a key and d other items. For each of those, the observations outside that show only it, or only a key, are at
least as many as those inside with a key. -/
def C9Repaired : Prop :=
  ∀ (O : Type) (G : Game O) (feat : O → Point K (d + 1)) (decide : G.Decide K (Point K (d + 1))),
    G.Featurized feat 0 → showing feat G.stay (fun _ => 0) ≤ showing feat G.leave (fun _ => 0) →
    (∀ item ≠ 0, showing feat G.stay (e 0) ≤ showing feat G.leave (e item) + showing feat G.leave (e 0)) →
    decide.Maximises (fun α o => feat o ᵀ α) → decide.p {τ | G.Left τ} ≥most[all, d] decide.p {τ | ¬G.Left τ}

/-! ## Appendix D -/

section

variable {K d} (𝔇 : Distributions K d)

/-- Lemma D.3. A and B are not empty, so that each has a maximum. The support need not be bounded. -/
def D3 : Prop :=
  ∀ (A B : Vectors K d) n (φ : Fin n → Perm d) (g : K → K), A.Finite → B.Finite → (∃ a, a ∈ A) → (∃ b, b ∈ B) →
    (∀ x y, x ≤ y → g x ≤ g y) → Copies B (ND A) φ → 𝔇.Most n (fun r => g (maxOver B r)) fun r => g (maxOver A r)

/-- Lemma D.5. -/
def D5 : Prop :=
  ∀ (A B C Z : Vectors K d) n (φ : Fin n → Perm d), A.Finite → B.Finite → C.Finite → ND C ⊆ Z → Z ⊆ C → Copies B (ND A) φ →
    let extra := B \ {b | ∃ i, b ∈ φ i ⬝ ND A}
    (∀ i, φ i ⬝ (Z \ extra) = Z \ extra) → 𝔇.Most n (IsOptimal B C) (IsOptimal A C)

/-- Theorem D.11, with any finite set for RSD(s). The average optimality probability of D is taken to be p(D ≥ RSD(s)).
The paper's proof opens with that identity, from Turner et al. 2021; it is not derived from Definition D.10 here. -/
def D11 : Prop :=
  ∀ (D' D RSD : Vectors K d) n (φ : Fin n → Perm d), RSD.Finite → D' ⊆ RSD → D ⊆ RSD → Copies D D' φ →
    (∀ x ∈ D' ∪ D, ∀ y ∈ ND RSD \ (D' ∪ D), ∀ s, x s = 0 ∨ y s = 0) → 𝔇.Most n (IsOptimal D RSD) (IsOptimal D' RSD)

/-- Corollary D.12, read as D.11 is. S' holds the k states, and S the n·k others. -/
def D12 : Prop :=
  ∀ (S' S : Set (Fin d)) (RSD : Vectors K d) (n : Nat), RSD.Finite → (∀ s ∈ S', s ∉ S) → 1 ≤ S'.card → S.card = n * S'.card →
    S'.image e ⊆ RSD → S.image e ⊆ RSD → 𝔇.Most n (IsOptimal (RSD \ S'.image e) RSD) (IsOptimal (S'.image e) RSD)

/-- Conjecture D.13. **False.** As printed, it does not ask that the φ keep C, and the refutation uses that. -/
def D13 : Prop :=
  ∀ (A B C : Vectors K d) m n (parts : Fin m → Vectors K d) (copies : Fin n → Vectors K d) (φ : Fin m → Fin n → Perm d),
    A.Finite → B.Finite → C.Finite → A = {a | ∃ j, a ∈ parts j} →
    (∀ j, Copies B (parts j) (φ j) ∧ ∀ i, φ j i ⬝ parts j = copies i ∧ ∀ j' ≠ j, φ j i ⬝ parts j' = parts j') →
    𝔇.Most (n / m) (IsOptimal B C) (IsOptimal A C)

/-- A and B are m and n ≥ m distinct outcomes, and every permutation of those keeps C. -/
def D13Repaired : Prop :=
  ∀ (A B : Set (Fin d)) (C : Vectors K d), (∀ o ∈ A, o ∉ B) → 1 ≤ A.card → A.card ≤ B.card →
    (∀ φ : Perm d, (∀ o ∉ A ∪ B, φ ⬝ o = o) → φ ⬝ C = C) →
    𝔇.Most (B.card / A.card) (IsOptimal (B.image e) C) (IsOptimal (A.image e) C)

end

/-! ## Our two lemmas, from which most of the above follow -/

/-- Domination. If each φᵢ, each φᵢ⁻¹ and each φⱼ⁻¹φᵢ dominates, the φᵢ are n witnesses. -/
def Domination : Prop :=
  ∀ (Θ : Set α) n (φ : Fin n → Perm d) (fA fB : α → K),
    let Dominates (ψ : α → α) := ∀ θ ∈ Θ, ψ θ ∈ Θ ∧ fA (ψ θ) ≤ fB θ
    (∀ i, Dominates (φ i ⬝ ·) ∧ Dominates ((φ i).inv ⬝ ·) ∧ ∀ j ≠ i, Dominates ((φ j).inv ⬝ φ i ⬝ ·)) →
    Retargetable Θ n fA fB

/-- Fractional copies, for any f that grows with its set of outcomes, and is invariant under permutations of A ∪ B. -/
def FractionalCopies : Prop :=
  ∀ (A B : Set (Fin d)) (f : Set (Fin d) → α → K), (∀ o ∈ A, o ∉ B) → 1 ≤ A.card → A.card ≤ B.card →
    (∀ X θ, X ⊆ B → f X θ ≤ f B θ) → (∀ θ, Invariant {φ | ∀ o ∉ A ∪ B, φ ⬝ o = o} f A θ) →
    f B ≥most[all, B.card / A.card] f A

end ExactRetarget.Paper.Statement
