import Checker.BestCase
import Checker.Blocks.Written

/-! # `best-case` on blocks of fixed sizes: a score by rank, or by weight alone, needs only the weight of each side -/

namespace ExactRetarget.Checker.Sizes

open Spec Shape
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f n : Nat} {P : Problem d f} {B : Blocks d} {w : Nat → Int}

/-- The weight of the options whose sides pass a test. -/
abbrev Weights := (Bool → Bool → Bool) → Rat

def listWeight (C : List (Choice n)) : Weights := fun test => (C.map fun o => if test o.inA o.inB then o.weight else 0).sum

def fixedSize (B : Blocks d) (i : Fin d) : Nat := ((B.size i).value fun _ => 0).toNat

def weights (P : Problem d f) (B : Blocks d) : Weights := fun test =>
  listWeight P.options test + ((List.finRange d).map fun i => fixedSize B i * listWeight (B.units i) test).sum

def Weighs (all : List (Entry K)) (weight : Weights) : Prop :=
  ∀ test : Bool → Bool → Bool, (all.map fun o => if test o.inA o.inB then o.weight else 0).sum = embed (weight test)

theorem Weighs.map (C : List (Choice n)) {g : Choice n → Entry K}
    (same : ∀ o, (g o).inA = o.inA ∧ (g o).inB = o.inB ∧ (g o).weight = embed o.weight) : Weighs (C.map g) (listWeight C) := fun test => by
  rw [listWeight, embed_sum, List.map_map, List.map_map]
  exact congrArg _ (List.map_congr_left fun o _ => by simp only [Function.comp, same]; split <;> simp)

theorem Weighs.append {xs ys : List (Entry K)} {a b} (h : Weighs xs a) (k : Weighs ys b) : Weighs (xs ++ ys) fun test => a test + b test :=
  fun test => by rw [sum_joined, h, k, embed_add]

theorem entries_weigh (fixed : ∀ i, B.size i = [((fixedSize B i : Int), [])]) (p : Point K (B.origin w).length) :
    Weighs (entries P p) (weights P B) := by
  refine (Weighs.map P.options fun _ => ⟨rfl, rfl, rfl⟩).append fun test => ?_
  have units (ks : List (Outcome B w)) : Weighs (ks.flatMap fun k => (B.units (origin B w k)).map (single (p k)))
      fun test => ((ks.map (origin B w)).map (listWeight <| B.units ·) |>.map (· test)).sum := by
    induction ks with
    | nil => exact fun _ => embed_zero.symm
    | cons k _ ih => exact (Weighs.map _ fun _ => ⟨rfl, rfl, rfl⟩).append ih
  rw [units, map_origin, Blocks.origin]
  refine congrArg embed ?_
  have size (i) : ((B.size i).value w).toNat = fixedSize B i := by rw [fixed i]; simp [Polynomial.value]
  have copies (m : Nat) (x : Rat) : (List.replicate m x).sum = m * x := by
    induction m with
    | zero => simp
    | succ m ih => rw [List.replicate_succ, List.sum_cons, ih]; clear units size fixed; grind
  simp only [size]
  induction List.finRange d with
  | nil => rfl
  | cons i _ ih => simp only [List.flatMap_cons, List.map_append, List.sum_append, ih, List.map_replicate, copies, List.map_cons, List.sum_cons]

/-- Whether A loses or ties even when the options only in A are best, and those only in B worst. -/
def losesAtBest (weight : Weights) (a : Score n) : Bool :=
  let W := weight fun _ _ => true
  a = .div (.sum .X (.number 1)) (.sum .C (.number 1)) && 0 < W && weight (fun inA _ => inA) ≤ weight (fun _ inB => inB) ||
    (Convex.byRank W a).any fun L =>
      L.on W - L.on (W - weight fun inA inB => inA && !inB) ≤ L.on (weight fun inA inB => inB && !inA) - L.on 0

variable [Exp K]

open Convex in
theorem losesAtBest_sound {all : List (Entry K)} {weight} {a : Score n} (h : losesAtBest weight a) (weighs : Weighs all weight)
    (positive : ∀ o ∈ all, 0 ≤ o.weight) (c) : verdict (sceneOf all c) a a ≠ .A := by
  let item (o : Entry K) : Convex.Item K (Entry K) := ⟨o.utility, o.weight, o⟩
  have filtered (test : Entry K → Bool) (g) (C : List (Entry K)) :
      over (C.map item) (test ·.option) g = (((C.filter test).map item).map fun o => o.weight * g o).sum := by
    induction C with
    | nil => rfl
    | cons o _ ih => cases e : test o <;> simp [over, item, e, AddCommMonoid.zero_add] at ih ⊢ <;> rw [ih]
  replace weighs (test : Bool → Bool → Bool) : over (all.map item) (fun o => test o.option.inA o.option.inB) = embed (weight test) := by
    rw [← weighs, over, List.map_map]
    exact congrArg _ (List.map_congr_left fun o _ => by by_cases e : test o.inA o.inB <;> simp [item, e, Semiring.mul_one])
  rw [Ne, verdict, winner_A, Std.not_lt]
  simp only [losesAtBest, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq, Option.any_eq_true] at h
  obtain ⟨⟨rfl, some⟩, fewer⟩ | ⟨L, found, best⟩ := h
  · have size (s) : ((all.filter (·.isIn s)).map (·.toSeen) |>.map fun o => o.weight * embed 1).sum = embed (weight (belongs · · s)) := by
      rw [← weighs, filtered (fun o => belongs o.inA o.inB s), embed_one, List.map_map, List.map_map]; rfl
    simp only [eval, Scene.withX, sceneOf, size, ← embed_div, embed_le, if_true, reduceCtorEq, if_false, belongs]
    exact Rat.mul_le_mul_of_nonneg_right fewer (Rat.le_of_lt (Rat.inv_pos.2 some))
  have total := weighs fun _ _ => true
  simp only at total
  have value (s) := eval_byRank (E := (sceneOf all c).withX s) (C := all.map item) (X := (all.filter (·.isIn s)).map item)
    (see := fun o => ⟨o.utility, o.weight, o.option.mark⟩)
    ⟨by rw [List.map_map]; exact congrArg (List.map _) (List.filter_eq_self.2 fun _ _ => rfl), fun _ => ⟨rfl, rfl⟩⟩ total found
    (by rw [List.map_map]; rfl)
  have weights : ∀ o ∈ all.map item, 0 ≤ o.weight := List.forall_mem_map.2 positive
  have convex := Curve.convex_sound (K := K) (value .C).1
  have most := at_most weights convex fun o => o.option.inA && !o.option.inB
  have least := at_least weights convex fun o => o.option.inB && !o.option.inA
  rw [total, weighs fun a b => a && !b, ← embed_sub, Curve.value_embed, Curve.value_embed, ← embed_sub] at most
  rw [weighs fun a b => b && !a, ← embed_zero, Curve.value_embed, Curve.value_embed, ← embed_sub] at least
  have own := Std.le_trans most (Std.le_trans (embed_le.2 best) least)
  rw [(value _).2, (value _).2, ← filtered, ← filtered]
  exact shared_cancels (fun o : Entry K => o.inA) (fun o => o.inB) own

def bestCase (P : Problem d f) (B : Blocks d) : Bool :=
  match P.rule with
  | .score a b => (a = b && tame B a && losesAtBest (weights P B) a) && P.options.all (0 ≤ ·.weight) &&
    (List.finRange d).all fun i => B.size i = [((fixedSize B i : Int), [])] && (B.units i).all (0 ≤ ·.weight)
  | _ => false

theorem bestCase_sound (h : bestCase P B) (unseen) (v : Point K f) : (setting (P.writtenOut B w) unseen v).NeverA := by
  unfold bestCase at h
  split at h
  case h_2 => cases h
  simp only [Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_finRange, true_imp_iff] at h
  obtain ⟨⟨⟨⟨rfl, plain⟩, loses⟩, options⟩, blocks⟩ := h
  intro θ inΘ wins
  obtain ⟨p, rfl, -⟩ := space_iff.1 inΘ
  refine losesAtBest_sound loses (entries_weigh (fun i => (blocks i).1) p) ?_ _ ((wins_written ‹_› plain plain _ _ _).1 wins)
  refine List.forall_mem_append.2 ⟨List.forall_mem_map.2 fun o m => Convex.Curve.embed_nonneg (options o m), fun _ m => ?_⟩
  obtain ⟨k, -, m⟩ := List.mem_flatMap.1 m
  obtain ⟨o, unit, rfl⟩ := List.mem_map.1 m
  exact Convex.Curve.embed_nonneg ((blocks _).2 o unit)

end ExactRetarget.Checker.Sizes
