import Checker.Blocks.Polynomial
import Checker.Flips

/-! # Permutations of outcomes that are too many to list: each outcome is known by a class, and its rank in that class -/

namespace ExactRetarget.Checker.Sizes

open Spec

variable {D : Nat} {α : Type}

/-- Two ways to give each outcome a name of its own, with the same names, differ by a permutation. -/
theorem exists_perm {old new : Fin D → α} (a : ∀ i j, old i = old j → i = j) (b : ∀ i j, new i = new j → i = j)
    (forth : ∀ i, ∃ j, new j = old i) (back : ∀ j, ∃ i, old i = new j) : ∃ φ : Perm D, ∀ i, new (φ.to i) = old i :=
  ⟨⟨fun i => (forth i).choose, fun j => (back j).choose, fun i =>
    ⟨a _ _ ((back _).choose_spec.trans (forth i).choose_spec), b _ _ ((forth _).choose_spec.trans (back i).choose_spec)⟩⟩,
    fun i => (forth i).choose_spec⟩

def population [DecidableEq α] (cls : Fin D → α) (c : α) : Nat := (List.finRange D).countP (cls · = c)

structure Ranks [DecidableEq α] (cls : Fin D → α) (rank : Fin D → Nat) : Prop where
  below : ∀ i, rank i < population cls (cls i)
  apart : ∀ i j, cls i = cls j → rank i = rank j → i = j
  taken : ∀ c r, r < population cls c → ∃ i, cls i = c ∧ rank i = r

theorem exists_ranks [DecidableEq α] (cls : Fin D → α) : ∃ rank, Ranks cls rank := by
  let all (c) := (List.finRange D).filter (cls · = c)
  have size (c) : population cls c = (all c).length := List.countP_eq_length_filter
  have at_ (i) : ∃ r, (all (cls i))[r]? = some i := List.getElem?_of_mem (by simp [all])
  refine ⟨fun i => (at_ i).choose, fun i => size _ ▸ (List.getElem?_eq_some_iff.1 (at_ i).choose_spec).1, fun i j c r => ?_, fun c r lt => ?_⟩
  · have a := (at_ i).choose_spec
    rw [r] at a
    exact Option.some.inj (a.symm.trans ((congrArg (fun c => (all c)[(at_ j).choose]?) c).trans (at_ j).choose_spec))
  · rw [size] at lt
    have own : cls (all c)[r] = c := of_decide_eq_true (List.mem_filter.1 (List.getElem_mem lt)).2
    refine ⟨(all c)[r], own, ?_⟩
    have a := (at_ (all c)[r]).choose_spec
    generalize (at_ (all c)[r]).choose = t at a
    rw [own, ← List.getElem?_eq_getElem lt] at a
    exact ((List.getElem?_inj lt ((List.nodup_finRange D).filter _)).1 a.symm).symm

/-- Two points with the same values are on one orbit of S_d. -/
theorem exists_move [DecidableEq α] {p q : Fin D → α} (h : (List.ofFn p).Perm (List.ofFn q)) : ∃ φ : Perm D, q = φ.move p := by
  have same (c) : population p c = population q c := by
    simpa [population, List.finRange, ← List.countP_map (p := fun x => decide (x = c)), List.map_ofFn, Function.comp_def,
      show ∀ g : Fin D → α, (List.ofFn fun i => i).countP (g · = c) = (List.ofFn g).countP (· = c) from fun g => by
        rw [show List.ofFn g = (List.ofFn fun i => i).map g by simp [List.map_ofFn, Function.comp_def], List.countP_map]; rfl] using h.countP_eq (· = c)
  obtain ⟨r, hr⟩ := exists_ranks p
  obtain ⟨s, hs⟩ := exists_ranks q
  obtain ⟨φ, e⟩ := exists_perm (old := fun i => (p i, r i)) (new := fun i => (q i, s i))
    (fun i j e => hr.apart i j (Prod.mk.inj e).1 (Prod.mk.inj e).2) (fun i j e => hs.apart i j (Prod.mk.inj e).1 (Prod.mk.inj e).2)
    (fun i => by simpa using hs.taken _ _ (same _ ▸ hr.below i)) (fun i => by simpa using hr.taken _ _ (same _ ▸ hs.below i))
  exact ⟨φ, funext fun i => by simpa [Perm.move] using (Prod.mk.inj (e (φ.back i))).1⟩

/-- Below 2·pairs, the classes 2k and 2k + 1 are a pair (a, b). An outcome may go from a to b, or from b to either. -/
def Step (pairs c c' : Nat) : Prop := if c < 2 * pairs then c / 2 = c' / 2 ∧ (c % 2 = 1 ∨ c' % 2 = 1) else c = c'

instance (pairs c c') : Decidable (Step pairs c c') := by unfold Step; infer_instance

theorem Step.symm {pairs c c'} (h : Step pairs c c') : Step pairs c' c := by
  unfold Step at *; split at h <;> split <;> omega

def Steps (pairs : Nat) (cls : Fin D → Nat) (ψ : Perm D) : Prop := ∀ i, Step pairs (cls i) (cls (ψ.to i))

/-- The k-th permutation swaps each a with the k-th stretch of its b. -/
theorem exists_copies (pairs n : Nat) (cls : Fin D → Nat) (room : ∀ k < pairs, n * population cls (2 * k) ≤ population cls (2 * k + 1)) :
    ∃ φ : Fin n → Perm D, (∀ k, Steps pairs cls (φ k)) ∧ ∀ k j, k < j → Steps pairs cls ((φ j).inv.comp (φ k)) := by
  obtain ⟨rank, ranks⟩ := exists_ranks cls
  let size (c : Nat) := population cls (2 * (c / 2))
  let g (k : Nat) (x : Nat × Nat) : Nat × Nat :=
    if 2 * pairs ≤ x.1 then x else if x.1 % 2 = 0 then (x.1 + 1, k * size x.1 + x.2)
    else if k * size x.1 ≤ x.2 ∧ x.2 < k * size x.1 + size x.1 then (x.1 - 1, x.2 - k * size x.1) else x
  have rising {k j : Nat} (lt : k < j) (s) : k * s + s ≤ j * s := Nat.succ_mul k s ▸ Nat.mul_le_mul_right s lt
  have even {c} (h : c % 2 = 0) : size c = population cls c ∧ size (c + 1) = population cls c := by
    simp only [size]; constructor <;> congr 1 <;> omega
  have valid (k : Fin n) (c r) (h : r < population cls c) : (g k (c, r)).2 < population cls (g k (c, r)).1 ∧ g k (g k (c, r)) = (c, r) := by
    by_cases out : 2 * pairs ≤ c
    · simpa [g, out] using h
    by_cases a : c % 2 = 0
    · have := room (c / 2) (by omega)
      rw [show 2 * (c / 2) = c by omega] at this
      have := rising k.2 (population cls c)
      simp [g, out, a, even a, h, show ¬2 * pairs ≤ c + 1 by omega, show ¬(c + 1) % 2 = 0 by omega]; omega
    by_cases within : k * size c ≤ r ∧ r < k * size c + size c
    · obtain ⟨c, rfl⟩ : ∃ b, c = b + 1 := ⟨c - 1, by omega⟩
      have b : c % 2 = 0 := by omega
      rw [(even b).2] at within
      simp [g, out, a, b, within, even b, show ¬2 * pairs ≤ c by omega]; omega
    · simpa only [g, out, a, within, if_false, and_true] using h
  have lift (k : Fin n) : ∃ φ : Perm D, ∀ i, (cls (φ.to i), rank (φ.to i)) = g k (cls i, rank i) := by
    have one (i j) (e : (cls i, rank i) = (cls j, rank j)) := ranks.apart i j (Prod.mk.inj e).1 (Prod.mk.inj e).2
    have onto (i) : ∃ j, (cls j, rank j) = g k (cls i, rank i) :=
      (ranks.taken _ _ (valid k _ _ (ranks.below i)).1).imp fun _ h => Prod.ext h.1 h.2
    exact exists_perm (new := fun i => (cls i, rank i))
      (fun i j e => one i j (by rw [← (valid k _ _ (ranks.below i)).2, e, (valid k _ _ (ranks.below j)).2])) one onto
      fun j => (onto j).imp fun i e => by rw [e, (valid k _ _ (ranks.below j)).2]
  have step (k c r) : Step pairs c (g k (c, r)).1 := by
    simp only [g, Step]; repeat' split
    all_goals first | omega | (dsimp only; omega)
  refine ⟨fun k => (lift k).choose, fun k i => ?_, fun k j lt i => ?_⟩
  · rw [show cls _ = _ from congrArg Prod.fst ((lift k).choose_spec i)]; exact step ..
  generalize hm : (((lift j).choose).inv.comp (lift k).choose).to i = m
  have met : g j (cls m, rank m) = g k (cls i, rank i) := by
    rw [← (lift j).choose_spec, ← (lift k).choose_spec, ← hm]; simp [Perm.comp, Perm.inv]
  have a := step k (cls i) (rank i)
  have b := step j (cls m) (rank m)
  rw [met] at b
  have apart : ¬(cls i < 2 * pairs ∧ cls i % 2 = 0 ∧ cls m = cls i) := fun ⟨inside, e, same⟩ => by
    have := ranks.below i
    have := rising lt (population cls (cls i))
    simp [g, same, e, even e, Nat.not_le.2 inside] at met; omega
  generalize (g k (cls i, rank i)).1 = c at a b
  unfold Step at *
  split at a <;> split at b <;> split <;> omega

/-- A circle through the classes 0 and 1. Each turn by m to n places takes class 0 into class 1. -/
theorem exists_circle (cls : Fin D → Nat) (turned : Perm D → Nat → Perm D) (zero : ∀ φ, turned φ 0 = .one)
    (succ : ∀ φ t, turned φ (t + 1) = φ.comp (turned φ t)) (positive : 0 < population cls 0) :
    ∃ φ, turned φ (population cls 0 + population cls 1) = .one ∧
      ∀ j, population cls 0 ≤ j → j ≤ population cls 1 → Steps 1 cls (turned φ j) := by
  obtain ⟨rank, ranks⟩ := exists_ranks cls
  generalize hm : population cls 0 = m at *
  generalize hn : population cls 1 = n at *
  obtain ⟨place, spec⟩ : ∃ place : Fin D → Nat, ∀ i, cls i = 0 ∧ place i = rank i ∧ rank i < m ∨
      cls i = 1 ∧ place i = m + rank i ∧ rank i < n ∨ 1 < cls i ∧ place i = m + n + i := by
    refine ⟨fun i => if cls i = 0 then rank i else if cls i = 1 then m + rank i else m + n + i, fun i => ?_⟩
    have := ranks.below i
    dsimp only; split
    · rw [‹cls i = 0›] at this; omega
    split
    · rw [‹cls i = 1›] at this; omega
    · omega
  have one (i j) (e : place i = place j) : i = j := by
    have a := spec i; have b := spec j
    by_cases cls i ≤ 1
    · exact ranks.apart i j (by omega) (by omega)
    · exact Fin.ext (by omega)
  have onto (x) (lt : x < m + n) : ∃ i, place i = x := by
    by_cases x < m
    · exact (ranks.taken 0 x (by omega)).imp fun i _ => by have := spec i; omega
    · exact (ranks.taken 1 (x - m) (by omega)).imp fun i _ => by have := spec i; omega
  let turn (j x : Nat) := if m + n ≤ x then x else if x + j < m + n then x + j else x + j - (m + n)
  have cases (j x) : m + n ≤ x ∧ turn j x = x ∨ x + j < m + n ∧ turn j x = x + j ∨ x < m + n ∧ turn j x + (m + n) = x + j := by
    simp only [turn]; split; omega; split <;> omega
  clear_value turn
  obtain ⟨φ, moves⟩ := exists_perm (old := fun i => turn 1 (place i)) (new := place)
    (fun i j e => one i j (by have := cases 1 (place i); have := cases 1 (place j); omega)) one
    (fun i => by
      have := cases 1 (place i)
      by_cases place i < m + n
      · exact onto _ (by omega)
      · exact ⟨i, by omega⟩)
    fun j => by
      by_cases place j < m + n
      · exact (onto (if place j = 0 then m + n - 1 else place j - 1) (by split <;> omega)).imp fun i e => by
          have := cases 1 (place i); split at e <;> omega
      · exact ⟨j, by have := cases 1 (place j); omega⟩
  have places (j) (le : j ≤ m + n) (i) : place ((turned φ j).to i) = turn j (place i) := by
    induction j with
    | zero => have := cases 0 (place i); rw [zero]; show place i = _; omega
    | succ j ih =>
      rw [succ]; refine (moves _).trans ?_
      rw [ih (by omega)]
      have := cases j (place i); have := cases (j + 1) (place i); have := cases 1 (turn j (place i))
      omega
  refine ⟨φ, Perm.ext fun i => one _ i (by have := cases (m + n) (place i); rw [places _ (Nat.le_refl _)]; omega), fun j low high i => ?_⟩
  have e := places j (by omega) i
  have c := cases j (place i)
  by_cases place i < m + n
  · have := spec i; have := spec ((turned φ j).to i)
    unfold Step; split <;> omega
  · rw [one ((turned φ j).to i) i (by omega)]
    have := spec i
    unfold Step; split <;> omega

end ExactRetarget.Checker.Sizes
