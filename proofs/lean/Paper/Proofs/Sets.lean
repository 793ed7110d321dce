import Checker.Numbers
import Checker.Tendency
import Paper.Definitions

/-! # Finite sets, their sums, and how permutations move them -/

namespace ExactRetarget.Paper

open Spec (OrderedField Point Perm embed embed_add embed_zero embed_one embed_le embed_lt embed_pos)
open Lean.Grind Classical

variable {K : Type} [OrderedField K] {d : Nat} {α β : Type} {X Y S : Set α} {x y : α} {g h : α → K}

@[simp, grind =] theorem mem_mk {p : α → Prop} : x ∈ Set.mk p ↔ p x := .rfl
@[simp, grind =] theorem mem_union : x ∈ X ∪ Y ↔ x ∈ X ∨ x ∈ Y := .rfl
@[simp, grind =] theorem mem_inter : x ∈ X ∩ Y ↔ x ∈ X ∧ x ∈ Y := .rfl
@[simp, grind =] theorem mem_diff : x ∈ X \ Y ↔ x ∈ X ∧ x ∉ Y := .rfl
@[simp, grind .] theorem mem_all : x ∈ (all : Set α) := trivial
@[simp, grind =] theorem mem_only : x ∈ only y ↔ x = y := .rfl
@[simp, grind =] theorem mem_image {k : α → β} {b} : b ∈ X.image k ↔ ∃ x ∈ X, b = k x := .rfl
@[simp, grind =] theorem mem_argmax : x ∈ argmax X g ↔ x ∈ X ∧ ∀ y ∈ X, g y ≤ g x := .rfl
@[grind =] theorem subset_iff : X ⊆ Y ↔ ∀ x ∈ X, x ∈ Y := .rfl

@[ext] theorem Set.ext (same : ∀ x, x ∈ X ↔ x ∈ Y) : X = Y := congrArg Set.mk (funext fun x => propext (same x))

theorem Set.Finite.subset (finite : Y.Finite) (inside : X ⊆ Y) : X.Finite := finite.imp fun _ h x m => h x (inside x m)

theorem Set.Finite.inter (finite : X.Finite) (S) : (X ∩ S).Finite := finite.subset fun _ => And.left

theorem Set.Finite.union (hX : X.Finite) (hY : Y.Finite) : (X ∪ Y).Finite :=
  let ⟨xs, a⟩ := hX; let ⟨ys, b⟩ := hY; ⟨xs ++ ys, fun x m => List.mem_append.2 (m.imp (a x) (b x))⟩

theorem Set.Finite.image (finite : X.Finite) (k : α → β) : (X.image k).Finite :=
  let ⟨xs, h⟩ := finite; ⟨xs.map k, fun _ ⟨x, m, e⟩ => List.mem_map.2 ⟨x, h x m, e.symm⟩⟩

theorem only_finite : (only x).Finite := ⟨[x], by simp⟩

theorem fin_finite (X : Set (Fin d)) : X.Finite := ⟨List.finRange d, by simp⟩

theorem list_nodup (X : Set α) : X.list.Nodup := by
  unfold Set.list; split
  · rename_i h; exact h.choose_spec.1
  · simp

theorem mem_list : x ∈ X.list ↔ X.Finite ∧ x ∈ X := by
  unfold Set.list; split
  · rename_i h; exact (h.choose_spec.2 x).trans ⟨fun m => ⟨⟨_, fun x => (h.choose_spec.2 x).2⟩, m⟩, And.right⟩
  · rename_i h
    refine ⟨nofun, fun ⟨⟨xs, inside⟩, _⟩ => ?_⟩
    obtain ⟨ys, distinct, members⟩ := Checker.select (· ∈ X) xs
    exact (h ⟨ys, distinct, fun x => (members x).trans ⟨And.right, fun m => ⟨inside x m, m⟩⟩⟩).elim

theorem list_perm {xs : List α} (distinct : xs.Nodup) (same : ∀ x, x ∈ X ↔ x ∈ xs) : X.list.Perm xs :=
  (List.perm_ext_iff_of_nodup (list_nodup X) distinct).2 fun x =>
    mem_list.trans ⟨fun m => (same x).1 m.2, fun m => ⟨⟨xs, fun x => (same x).1⟩, (same x).2 m⟩⟩

theorem list_split (finite : X.Finite) (S) : X.list.Perm ((X ∩ S).list ++ (X \ S).list) := by
  have rest : (X \ S).Finite := finite.subset fun _ => And.left
  refine list_perm (List.nodup_append.2 ⟨list_nodup _, list_nodup _, ?_⟩) fun x => ?_ <;>
    simp only [List.mem_append, mem_list, finite.inter, rest] <;> grind

/-! ## Counts -/

theorem card_le {ys : List α} (inside : ∀ x ∈ X, x ∈ ys) : X.card ≤ ys.length :=
  Checker.length_le (list_nodup X) fun x m => inside x (mem_list.1 m).2

theorem le_card {xs : List α} (finite : X.Finite) (distinct : xs.Nodup) (inside : ∀ x ∈ xs, x ∈ X) : xs.length ≤ X.card :=
  Checker.length_le distinct fun x m => mem_list.2 ⟨finite, inside x m⟩

theorem card_mono (finite : Y.Finite) (inside : X ⊆ Y) : X.card ≤ Y.card :=
  card_le fun x m => mem_list.2 ⟨finite, inside x m⟩

theorem card_pos (finite : X.Finite) (m : x ∈ X) : 0 < X.card := List.length_pos_of_mem (mem_list.2 ⟨finite, m⟩)

theorem card_empty (empty : ∀ x, x ∉ X) : X.card = 0 := Nat.le_zero.1 (card_le (ys := []) fun x m => (empty x m).elim)

theorem card_split (finite : X.Finite) (S) : X.card = (X ∩ S).card + (X \ S).card :=
  (list_split finite S).length_eq.trans List.length_append

theorem card_apart (finite : S.Finite) (hX : X ⊆ S) (hY : Y ⊆ S) (apart : ∀ x ∈ X, x ∉ Y) : X.card + Y.card ≤ S.card := by
  rw [card_split finite X]
  exact Nat.add_le_add (card_mono (finite.inter _) (by grind)) (card_mono (finite.subset fun _ => And.left) (by grind))

theorem card_fin (X : Set (Fin d)) (p : Fin d → Bool) (same : ∀ i, i ∈ X ↔ p i) : X.card = ((List.finRange d).filter p).length :=
  (list_perm ((List.nodup_finRange d).filter p) (by simpa using same)).length_eq

/-! ## Sums -/

theorem sum_perm {xs ys : List K} (p : xs.Perm ys) : xs.sum = ys.sum := by
  induction p <;> (try simp only [List.sum_cons]) <;> grind

theorem sum_list {xs : List α} (distinct : xs.Nodup) (same : ∀ x, x ∈ X ↔ x ∈ xs) (g : α → K) : X.sum g = (xs.map g).sum :=
  sum_perm ((list_perm distinct same).map g)

theorem sum_empty (empty : ∀ x, x ∉ X) (g : α → K) : X.sum g = 0 := sum_list (xs := []) .nil (by simpa using empty) g

theorem sum_only (g : α → K) : (only x).sum g = g x := by
  rw [sum_list (xs := [x]) (by simp) (by simp)]; simp only [List.map, List.sum_cons, List.sum_nil]; grind

theorem sum_split (finite : X.Finite) (S) (g : α → K) : X.sum g = (X ∩ S).sum g + (X \ S).sum g := by
  rw [Set.sum, sum_perm ((list_split finite S).map g), Set.sum, Set.sum]
  induction (X ∩ S).list <;> simp only [List.map, List.cons_append, List.nil_append, List.sum_cons, List.sum_nil] <;> grind

theorem sum_congr (same : ∀ x ∈ X, g x = h x) : X.sum g = X.sum h :=
  congrArg List.sum (List.map_congr_left fun x m => same x (mem_list.1 m).2)

theorem sum_linear (a b : K) (g h : α → K) : (X.sum fun x => a * g x + b * h x) = a * X.sum g + b * X.sum h := by
  unfold Set.sum
  induction X.list <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind

theorem sum_mul (g : α → K) (c : K) : (X.sum fun x => g x * c) = X.sum g * c := by
  rw [sum_congr (h := fun x => c * g x + 0 * g x) (by grind), sum_linear]; grind

theorem sum_const (c : K) : (X.sum fun _ => c) = c * embed X.card := by
  unfold Set.sum Set.card
  induction X.list with
  | nil => simp [Semiring.mul_zero]
  | cons _ _ ih => simp only [List.map, List.sum_cons, ih, List.length_cons, Rat.natCast_add, embed_add]; simp; grind

theorem sum_le (le : ∀ x ∈ X, g x ≤ h x) : X.sum g ≤ X.sum h := by
  replace le := fun x (m : x ∈ X.list) => le x (mem_list.1 m).2
  unfold Set.sum
  generalize X.list = xs at le
  induction xs <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind

theorem sum_nonneg (nonneg : ∀ x ∈ X, 0 ≤ g x) : 0 ≤ X.sum g := by
  have := sum_le nonneg; rwa [sum_const, Semiring.zero_mul] at this

theorem sum_mono (finite : Y.Finite) (inside : X ⊆ Y) (nonneg : ∀ x ∈ Y, 0 ≤ g x) : X.sum g ≤ Y.sum g := by
  have := sum_nonneg (X := Y \ X) fun x m => nonneg x m.1
  rw [sum_split finite X, show Y ∩ X = X by ext; grind]; grind

theorem le_sum (finite : X.Finite) (m : x ∈ X) (nonneg : ∀ x ∈ X, 0 ≤ g x) : g x ≤ X.sum g :=
  sum_only g ▸ sum_mono finite (by grind) nonneg

theorem div_le {a b c : K} (le : a ≤ b) (nonneg : 0 ≤ c) : a / c ≤ b / c := by
  simpa only [Field.div_eq_mul_inv] using OrderedRing.mul_le_mul_of_nonneg_right le (Field.IsOrdered.inv_nonneg_iff.2 nonneg)

theorem le_div {a b c : K} (positive : 0 < c) : a ≤ b / c ↔ a * c ≤ b := by
  rw [Field.div_eq_mul_inv]; exact Field.IsOrdered.le_mul_inv_iff_mul_le a b positive

theorem div_le_iff {a b c : K} (positive : 0 < c) : a / c ≤ b ↔ a ≤ b * c := by
  have := Field.IsOrdered.lt_mul_inv_iff_mul_lt b a positive
  rw [← Field.div_eq_mul_inv] at this; grind

theorem count_nonneg (n : Nat) : (0 : K) ≤ embed n := embed_zero (K := K) ▸ embed_le.2 (by exact_mod_cast Nat.zero_le n)

theorem count_pos {n : Nat} (positive : 0 < n) : (0 : K) < embed n := embed_pos (Rat.natCast_pos.2 positive)

theorem count_le {m n : Nat} : (embed m : K) ≤ embed n ↔ m ≤ n := embed_le.trans Rat.natCast_le_natCast

theorem mean_le (le : ∀ x ∈ X, g x ≤ h x) : X.mean g ≤ X.mean h := div_le (sum_le le) (count_nonneg _)

theorem share_eq (X S : Set α) : (share X S : K) = embed (S ∩ X).card / embed S.card := Spec.embed_div ..

theorem share_mono (finite : S.Finite) (inside : X ⊆ Y) : (share X S : K) ≤ share Y S := by
  rw [share_eq, share_eq]
  exact div_le (count_le.2 (card_mono (finite.inter _) (by grind))) (count_nonneg _)

theorem share_lt (finite : S.Finite) : (share X S : K) < share Y S ↔ (S ∩ X).card < (S ∩ Y).card := by
  rw [share_eq, share_eq]
  by_cases empty : S.card = 0
  · have := card_mono finite (X := S ∩ Y) (by grind); have := card_mono finite (X := S ∩ X) (by grind)
    rw [show (S ∩ X).card = (S ∩ Y).card by omega]; grind
  have positive := count_pos (K := K) (Nat.pos_of_ne_zero empty)
  have := div_le_iff (a := embed (S ∩ Y).card) (b := embed (S ∩ X).card / embed S.card) positive
  rw [show embed (S ∩ X).card / embed S.card * embed S.card = (embed (S ∩ X).card : K) by grind, count_le] at this
  grind

theorem indicator_le {p q : Prop} (implies : p → q) : (indicator p : K) ≤ indicator q := by
  unfold indicator; grind

theorem argmax_exists (finite : X.Finite) (m : x ∈ X) (g : α → K) : ∃ y, y ∈ argmax X g := by
  obtain ⟨xs, inside⟩ := finite
  suffices ∃ y ∈ X, ∀ z ∈ xs, z ∈ X → g z ≤ g y from let ⟨y, m, h⟩ := this; ⟨y, m, fun z k => h z (inside z k) k⟩
  clear inside
  induction xs with
  | nil => exact ⟨x, m, nofun⟩
  | cons z _ ih =>
    obtain ⟨y, hy, best⟩ := ih
    by_cases better : z ∈ X ∧ g y ≤ g z
    · exact ⟨z, by grind⟩
    · exact ⟨y, by grind⟩

theorem Set.Finite.argmax (finite : X.Finite) (g : α → K) : (argmax X g).Finite := finite.subset fun _ => And.left

/-! ## Permutations -/

section

variable [Action d α] {φ ψ : Perm d}

theorem one_act (x : α) : (Perm.one : Perm d) ⬝ x = x := Action.identity _ _ fun _ => rfl

theorem comp_act (φ ψ : Perm d) (x : α) : φ.comp ψ ⬝ x = φ ⬝ ψ ⬝ x := Action.product _ _ _ _ fun _ => rfl

@[simp] theorem inv_act (φ : Perm d) (x : α) : φ.inv ⬝ φ ⬝ x = x := by
  rw [← comp_act]; exact Action.identity _ _ φ.back_to

@[simp] theorem act_inv (φ : Perm d) (x : α) : φ ⬝ φ.inv ⬝ x = x := inv_act φ.inv x

@[simp] theorem act_inj : φ ⬝ x = φ ⬝ y ↔ x = y := ⟨fun e => by simpa using congrArg (φ.inv ⬝ ·) e, congrArg _⟩

theorem Involution.twice (h : Involution φ) (x : α) : φ ⬝ φ ⬝ x = x := by rw [← comp_act]; exact Action.identity _ _ h

theorem Involution.inv (h : Involution φ) : φ.inv = φ := Perm.ext fun i => by simpa [Perm.inv] using (congrArg φ.back (h i)).symm

@[simp] theorem act_mem : φ ⬝ x ∈ φ ⬝ X ↔ x ∈ X := ⟨fun ⟨_, m, e⟩ => act_inj.1 e ▸ m, fun m => ⟨x, m, rfl⟩⟩

theorem act_forall (φ : Perm d) (p : α → Prop) : (∀ x, p x) ↔ ∀ x, p (φ ⬝ x) := ⟨fun h _ => h _, fun h x => act_inv φ x ▸ h _⟩

theorem act_exists (φ : Perm d) (p : α → Prop) : (∃ x, p x) ↔ ∃ x, p (φ ⬝ x) :=
  ⟨fun ⟨x, h⟩ => ⟨φ.inv ⬝ x, by rwa [act_inv]⟩, fun ⟨_, h⟩ => ⟨_, h⟩⟩

theorem act_eq (same : ∀ x, x ∈ X ↔ φ ⬝ x ∈ Y) : φ ⬝ X = Y := Set.ext ((act_forall φ _).2 fun x => act_mem.trans (same x))

theorem act_subset : φ ⬝ X ⊆ Y ↔ ∀ x ∈ X, φ ⬝ x ∈ Y := by rw [subset_iff, act_forall φ]; simp

theorem kept (same : φ ⬝ X = X) : φ ⬝ x ∈ X ↔ x ∈ X := by rw (occs := [1]) [← same]; exact act_mem

theorem act_all (φ : Perm d) : φ ⬝ (all : Set α) = all := act_eq (by simp)

theorem act_only (φ : Perm d) (x : α) : φ ⬝ only x = only (φ ⬝ x) := act_eq (by simp)

theorem act_inter (φ : Perm d) : φ ⬝ (X ∩ Y) = φ ⬝ X ∩ φ ⬝ Y := act_eq (by simp)

theorem act_union (φ : Perm d) : φ ⬝ (X ∪ Y) = φ ⬝ X ∪ φ ⬝ Y := act_eq (by simp)

theorem Set.Finite.act (finite : X.Finite) (φ : Perm d) : (φ ⬝ X).Finite := finite.image _

theorem list_act (φ : Perm d) (X : Set α) : (φ ⬝ X).list.Perm (X.list.map (φ ⬝ ·)) := by
  refine (List.perm_ext_iff_of_nodup (list_nodup _) (Checker.nodup_map (fun _ _ => act_inj.1) (list_nodup X))).2 ?_
  have : (φ ⬝ X).Finite ↔ X.Finite := ⟨fun h => inv_act φ X ▸ h.act _, (·.act φ)⟩
  rw [act_forall φ]; simp [mem_list, this]

theorem card_act (φ : Perm d) (X : Set α) : (φ ⬝ X).card = X.card := (list_act φ X).length_eq.trans (List.length_map _)

theorem sum_act (φ : Perm d) (X : Set α) (g : α → K) : (φ ⬝ X).sum g = X.sum fun x => g (φ ⬝ x) :=
  (sum_perm ((list_act φ X).map g)).trans (by rw [List.map_map]; rfl)

theorem mean_act (φ : Perm d) (X : Set α) (g : α → K) : (φ ⬝ X).mean g = X.mean fun x => g (φ ⬝ x) := by
  rw [Set.mean, sum_act, card_act]; rfl

theorem share_act (φ : Perm d) (X S : Set α) : (share (φ ⬝ X) (φ ⬝ S) : K) = share X S := by
  rw [share, ← act_inter, card_act, card_act]; rfl

theorem argmax_act (φ : Perm d) (X : Set α) (same : ∀ x, h (φ ⬝ x) = g x) : argmax (φ ⬝ X) h = φ ⬝ argmax X g :=
  (act_eq fun x => by rw [mem_argmax, mem_argmax, act_forall φ fun y => y ∈ φ ⬝ X → _]; simp [same]).symm

end

@[simp] theorem act_apply (φ : Perm d) (u : Point α d) (i : Fin d) : (φ ⬝ u) (φ ⬝ i) = u i := congrArg u (φ.back_to i)

theorem point_ext (φ : Perm d) {u v : Point α d} (same : ∀ i, u i = v (φ ⬝ i)) : φ ⬝ u = v :=
  funext ((act_forall φ _).2 fun i => by rw [act_apply, same])

@[simp] theorem inner_act (φ : Perm d) (x u : Point K d) : (φ ⬝ x) ᵀ (φ ⬝ u) = x ᵀ u := by
  rw [inner, ← act_all φ, sum_act]; simp [inner]

theorem act_e (φ : Perm d) (o : Fin d) : φ ⬝ (e o : Point K d) = e (φ ⬝ o) := point_ext φ (by simp [e])

theorem act_basis (φ : Perm d) (X : Set (Fin d)) : φ ⬝ (X.image e : Vectors K d) = (φ ⬝ X).image e :=
  Set.ext fun _ => ⟨fun ⟨_, ⟨o, m, a⟩, b⟩ => ⟨_, act_mem.2 m, by rw [b, a]; exact act_e φ o⟩,
    fun ⟨_, ⟨o, m, a⟩, b⟩ => ⟨_, ⟨o, m, rfl⟩, by rw [b, a]; exact (act_e φ o).symm⟩⟩

@[simp] theorem e_inj {i j : Fin d} : (e i : Point K d) = e j ↔ i = j :=
  ⟨fun h => by have := congrFun h i; unfold e indicator at this; grind, congrArg _⟩

theorem e_ne_zero (i : Fin d) : (e i : Point K d) ≠ fun _ => 0 := fun h => by
  have := congrFun h i; unfold e indicator at this; grind

@[simp] theorem inner_zero (u : Point K d) : (fun _ => 0) ᵀ u = 0 := by simp [inner, Semiring.zero_mul, sum_const]

@[simp] theorem inner_e (o : Fin d) (u : Point K d) : e o ᵀ u = u o := by
  rw [inner, sum_split (fin_finite _) (only o), show all ∩ only o = only o by ext; simp, sum_only,
    sum_congr (h := fun _ => 0) (by unfold e indicator; grind), sum_const]
  unfold e indicator; grind

def swap (a b : Fin d) : Perm d :=
  let to (i : Fin d) := if i = a then b else if i = b then a else i
  ⟨to, to, by grind⟩

theorem swap_act (a b i : Fin d) : swap a b ⬝ i = if i = a then b else if i = b then a else i := rfl

theorem swap_apply (a b i : Fin d) (u : Point α d) : (swap a b ⬝ u) i = u (if i = a then b else if i = b then a else i) := rfl

theorem swap_involution (a b : Fin d) : Involution (swap a b) := fun i => (swap a b).back_to i

/-- The other outcomes hold d copies of the first. -/
theorem copies_of_first (d : Nat) : Copies (all \ only 0) (only (0 : Fin (d + 1))) fun i : Fin d => swap 0 i.succ := by
  refine fun i => ⟨swap_involution _ _, fun _ => id, ?_, fun j ne => ?_⟩ <;>
    simp [act_only, swap_act, subset_iff, Fin.succ_ne_zero, *]

end ExactRetarget.Paper
