import Rules

/-!
# Copies

Lemma B.9, Theorem A.13, and a checker that establishes their hypotheses for the built-in rules.
-/

set_option autoImplicit false

namespace ExactRetarget

variable {K V W α : Type} {d : Nat}

/-! ## The copies lemma -/

/-- A strict comparison `lt` that survives shrinking its left side or growing its right side. -/
structure Ranking (le lt : W → W → Prop) : Prop where
  left : ∀ {x y z}, le x y → lt y z → lt x z
  right : ∀ {x y z}, lt x y → le y z → lt x z
  asymm : ∀ {x y}, lt x y → ¬ lt y x

namespace Setting

variable [LT V] (S : Setting K V d)

/-- φ is an involution of the group, and Θ is closed under it. -/
structure Involution (φ : Perm d) : Prop where
  inGroup : S.G.Has φ
  twice : ∀ θ : Point K d, φ • φ • θ = θ
  closed : ∀ θ, S.Θ θ → S.Θ (φ • θ)

/-- The argument behind Lemma B.9. It needs only the *order* of f(A) and f(B), so it takes any
measures `a` and `b` of the two sides whose ranking decides who wins. -/
theorem retargets_of_ranking {family : List (Perm d)} {le : W → W → Prop}
    (lt : Point K d → W → W → Prop) (a b : Point K d → W) (ranking : ∀ θ, Ranking le (lt θ))
    (winsA : ∀ θ, S.fB θ < S.fA θ → lt θ (b θ) (a θ))
    (winsB : ∀ θ, lt θ (a θ) (b θ) → S.fA θ < S.fB θ)
    (involution : ∀ φ ∈ family, S.Involution φ)
    (invariant : ∀ φ ∈ family, ∀ θ, lt (φ • θ) = lt θ)
    (once : ∀ φ ∈ family, ∀ θ, S.Θ θ → le (a θ) (b (φ • θ)))
    (twice : family.Pairwise fun φ ψ =>
      ∀ θ, S.Θ θ → le (a θ) (b (ψ • φ • θ)) ∧ le (a θ) (b (φ • ψ • θ))) :
    S.Retargets family S.AWins where
  inGroup φ hφ := (involution φ hφ).inGroup
  wins φ hφ θ wins := by
    have back := once φ hφ (φ • θ) ((involution φ hφ).closed θ wins.1)
    rw [(involution φ hφ).twice] at back
    refine ⟨(involution φ hφ).closed θ wins.1, winsB _ ?_⟩
    rw [invariant φ hφ]
    exact (ranking θ).left back ((ranking θ).right (winsA θ wins.2) (once φ hφ θ wins.1))
  disjoint := twice.imp_of_mem fun {φ ψ} hφ hψ cross θ η hθ hη collide => by
    have there : le (a θ) (b η) := by simpa only [collide, (involution ψ hψ).twice] using (cross θ hθ.1).1
    have back : le (a η) (b θ) := by
      simpa only [← collide, (involution φ hφ).twice] using (cross η hη.1).2
    have same : lt η = lt θ := by rw [← invariant ψ hψ, ← collide, invariant φ hφ]
    exact (ranking θ).asymm ((ranking θ).right (winsA θ hθ.2) there)
      ((ranking θ).right (same ▸ winsA η hη.2) back)

theorem ranking_of_order [LE V] [Std.IsPreorder V] [Std.LawfulOrderLT V] :
    Ranking (W := V) (· ≤ ·) (· < ·) := ⟨by grind, by grind, by grind⟩

/-- **Lemma B.9**. `B` holds a superset-copy `Bᵢ` of `A` for each pair `(φᵢ, Bᵢ)`, and each `φᵢ` keeps the
other copies. If `g` grows with the set, and does not fall when `φᵢ` moves the set and θ together, then `g`
is retargetable once for each copy, and by Theorem 3.6 has that tendency. -/
theorem retargetable_of_copies [LE V] [Std.IsPreorder V] [Std.LawfulOrderLT V] {σ : Type}
    (sub : σ → σ → Prop) (move : Perm d → σ → σ) (g : σ → Point K d → V) (A B : σ)
    (copies : List (Perm d × σ)) (fA : S.fA = g A) (fB : S.fB = g B)
    (mono : ∀ {s t}, sub s t → ∀ θ, S.Θ θ → g s θ ≤ g t θ)
    (involution : ∀ c ∈ copies, S.Involution c.1)
    (joint : ∀ c ∈ copies, ∀ s θ, S.Θ θ → g s θ ≤ g (move c.1 s) (c.1 • θ))
    (copy : ∀ c ∈ copies, sub (move c.1 A) c.2 ∧ sub c.2 B)
    (kept : copies.Pairwise fun c e => sub (move e.1 c.2) c.2 ∧ sub (move c.1 e.2) e.2) :
    S.Retargetable copies.length := by
  have step {c} (hc : c ∈ copies) {s t} (h : sub (move c.1 s) t) {θ} (hθ : S.Θ θ) : g s θ ≤ g t (c.1 • θ) :=
    Std.le_trans (joint c hc s θ hθ) (mono h _ ((involution c hc).closed θ hθ))
  have cross {c e} (hc : c ∈ copies) (he : e ∈ copies) (h : sub (move e.1 c.2) c.2) {θ} (hθ : S.Θ θ) :
      g A θ ≤ g B (e.1 • c.1 • θ) :=
    have moved := (involution c hc).closed θ hθ
    Std.le_trans (step hc (copy c hc).1 hθ)
      (Std.le_trans (step he h moved) (mono (copy c hc).2 _ ((involution e he).closed _ moved)))
  refine UniformlyRetargetable.retargetable ⟨copies.map (·.1), by simp, ?_⟩
  refine S.retargets_of_ranking (fun _ => (· < ·)) (g A) (g B) (fun _ => ranking_of_order)
    (by simp [fA, fB]) (by simp [fA, fB]) (List.forall_mem_map.2 involution) (fun _ _ _ => rfl)
    (List.forall_mem_map.2 fun c hc θ hθ => ?_) (List.pairwise_map.2 (kept.imp_of_mem ?_))
  · exact Std.le_trans (step hc (copy c hc).1 hθ) (mono (copy c hc).2 _ ((involution c hc).closed θ hθ))
  · exact fun hc he kept _ hθ => ⟨cross hc he kept.1 hθ, cross he hc kept.2 hθ⟩

end Setting

/-! ## Rules that read only utilities -/

variable [OrderedField K]

/-- The multiset φ · S. -/
def move (φ : Perm d) (S : Bag Vec) : Bag Vec := S.image (·.map fun term => (φ.apply term.1, term.2))

/-- Inclusion of multisets of vectors. -/
def Included (S T : Bag Vec) : Prop := (S.image sortTerms).Sub (T.image sortTerms)

theorem utility_sort (θ : Point K d) (x : Vec) : utility θ (sortTerms x) = utility θ x :=
  sumOver_perm (sortTerms_perm x) _

/-- Moving the options and θ together changes no utility. -/
theorem utilities_move (φ : Perm d) (θ : Point K d) (S : Bag Vec) :
    (move φ S).image (utility (φ • θ)) = S.image (utility θ) := by
  simp only [move, Bag.image_image, utility, sumOver_map, Point.at_apply]
  rfl

theorem Included.utilities {S T : Bag Vec} (h : Included S T) (θ : Point K d) :
    (S.image (utility θ)).Sub (T.image (utility θ)) := by
  simpa only [Bag.image_image, utility_sort] using h.image (utility θ)

theorem Included.moved {φ : Perm d} {S T : Bag Vec} (h : Included (move φ S) T) (θ : Point K d) :
    (S.image (utility θ)).Sub (T.image (utility (φ • θ))) := utilities_move φ θ S ▸ h.utilities _

/-- An involution that maps `C` into itself keeps the multiset of its utilities. -/
theorem Included.same {φ : Perm d} {C : Bag Vec} (h : Included (move φ C) C)
    (twice : ∀ θ : Point K d, φ • φ • θ = θ) (θ : Point K d) :
    (C.image (utility (φ • θ))).Same (C.image (utility θ)) :=
  ⟨by simpa only [twice] using h.moved (φ • θ), h.moved θ⟩

/-- **Theorem A.13**. A rule `F` that reads only the multisets of utilities of a set and of `C`, and
grows with the set, is invariant under each `φᵢ` that keeps `C`. So it is retargetable once for each copy
of `A` in `B`, and by Theorem 3.6 has that tendency. -/
theorem Setting.retargetable_of_utilities [LE V] [LT V] [Std.IsPreorder V] [Std.LawfulOrderLT V]
    (S : Setting K V d) (F : Bag K → Bag K → V) (A B C : Bag Vec) (copies : List (Perm d × Bag Vec))
    (fA : S.fA = fun θ => F (A.image (utility θ)) (C.image (utility θ)))
    (fB : S.fB = fun θ => F (B.image (utility θ)) (C.image (utility θ)))
    (mono : ∀ {s t}, s.Sub t → ∀ c, F s c ≤ F t c) (same : ∀ s {c e}, c.Same e → F s c = F s e)
    (involution : ∀ c ∈ copies, S.Involution c.1)
    (keepsC : ∀ c ∈ copies, Included (move c.1 C) C)
    (copy : ∀ c ∈ copies, Included (move c.1 A) c.2 ∧ Included c.2 B)
    (kept : copies.Pairwise fun c e => Included (move e.1 c.2) c.2 ∧ Included (move c.1 e.2) e.2) :
    S.Retargetable copies.length :=
  S.retargetable_of_copies Included move (fun s θ => F (s.image (utility θ)) (C.image (utility θ)))
    A B copies fA fB (fun h θ _ => mono (h.utilities θ) _) involution
    (fun c hc s θ _ => by
      rw [utilities_move, same _ ((keepsC c hc).same (involution c hc).twice θ)]
      exact Std.le_refl _)
    copy kept

/-! ## Who holds the top of `C`

`optimal`, `anti-optimal` and `frac-optimal` can be ranked without looking at `C` as a whole. -/

namespace Bag

def Has (S : Bag α) (a : α) : Prop := ∃ x ∈ S, x.item = a ∧ 0 < x.weight

theorem has_cons (x : Weighted α) (S : Bag α) (a : α) :
    Has (x :: S) a ↔ (x.item = a ∧ 0 < x.weight) ∨ S.Has a := by
  simp only [Has, List.mem_cons, exists_eq_or_imp]

theorem mass_pos (S : Bag α) (p : α → Bool) : 0 < S.mass p ↔ ∃ a, S.Has a ∧ p a := by
  induction S with
  | nil => exact ⟨fun h => absurd h Rat.lt_irrefl, nofun⟩
  | cons x S ih =>
    have := x.nonneg
    have := mass_nonneg S p
    show 0 < (bif p x.item then x.weight + mass S p else mass S p) ↔ _
    simp only [has_cons, or_and_right, exists_or, and_assoc, exists_eq_left', ← ih]
    cases p x.item <;> simp <;> grind

theorem mass_congr {S : Bag α} {p q : α → Bool} (h : ∀ a, S.Has a → p a = q a) : S.mass p = S.mass q := by
  induction S with
  | nil => rfl
  | cons x S ih =>
    simp only [has_cons x S] at h
    have := x.nonneg
    have := h x.item
    have := ih fun a ha => h a (.inr ha)
    show (bif p x.item then x.weight + mass S p else mass S p) =
      bif q x.item then x.weight + mass S q else mass S q
    by_cases x.weight = 0 <;> grind

open Classical in
noncomputable def weightOf (S : Bag α) (a : α) : Rat := S.mass (· = a)

theorem weightOf_nonneg (S : Bag α) (a : α) : 0 ≤ S.weightOf a := S.mass_nonneg _

theorem has_iff (S : Bag α) (a : α) : S.Has a ↔ 0 < S.weightOf a := by simp [weightOf, mass_pos]

theorem Sub.weightOf {S T : Bag α} (h : S.Sub T) (a : α) : S.weightOf a ≤ T.weightOf a := h.mass _

theorem Sub.has {S T : Bag α} (h : S.Sub T) {a : α} : S.Has a → T.Has a := by
  have := h.weightOf a
  grind [has_iff]

end Bag

structure StrictOrder (lt : α → α → Bool) : Prop where
  irrefl : ∀ a, ¬ lt a a
  trans : ∀ a b c, lt a b → lt b c → lt a c
  total : ∀ a b, lt a b ∨ a = b ∨ lt b a

theorem StrictOrder.exists_top {lt : α → α → Bool} (order : StrictOrder lt) {C : Bag α} {u : α}
    (h : C.Has u) : ∃ top, C.Has top ∧ ∀ v, C.Has v → ¬ lt top v := by
  have ⟨irrefl, trans, _⟩ := order
  induction C generalizing u with
  | nil => nomatch h
  | cons x C ih =>
    simp only [Bag.has_cons x C] at h ⊢
    by_cases rest : ∃ v, Bag.Has C v
    · obtain ⟨top, has, highest⟩ := ih rest.choose_spec
      by_cases 0 < x.weight ∧ lt top x.item
      · exact ⟨x.item, by grind, by grind⟩
      · exact ⟨top, by grind, by grind⟩
    · exact ⟨u, h, by grind⟩

/-- Weight `s` at the top beats weight `t`: by being larger if ties are `shared`, else by being alone. -/
def Ahead (shared : Bool) (t s : Rat) : Prop := t < s ∧ (shared ∨ t ≤ 0)

/-- `S` is ahead of `T` at a level that neither `T` nor the other options exceed. -/
def Beats (lt : α → α → Bool) (shared : Bool) (other T S : Bag α) : Prop :=
  ∃ u, (∀ v, other.Has v ∨ T.Has v → ¬ lt u v) ∧ Ahead shared (T.weightOf u) (S.weightOf u)

theorem Beats.has {shared : Bool} {T S : Bag α} {u : α}
    (h : Ahead shared (T.weightOf u) (S.weightOf u)) : S.Has u := by
  have := T.weightOf_nonneg u
  grind [Ahead, Bag.has_iff]

theorem beats_ranking {lt : α → α → Bool} (order : StrictOrder lt) (shared : Bool) (other : Bag α) :
    Ranking Bag.Sub (Beats lt shared other) where
  left := fun sub ⟨u, top, ahead⟩ =>
    ⟨u, fun v h => top v (h.imp_right sub.has), by have := sub.weightOf u; grind [Ahead]⟩
  right := fun ⟨u, top, ahead⟩ sub => ⟨u, top, by have := sub.weightOf u; grind [Ahead]⟩
  asymm := fun ⟨u, topU, aheadU⟩ ⟨v, topV, aheadV⟩ => by
    have := topU v (.inr (Beats.has aheadV))
    have := topV u (.inr (Beats.has aheadU))
    have := order.total u v
    grind [Ahead]

theorem beats_iff {lt : α → α → Bool} (order : StrictOrder lt) (shared : Bool) {C other T S : Bag α}
    (parts : ∀ v, C.Has v ↔ other.Has v ∨ T.Has v ∨ S.Has v) :
    Ahead shared (T.mass (isTop lt C)) (S.mass (isTop lt C)) ↔ Beats lt shared other T S := by
  have atTop {u} (has : S.Has u) : ∃ top, C.Has top ∧ (∀ v, C.Has v → ¬ lt top v) ∧
      ∀ R : Bag α, (∀ v, R.Has v → C.Has v) → R.mass (isTop lt C) = R.weightOf top := by
    obtain ⟨top, inC, highest⟩ := order.exists_top ((parts u).2 (.inr (.inr has)))
    refine ⟨top, inC, highest, fun R sub => Bag.mass_congr fun v hv => ?_⟩
    have := C.mass_pos (lt v)
    have := C.mass_nonneg (lt v)
    have := order.total v top
    have := sub v hv
    grind [isTop]
  constructor
  · intro ahead
    have := T.mass_nonneg (isTop lt C)
    obtain ⟨u, has, _⟩ := (S.mass_pos (isTop lt C)).1 (by grind [Ahead])
    obtain ⟨top, _, highest, mass⟩ := atTop has
    exact ⟨top, by grind, by rwa [← mass T (by grind), ← mass S (by grind)]⟩
  · rintro ⟨u, above, ahead⟩
    have has := Beats.has ahead
    obtain ⟨top, inC, highest, mass⟩ := atTop has
    rw [mass T (by grind), mass S (by grind)]
    rcases order.total u top with below | rfl | over
    · have := T.weightOf_nonneg top
      have := T.has_iff top
      have := S.has_iff top
      grind [Ahead]
    · exact ahead
    · grind

theorem holds_lt {t s : Rat} (h : 0 ≤ t) :
    (if 0 < t then 1 else 0 : Rat) < (if 0 < s then 1 else 0) ↔ Ahead false t s := by grind [Ahead]

/-- A shared normaliser cancels. -/
theorem share_lt {S T C : Bag α} (hS : S.Sub C) (p : α → Bool) :
    T.mass p / C.mass p < S.mass p / C.mass p ↔ T.mass p < S.mass p := by
  have := hS.mass p
  have := T.mass_nonneg p
  by_cases pos : 0 < C.mass p
  · exact Lean.Grind.Field.IsOrdered.mul_lt_mul_iff_of_pos_right (Rat.inv_pos.2 pos)
  · have zero : C.mass p = 0 := by have := C.mass_nonneg p; grind
    simp [zero, Rat.div_def]
    grind

/-! ## The checker -/

/-- The options in neither `A` nor `B`. -/
def others (options : List Choice) : Bag Vec := vectors (options.filter fun o => !o.inA && !o.inB)

theorem sideOf_sub (options : List Choice) (side : Side) : (sideOf options side).Sub (vectors options) := by
  intro g hg
  induction options with
  | nil => exact Rat.le_refl
  | cons o options ih =>
    have := Rat.mul_nonneg o.nonneg (hg o.vector)
    cases h : o.isIn side <;> simp only [sideOf, vectors, List.filter, h, List.map, Bag.total] at ih ⊢ <;>
      grind

theorem has_parts (options : List Choice) (f : Vec → α) (v : α) :
    ((vectors options).image f).Has v ↔ ((others options).image f).Has v ∨
      ((sideOf options .A).image f).Has v ∨ ((sideOf options .B).image f).Has v := by
  have has (part : List Choice) :
      ((vectors part).image f).Has v ↔ ∃ o ∈ part, f o.vector = v ∧ 0 < o.weight := by
    induction part with
    | nil => exact ⟨nofun, nofun⟩
    | cons o part ih => exact (Bag.has_cons _ ((vectors part).image f) v).trans (by simp [ih])
  simp only [others, sideOf, has, List.mem_filter, Choice.isIn]
  grind

/-- Takes weight `w` of `x` out of a multiset, if it is there. -/
def withdraw (x : Vec) (w : Rat) : Bag Vec → Option (Bag Vec)
  | [] => if w = 0 then some [] else none
  | y :: T =>
    if y.item != x then (withdraw x w T).map (y :: ·)
    else if y.weight = w then some T
    else if h : w ≤ y.weight then some (⟨x, y.weight - w, by grind⟩ :: T)
    else withdraw x (w - y.weight) T

theorem withdraw_total {x : Vec} {w : Rat} {T U : Bag Vec} (h : withdraw x w T = some U)
    (g : Vec → Rat) : T.total g = w * g x + U.total g := by
  induction T generalizing w U with
  | nil => simp only [withdraw] at h; split at h <;> cases h; grind [Bag.total]
  | cons y T ih =>
    simp only [withdraw] at h
    split at h
    · obtain ⟨rest, found, rfl⟩ := Option.map_eq_some_iff.1 h
      have := ih found
      simp only [Bag.total]; grind
    split at h
    · cases h; simp only [Bag.total]; grind
    split at h
    · cases h; simp only [Bag.total]; grind
    · have := ih h
      simp only [Bag.total]; grind

def withdrawAll : Bag Vec → Bag Vec → Bool
  | [], _ => true
  | x :: S, T => (withdraw x.item x.weight T).any (withdrawAll S)

/-- Tests inclusion, in linear time if the two lists are nearly in the same order. -/
def included (S T : Bag Vec) : Bool := withdrawAll (S.image sortTerms) (T.image sortTerms)

theorem included_sound {S T : Bag Vec} (h : included S T) : Included S T := by
  suffices ∀ S T, withdrawAll S T → S.Sub T from this _ _ h
  intro S T h g hg
  induction S generalizing T with
  | nil => exact T.total_nonneg hg
  | cons x S ih =>
    obtain ⟨U, found, rest⟩ := (Option.any_eq_true ..).1 h
    rw [withdraw_total found]
    exact Rat.add_le_add_left.2 (ih U rest)

/-- What the involutions must all keep, besides Θ. -/
def Kind.keptBy (options : List Choice) (family : List (Perm d)) (kind : Kind) : Bool :=
  let keep (S : Bag Vec) := family.all fun φ => included (move φ S) S
  match kind with
  | satisfice _ => true
  | optimal | antiOptimal | fracOptimal => keep (others options) || keep (vectors options)
  | _ => keep (vectors options)

/-- Tests that ψφ·A ⊆ B, given φ·A ⊆ B. Usually ψ leaves φ·A alone, and `B` need not be searched. -/
def stillInside (A B : Bag Vec) (φ ψ : Perm d) : Bool :=
  included (move ψ (move φ A)) (move φ A) || included (move ψ (move φ A)) B

/-- The witness is the involutions alone. Lemma B.9 uses its sets `Bᵢ` only to get φᵢ·A ⊆ B and
φⱼφᵢ·A ⊆ B, and those are tested directly. -/
def Problem.checkCopies (P : Problem) (kind : Kind) (options : List Choice) (witness : List Element) :
    Bool :=
  let family : List (Perm P.d) := witness.map P.group.perm
  let A := sideOf options .A
  let B := sideOf options .B
  family.all (fun φ => (List.finRange P.d).all (fun i => φ.back (φ.back i) = i) &&
    P.space.keptBy φ && included (move φ A) B) &&
  family.Pairwise (fun φ ψ => stillInside A B φ ψ && stillInside A B ψ φ) &&
  kind.keptBy options family

/-- Who wins under `rule` is decided by a ranking of the two sides' utilities that `family` keeps. -/
def Ranked (K : Type) [OrderedField K] (rule : Rule) (options : List Choice) (family : List (Perm d)) :
    Prop :=
  ∃ lt : Point K d → Bag K → Bag K → Prop, (∀ θ, Ranking Bag.Sub (lt θ)) ∧
    (∀ φ ∈ family, ∀ θ, lt (φ • θ) = lt θ) ∧
    ∀ θ s t, s ≠ t → (rule.f t θ < rule.f s θ ↔
      lt θ ((sideOf options t).image (utility θ)) ((sideOf options s).image (utility θ)))

theorem Kind.ranked {kind : Kind} {options : List Choice} {family : List (Perm d)}
    (kept : kind.keptBy options family) (twice : ∀ φ ∈ family, ∀ θ : Point K d, φ • φ • θ = θ) :
    Ranked K (.builtin kind options) options family := by
  have same {S : Bag Vec} (h : family.all fun φ => included (move φ S) S) {φ} (hφ : φ ∈ family) :=
    (included_sound (List.all_eq_true.1 h φ hφ)).same (twice φ hφ)
  have sub (side) (θ : Point K d) := (sideOf_sub options side).image (utility θ)
  -- If C is kept, the rule's own values will do.
  by_cases keepsC : family.all fun φ => included (move φ (vectors options)) (vectors options)
  · refine ⟨fun θ T S => kind.value T ((vectors options).image (utility θ)) <
      kind.value S ((vectors options).image (utility θ)), fun θ => ?_, ?_, fun _ _ _ _ => Iff.rfl⟩
    · exact ⟨fun h => Std.lt_of_le_of_lt (kind.value_mono h _),
        fun lt h => Std.lt_of_lt_of_le lt (kind.value_mono h _), by grind⟩
    · exact fun φ hφ θ => by simp only [kind.value_same _ (same keepsC hφ θ)]
  -- Otherwise the three rules that look at the top of C are ranked against the other options.
  have byTop {lt : K → K → Bool} (order : StrictOrder lt) (shared : Bool)
      (keepsOthers : family.all fun φ => included (move φ (others options)) (others options))
      (value : ∀ S T C : Bag K, S.Sub C → (kind.value T C < kind.value S C ↔
        Ahead shared (T.mass (isTop lt C)) (S.mass (isTop lt C)))) :
      Ranked K (.builtin kind options) options family :=
    ⟨fun θ => Beats lt shared ((others options).image (utility θ)),
      fun θ => beats_ranking order shared _,
      fun φ hφ θ => by delta Beats; simp only [Bag.has_iff, Bag.weightOf, (same keepsOthers hφ θ).mass],
      fun θ s t ne => (value _ _ _ (sub s θ)).trans (beats_iff order shared fun v => by
        have := has_parts options (utility θ) v
        cases s <;> cases t <;> grind)⟩
  have up : StrictOrder (α := K) (· < ·) := ⟨by grind, by grind, by grind⟩
  have down : StrictOrder (α := K) (· > ·) := ⟨by grind, by grind, by grind⟩
  cases kind <;> simp only [keptBy, keepsC, Bool.or_false, Bool.false_eq_true] at kept
  · exact byTop up false kept fun _ T _ _ => holds_lt (T.mass_nonneg _)
  · exact byTop down false kept fun _ T _ _ => holds_lt (T.mass_nonneg _)
  · exact byTop up true kept fun _ _ _ sub => by simp [value, share_lt sub, isBest, Ahead]
  next threshold =>
    exact ⟨fun _ T S => T.mass (meets threshold) < S.mass (meets threshold),
      fun _ => ⟨fun h => Std.lt_of_le_of_lt (h.mass _), fun lt h => Std.lt_of_lt_of_le lt (h.mass _),
        by grind⟩,
      fun _ _ _ => rfl, fun θ s _ _ => share_lt (sub s θ) _⟩

/-- The checker is sound. -/
theorem Problem.copies (P : Problem) {kind : Kind} {options : List Choice}
    (rule : P.rule = .builtin kind options) (witness : List Element) (n : Nat)
    (check : witness.length = n ∧ P.checkCopies kind options witness) :
    (P.over K).UniformlyRetargetable n := by
  simp only [checkCopies, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at check
  obtain ⟨size, ⟨each, pairs⟩, kept⟩ := check
  have involution (φ) (hφ : φ ∈ witness.map P.group.perm) : (P.over K).Involution φ := by
    have inGroup : P.group.Has φ := by
      obtain ⟨e, _, rfl⟩ := List.mem_map.1 hφ
      exact P.group.has_perm e
    exact ⟨inGroup, fun θ => funext fun i => congrArg θ ((each φ hφ).1.1 i (List.mem_finRange i)),
      fun _ => Space.keptBy_sound (each φ hφ).1.2 inGroup⟩
  have once (φ) (hφ) := included_sound (each φ hφ).2
  have cross {φ ψ : Perm P.d} (hφ : φ ∈ witness.map P.group.perm)
      (h : stillInside (sideOf options .A) (sideOf options .B) φ ψ) (θ : Point K P.d) :
      ((sideOf options .A).image (utility θ)).Sub ((sideOf options .B).image (utility (ψ • φ • θ))) := by
    rw [← utilities_move φ]
    refine Included.moved ?_ _
    rcases Bool.or_eq_true_iff.1 h with h | h
    · exact (included_sound h).trans (once φ hφ)
    · exact included_sound h
  obtain ⟨lt, ranking, invariant, wins⟩ := Kind.ranked kept fun φ hφ => (involution φ hφ).twice
  rw [← rule] at wins
  exact ⟨_, by simpa using size, Setting.retargets_of_ranking _ lt _ _ ranking
    (fun θ => (wins θ .A .B nofun).1) (fun θ => (wins θ .B .A nofun).2) involution invariant
    (fun φ hφ θ _ => (once φ hφ).moved θ)
    (pairs.imp_of_mem fun hφ hψ h θ _ => ⟨cross hφ h.1 θ, cross hψ h.2 θ⟩)⟩

/-! ## When A never wins -/

theorem Problem.never_of_included (P : Problem) {kind : Kind} {options : List Choice}
    (rule : P.rule = .builtin kind options) (check : included (sideOf options .A) (sideOf options .B))
    (θ : Point K P.d) : ¬ (P.over K).AWins θ := by
  refine fun wins => absurd wins.2 (Rat.not_lt.2 ?_)
  simp only [over, rule]
  exact kind.value_mono ((included_sound check).utilities θ) _

theorem Problem.never_of_uniform (P : Problem) {options : List Choice}
    (rule : P.rule = .builtin .uniform options)
    (check : (sideOf options .A).size ≤ (sideOf options .B).size) (θ : Point K P.d) :
    ¬ (P.over K).AWins θ := by
  refine fun wins => absurd wins.2 (Rat.not_lt.2 ?_)
  simp only [over, rule, Rule.builtin, Kind.value, Bag.size, Bag.mass_image]
  exact div_le_div check (Bag.mass_nonneg ..)

theorem Problem.never_of_stubborn (P : Problem) {choice : Nat} {options : List Choice}
    (rule : P.rule = .stubborn choice options)
    (check : options[choice]?.any (·.isIn .A) → options[choice]?.any (·.isIn .B)) (θ : Point K P.d) :
    ¬ (P.over K).AWins θ := by
  simp only [Setting.AWins, over, rule, Rule.stubborn]
  grind

/-- info: 'ExactRetarget.Setting.retargetable_of_utilities' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms Setting.retargetable_of_utilities

/-- info: 'ExactRetarget.Problem.copies' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms Problem.copies

end ExactRetarget
