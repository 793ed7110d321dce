import Paper.Proofs.Rules

/-! # Leaving the first room: C.4, C.5, C.6 and C.9 -/

namespace ExactRetarget.Paper

open Spec (OrderedField Point Perm embed)
open Statement Classical

variable {K : Type} [OrderedField K] {d : Nat} {O α : Type}

theorem Game.parts (G : Game O) (o) : (o ∈ G.reach ↔ o ∈ G.stay ∨ o ∈ G.leave) ∧ (o ∈ G.stay → o ∉ G.leave) := by
  simp only [Game.stay, Game.leave, mem_diff, mem_inter]; grind

theorem final_observations : C4 K d := by
  intro G pmax
  by_cases few : G.leave.card / G.stay.card = 0
  · rw [few]; exact most_zero
  have sizes := Nat.div_ne_zero_iff.1 few
  refine (fractional_copies (fun o => (G.parts o).2) (by omega) sizes.2 fun ψ fixes into R => ?_).weaken ?_
  · have keeps : ψ ⬝ G.reach = G.reach := keeps_of_fixes fun o out => fixes o (mt (G.parts o).1.2 out)
    show share _ _ ≤ share _ _
    rw [← share_act ψ, ← argmax_act ψ _ (act_apply ψ R), keeps]
    exact share_mono (fin_finite _) into
  · let _ : OrderedField Rat := {}
    exact (le_div (K := Rat) (Rat.natCast_pos.2 (by omega))).2 (by exact_mod_cast Nat.div_mul_le_self _ _)

theorem room_status : C5 K := fun _ _ _ decide θ =>
  ⟨decide.monotone _ _ θ fun τ stayed => ⟨⟨τ, rfl⟩, fun only => stayed (only.2 τ rfl)⟩, decide.monotone _ _ θ fun τ only => only.2 τ rfl⟩

/-- A tendency passes from the observations to the events. -/
theorem events_most [Action d α] {G : Game O} {decide : G.Decide K α} {reward} {n : Nat} (max : decide.Maximises reward)
    (h : (fun θ => (share G.leave (argmax G.reach (reward θ)) : K)) ≥most[all, n] fun θ => share G.stay (argmax G.reach (reward θ))) :
    decide.p {τ | G.Left τ} ≥most[all, n] decide.p {τ | ¬G.Left τ} :=
  h.mono (natural_nonneg n) fun θ _ => by simpa only [max _ θ] using (room_status O α G decide θ).symm

theorem final_events : C6 K d := fun G _ max => events_most max (final_observations G)

omit [OrderedField K] in
theorem card_showing {X : Set O} (finite : X.Finite) (feat : O → Point K d) {vs : List (Point K d)} (distinct : vs.Nodup) :
    (X ∩ {o | feat o ∈ vs}).card = (vs.map (showing feat X)).sum := by
  induction vs with
  | nil => exact card_empty (by simp)
  | cons v vs ih =>
    rw [List.nodup_cons] at distinct
    rw [card_split (finite.inter _) {o | feat o = v}, List.map, List.sum_cons, ← ih distinct.2, showing]
    clear ih
    congr 2 <;> ext <;> grind

theorem featurized : C9Repaired K d := by
  intro O G feat decide ⟨finite, inside, empty, items⟩ empties keys max
  refine events_most max (Retargetable.most ?_)
  clear max decide
  let best (α : Point K (d + 1)) := argmax G.reach (feat · ᵀ α)
  let top (α : Point K (d + 1)) (x : K) := ∀ o ∈ G.reach, feat o ᵀ α ≤ x
  have hS : G.stay ⊆ G.reach := fun _ => And.left
  have hL : G.leave ⊆ G.reach := fun _ => And.left
  have among (α) (X) : (best α ∩ X).Finite := (finite.argmax _).inter X
  have shown (α v) {X} (within : X ⊆ G.reach) : showing feat (best α ∩ X) v = if top α (v ᵀ α) then showing feat X v else 0 := by
    clear inside empty items empties keys among hS hL
    split
    · exact congrArg Set.card (by ext; simp only [best, top] at *; grind)
    · exact card_empty (by simp only [best, top] at *; grind)
  have staying (α) : (best α ∩ G.stay).card =
      (if top α (α 0) then showing feat G.stay (e 0) else 0) + if top α 0 then showing feat G.stay fun _ => 0 else 0 := by
    have := card_showing (among α G.stay) feat (vs := [e 0, fun _ => 0]) (by simp [e_ne_zero])
    rw [show best α ∩ G.stay ∩ _ = best α ∩ G.stay from Set.ext fun o => ⟨And.left, fun m => ⟨m, by
      simpa using (inside ▸ ⟨o, m.2, rfl⟩ : feat o ∈ only (e 0) ∪ only fun _ => 0)⟩⟩] at this
    simpa [shown α _ hS] using this
  have leaving (α) {j} (ne : j ≠ 0) : (if top α (α j) then showing feat G.leave (e j) else 0) +
      ((if top α (α 0) then showing feat G.leave (e 0) else 0) + if top α 0 then showing feat G.leave fun _ => 0 else 0) ≤
      (best α ∩ G.leave).card := by
    have := card_mono (among α G.leave) (X := best α ∩ G.leave ∩ {o | feat o ∈ [e j, e 0, fun _ => 0]}) fun _ => And.left
    rw [card_showing (among α G.leave) feat (by simp [e_ne_zero, ne])] at this
    simpa [shown α _ hL] using this
  have over {α x} (h : top α x) (j) : α j ≤ x := by
    obtain ⟨o, m, same⟩ : ∃ o ∈ G.reach, e j = feat o := by
      by_cases key : j = 0
      · exact (inside ▸ .inl (key ▸ rfl) : e j ∈ G.stay.image feat).imp fun o h => ⟨h.1.1, h.2⟩
      · exact (items j key).imp fun o h => ⟨h.1.1, h.2⟩
    simpa [← same] using h o m
  obtain ⟨o, m, nothing⟩ := empty
  have nonneg {α x} (h : top α x) : 0 ≤ x := by simpa [← nothing] using h o m.1
  -- Where staying wins, the key's weight is at least 0, and is the strict maximum.
  have strict {α} (wins : (best α ∩ G.leave).card < (best α ∩ G.stay).card) {j} (ne : j ≠ 0) : 0 ≤ α 0 ∧ α j < α 0 := by
    have a := staying α; have b := leaving α ne; have c := keys j ne
    have key : top α (α 0) := byContradiction fun no => by
      by_cases bare : top α 0 <;> simp only [no, bare, if_true, if_false] at a b <;> omega
    refine ⟨nonneg key, Std.lt_of_le_of_ne (over key j) fun tie => ?_⟩
    simp only [tie, key, if_true] at a b
    by_cases bare : top α 0 <;> simp only [bare, if_true, if_false] at a b <;> omega
  refine fun _ _ => ⟨fun i => swap 0 i.succ, fun α ⟨_, wins⟩ i => ?_⟩
  have ne := Fin.succ_ne_zero i
  replace wins := (share_lt (finite.argmax _)).1 wins
  refine ⟨(share_lt (finite.argmax _)).2 ?_, trivial, fun j other α' ⟨_, wins'⟩ same => ?_⟩
  · have ⟨positive, lt⟩ := strict wins ne
    have here : (swap 0 i.succ ⬝ α) i.succ = α 0 := by simp [swap_apply, ne]
    have there : (swap 0 i.succ ⬝ α) 0 = α i.succ := by simp [swap_apply]
    show (best (swap 0 i.succ ⬝ α) ∩ _).card < (best (swap 0 i.succ ⬝ α) ∩ _).card
    generalize swap 0 i.succ ⬝ α = β at here there
    have key : ¬top β (β 0) := fun h => Std.not_le_of_gt lt (here ▸ there ▸ over h i.succ)
    have a := staying β; have b := leaving β ne
    by_cases bare : top β 0 <;> simp only [key, bare, if_true, if_false] at a b
    · obtain ⟨item, m, shows⟩ := items _ ne
      have : 0 < showing feat G.leave (e i.succ) := card_pos ((finite.subset hL).inter _) ⟨m, shows.symm⟩
      rw [if_pos fun o m => Std.le_trans (bare o m) (here ▸ positive)] at b; omega
    · obtain ⟨x, hx⟩ := argmax_exists finite m.1 (feat · ᵀ β)
      have := (G.parts x).1.1 hx.1 |>.imp (card_pos (among β G.stay) ⟨hx, ·⟩) (card_pos (among β G.leave) ⟨hx, ·⟩)
      omega
  · have a := (strict wins (Fin.succ_ne_zero j)).2
    have b := (strict ((share_lt (finite.argmax _)).1 wins') ne).2
    have x := congrFun same i.succ; have y := congrFun same j.succ
    simp [swap_apply, Fin.succ_ne_zero, other, other.symm] at x y
    exact Std.not_gt_of_lt a (x ▸ y ▸ b)

/-! ## A game with ten observations: four show a key, three show nothing, and one shows each other item -/

def tenGame (left : Fin 10 → Bool) : Game (Fin 10) := ⟨Fin 10, id, (left ·)⟩

def item (o : Fin 10) : Option (Fin 4) := if o < 4 then some 0 else if o < 7 then none else some (.ofNat 4 (o - 6))

noncomputable def inventory (i : Option (Fin 4)) : Point K 4 := i.elim (fun _ => 0) e

theorem inventory_inj {i j} : (inventory i : Point K 4) = inventory j ↔ i = j := by
  cases i <;> cases j <;> simp [inventory, e_ne_zero, (e_ne_zero _).symm]

variable {left : Fin 10 → Bool}

theorem ten_sides (o) : (o ∈ (tenGame left).leave ↔ left o) ∧ (o ∈ (tenGame left).stay ↔ !left o) := by
  simp [Game.stay, Game.leave, Game.reach, tenGame]

theorem ten_showing (i) :
    showing (inventory (K := K) ∘ item) (tenGame left).leave (inventory i) = ((List.finRange 10).filter fun o => left o && item o = i).length ∧
    showing (inventory (K := K) ∘ item) (tenGame left).stay (inventory i) = ((List.finRange 10).filter fun o => !left o && item o = i).length :=
  ⟨card_fin _ _ (by simp [ten_sides, inventory_inj]), card_fin _ _ (by simp [ten_sides, inventory_inj])⟩

theorem ten_featurized (inside : !left 0 ∧ !left 4 ∧ ∀ o, 5 ≤ o → left o) : (tenGame left).Featurized (inventory (K := K) ∘ item) 0 := by
  have leaves {o} (h : 5 ≤ o) : o ∈ (tenGame left).leave := (ten_sides o).1.2 (inside.2.2 o h)
  refine ⟨fin_finite _, Set.ext fun v => ⟨?_, ?_⟩, ⟨5, leaves (by decide), rfl⟩, fun j ne => ?_⟩
  · rintro ⟨o, m, rfl⟩
    have : ∀ o : Fin 10, ¬5 ≤ o → item o = some 0 ∨ item o = none := by decide
    exact (this o fun h => m.2 (leaves h)).imp (congrArg inventory) (congrArg inventory)
  · exact fun m => m.elim (⟨0, (ten_sides 0).2.2 inside.1, ·⟩) (⟨4, (ten_sides 4).2.2 inside.2.1, ·⟩)
  · obtain ⟨o, h, same⟩ := (by decide : ∀ j : Fin 4, j ≠ 0 → ∃ o, 5 ≤ o ∧ some j = item o) j ne
    exact ⟨o, leaves h, congrArg inventory same⟩

/-- Each trajectory is its own final observation. -/
noncomputable def maximiser (left) (reward : α → Fin 10 → K) : (tenGame left).Decide K α :=
  ⟨fun X θ => share X (argmax (tenGame left).reach (reward θ)), fun _ _ _ => share_mono (fin_finite _)⟩

/-- All four keys are inside. At (1, 1, 1, 1), which is its whole orbit, staying wins by four observations to three. -/
theorem featurized_false : ¬C9 K := by
  intro claim
  let G := tenGame (5 ≤ ·)
  let reward (α : Point K 4) (o : Fin 10) := (inventory ∘ item) o ᵀ α
  have most := claim _ G (inventory ∘ item) (maximiser _ reward) (ten_featurized (by decide))
    (by rw [show (fun _ => 0) = inventory (K := K) none from rfl, (ten_showing _).1, (ten_showing _).2]; decide) fun _ _ => rfl
  clear claim
  have best : argmax (tenGame (5 ≤ ·)).reach (reward fun _ => 1) = {o | (item o).isSome} := by
    have value (o) : reward (fun _ => 1) o = if (item o).isSome then 1 else 0 := by
      simp only [reward, Function.comp]; cases item o <;> simp [inventory]
    have reach (o) : o ∈ (tenGame (5 ≤ ·)).reach := ⟨o, rfl⟩
    have first : (item 0).isSome := rfl
    clear most; ext o; simp only [mem_argmax, value, reach, mem_mk]; clear value
    exact ⟨fun h => by have := h.2 0 trivial; grind, by grind⟩
  have wins : (maximiser (5 ≤ ·) reward).p {τ | G.Left τ} (fun _ => 1) < (maximiser (5 ≤ ·) reward).p {τ | ¬G.Left τ} fun _ => 1 := by
    refine (share_lt (α := Fin 10) (fin_finite _)).2 ?_
    show (argmax (tenGame (5 ≤ ·)).reach (reward fun _ => 1) ∩ {o | decide (5 ≤ o)}).card <
      (argmax (tenGame (5 ≤ ·)).reach (reward fun _ => 1) ∩ {o | ¬decide (5 ≤ o)}).card
    rw [best, card_fin _ (fun o => (item o).isSome && 5 ≤ o) fun _ => Bool.and_eq_true_iff.symm,
      card_fin _ (fun o => (item o).isSome && !decide (5 ≤ o)) fun o => by rw [Bool.and_eq_true, Bool.not_eq_true', ← Bool.not_eq_true]; rfl]
    decide
  exact not_most (by decide) (fun _ => 1) wins (fun _ => Std.not_gt_of_lt wins) most

end ExactRetarget.Paper
