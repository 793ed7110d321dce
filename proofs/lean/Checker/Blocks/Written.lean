import Checker.Blocks.Places
import Checker.Entries

/-! # The problem with its blocks written out, told in terms of the short one -/

namespace ExactRetarget.Checker.Sizes

open Spec Shape Signs
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f} {B : Blocks d} {w : Nat → Int} {v : Point K f}

abbrev Outcome (B : Blocks d) (w : Nat → Int) := Fin (B.origin w).length

def origin (B : Blocks d) (w : Nat → Int) : Outcome B w → Fin d := (B.origin w).get

theorem map_origin : (List.finRange _).map (origin B w) = B.origin w := List.ext_getElem (by simp) fun _ _ _ => by simp [origin]

/-- The number of outcomes that these stand for. -/
def sizeOf (B : Blocks d) (test : Fin d → Bool) : Polynomial := ((List.finRange d).filter test).foldr (fun i => add (B.size i)) []

def Sized (B : Blocks d) (w : Nat → Int) : Prop := ∀ i, 0 < (B.size i).value w

theorem count_origin (sized : Sized B w) (test) :
    ((List.finRange _).countP (fun k => test (origin B w k)) : Int) = (sizeOf B test).value w := by
  rw [← Function.comp_def test, ← List.countP_map, map_origin, Blocks.origin, sizeOf]
  induction List.finRange d with
  | nil => rfl
  | cons i _ ih => have := sized i; cases h : test i <;> simp [List.countP_replicate, h, ← ih] <;> omega

theorem count_one (i : Fin d) : (B.origin w).count i = ((B.size i).value w).toNat := by
  suffices ∀ all : List (Fin d), (all.flatMap fun j => List.replicate ((B.size j).value w).toNat j).count i =
      all.count i * ((B.size i).value w).toNat by rw [Blocks.origin, this, (List.nodup_finRange d).count]; simp
  intro all
  induction all with
  | nil => simp
  | cons j _ ih => by_cases h : j = i <;> simp [List.count_replicate, ih, h, Nat.add_mul, Nat.add_comm]

theorem origin_onto (sized : Sized B w) (i) : ∃ k, origin B w k = i :=
  List.get_of_mem (List.count_pos_iff.1 (by have := sized i; rw [count_one]; omega))

def isLone (B : Blocks d) (i : Fin d) : Bool := B.size i = [(1, [])]

theorem origin_lone {i} (h : isLone B i) : ∃ k, ∀ j, origin B w j = i ↔ j = k := by
  have := count_one (B := B) (w := w) i
  rw [of_decide_eq_true h, ← map_origin, List.count, List.countP_map, List.countP_eq_length_filter] at this
  obtain ⟨k, e⟩ := List.length_eq_one_iff.1 this
  exact ⟨k, fun j => by simpa using congrArg (j ∈ ·) e⟩

/-- A vector over the written outcomes, at a point of the whole problem. -/
noncomputable def pooled (x : Point Rat d) (p : Point K (B.origin w).length) : K := dot (x ∘ origin B w) p

/-- The coordinate of an outcome that is not a block. -/
def mask (B : Blocks d) (i : Fin d) : Point Rat d := if isLone B i then unit i else fun _ => 0

theorem pooled_lone {i} (h : isLone B i) : ∃ k, (∀ j, origin B w j = i ↔ j = k) ∧ ∀ p : Point K _, pooled (w := w) (B := B) (mask B i) p = p k := by
  obtain ⟨k, only⟩ := origin_lone (w := w) h
  refine ⟨k, only, fun p => Eq.trans (congrArg (dot · p) (funext fun j => ?_)) (dot_unit k p)⟩
  simp [mask, h, unit, only]

theorem pooled_block {i} (h : ¬isLone B i) (p : Point K (B.origin w).length) : pooled (mask B i) p = 0 := by
  rw [mask, if_neg h]; exact dot_nothing p

noncomputable def lottery (p : Point K (B.origin w).length) (o : Choice d) : Entry K :=
  ⟨⟨pooled o.vector p, embed o.weight, embed o.mark⟩, o.inA, o.inB⟩

noncomputable def single (x : K) (o : Choice 1) : Entry K := ⟨⟨embed (o.vector 0) * x, embed o.weight, embed o.mark⟩, o.inA, o.inB⟩

noncomputable def entries (P : Problem d f) (p : Point K (B.origin w).length) : List (Entry K) :=
  P.options.map (lottery p) ++ (List.finRange _).flatMap fun k => (B.units (origin B w k)).map (single (p k))

noncomputable def sceneAt (P : Problem d f) (v : Point K f) (p : Point K (B.origin w).length) : Scene K (d + f) :=
  sceneOf (entries P p) (Point.extend (fun i => pooled (mask B i) p) v)

/-- The score names no block. -/
def tame (B : Blocks d) (x : Score (d + f)) : Bool :=
  x.subst (fun i => if i.addCases (motive := fun _ => Bool) (isLone B) fun _ => true then .outcome i else .number 0) = x

/-- `where`, given the value of each vector over the outcomes. -/
def Meets (value : Point Rat d → K) (v : Point K f) : Condition (d + f) → Prop
  | .sign s x c => s.Hold (value (x <| ·.castAdd f) + dot (x <| ·.natAdd d) v + embed c)
  | .always => True
  | .never => False
  | .and p q => Meets value v p ∧ Meets value v q
  | .or p q => Meets value v p ∨ Meets value v q

theorem dot_extend {n} (x : Point Rat (n + f)) (p : Point K n) :
    dot x (p.extend v) = dot (x <| ·.castAdd f) p + dot (x <| ·.natAdd n) v := by
  have := sum_joined (List.ofFn fun i : Fin n => embed (x (i.castAdd f)) * p i) (List.ofFn fun i => embed (x (i.natAdd n)) * v i) id
  simp only [List.map_id] at this
  rw [dot, dot, dot, ← this, List.ofFn_add]
  congr 3 <;> funext i
  · exact congrArg _ (Fin.addCases_left (motive := fun _ => K) i)
  · exact congrArg _ (Fin.addCases_right (motive := fun _ => K) i)

def onGrid (P : Problem d f) (x : K) : Prop := ∀ values, P.space.candidates = .grid values → ∃ q ∈ values, x = embed q

structure Inside (P : Problem d f) (v : Point K f) (p : Point K (B.origin w).length) : Prop where
  each : ∀ k, (P.space.each.Holds fun _ => p k) ∧ onGrid P (p k)
  meets : Meets (pooled · p) v P.space.where
  distinct : P.space.distinct → ∀ i j, p i = p j → i = j

theorem space_iff {G θ} : (P.writtenOut B w).space.Holds G v θ ↔ ∃ p, θ = Spec.single p ∧ Inside P v p := by
  have meets (p : Point K (B.origin w).length) : (P.writtenOut B w).space.where.Holds (p.extend v) ↔ Meets (pooled · p) v P.space.where := by
    simp only [Problem.writtenOut]
    induction P.space.where <;> simp only [Condition.comap, Condition.Holds, Meets, *]
    simp [dot_extend, pooled, origin, Function.comp_def]
  have candidates : (P.writtenOut B w).space.Holds G v θ ↔
      (∀ p, θ p ≠ 0 → (P.writtenOut B w).space.Passes v p) ∧ ∃ p, θ = Spec.single p ∧ ∀ k, onGrid P (p k) := by
    refine and_congr_right fun _ => ?_
    cases e : P.space.candidates <;> simp only [Problem.writtenOut, e, onGrid, reduceCtorEq, false_implies, implies_true, and_true]
    simp only [Candidates.grid.injEq, forall_eq']
    exact ⟨fun ⟨p, m, e⟩ => ⟨_, e, fun k => ⟨_, m k, rfl⟩⟩, fun ⟨p, e, h⟩ =>
      ⟨fun k => (h k).choose, fun k => (h k).choose_spec.1, e.trans (congrArg _ (funext fun k => (h k).choose_spec.2))⟩⟩
  rw [candidates]
  constructor
  · rintro ⟨passes, p, rfl, grid⟩
    have := passes p (single_ne_zero.2 rfl)
    exact ⟨p, rfl, fun k => ⟨this.1 k, grid k⟩, (meets p).1 this.2.1, this.2.2⟩
  · rintro ⟨p, rfl, h⟩
    exact ⟨fun q m => single_ne_zero.1 m ▸ ⟨fun k => (h.each k).1, (meets p).2 h.meets, h.distinct⟩, p, rfl, fun k => (h.each k).2⟩

variable [Exp K]

theorem value_written {x : Score (d + f)} (h : tame B x) (side) (p : Point K (B.origin w).length) {coordinate}
    (e : coordinate = fun k : Fin (_ + f) => k.addCases (motive := fun _ => Fin (d + f)) (origin B w · |>.castAdd f) (·.natAdd d)) :
    (x.subst fun i => ((List.finRange _).find? (coordinate · = i)).elim (.number 0) Score.outcome).value
      (members (P.writtenOut B w).options (P.writtenOut B w).options side) (P.writtenOut B w).options p v [] =
    eval ((sceneAt P v p).withX side) [] x := by
  have options : (P.writtenOut B w).options.map (entry p) = entries P p := by
    simp only [Problem.writtenOut, entries, List.map_append, List.map_map, List.map_flatMap]
    congr 2; funext k; congr 1; funext o
    exact congrArg (fun u => Entry.mk ⟨u, _, _⟩ _ _) ((dot_scaled _ _ p).trans (congrArg _ (dot_unit k p)))
  have found {i k} (only : ∀ j, coordinate j = i ↔ j = k) : (List.finRange _).find? (coordinate · = i) = some k := by
    cases e : (List.finRange _).find? (coordinate · = i)
    · simpa [only] using List.find?_eq_none.1 e k
    · simpa [only] using List.find?_some e
  rw [value_sceneOf, options, eval_subst (c := fun i => ((List.finRange _).find? (coordinate · = i)).elim 0 (p.extend v)) fun i _ => by
    cases (List.finRange _).find? (coordinate · = i); exact embed_zero; rfl]
  rw (occs := [1]) [← of_decide_eq_true h]
  refine eval_subst (fun i _ => ?_) x []
  have apart (a : Fin d) (b : Fin f) : a.castAdd f ≠ b.natAdd d := Fin.ne_of_val_ne (by simp; omega)
  cases i using Fin.addCases <;> simp only [Fin.addCases_left, Fin.addCases_right, if_true, Point.extend, sceneAt, sceneOf]
  · rename_i i
    split
    · obtain ⟨k, only, value⟩ := pooled_lone (K := K) (w := w) ‹_›
      rw [eval]; dsimp only
      rw [found (k := k.castAdd f) fun j => ?_, value]
      · simp [Point.extend]
      cases j using Fin.addCases <;> simp only [e, Fin.addCases_left, Fin.addCases_right]
      · simpa [Fin.ext_iff] using only _
      · simp only [Fin.ext_iff, Fin.val_castAdd, Fin.val_natAdd]; omega
    · rw [pooled_block ‹_›]; exact embed_zero
  · rename_i i
    rw [eval]; dsimp only
    rw [found (k := i.natAdd _) fun j => ?_]
    · simp [Point.extend]
    cases j using Fin.addCases <;> simp only [e, Fin.addCases_left, Fin.addCases_right, Fin.ext_iff, Fin.val_castAdd, Fin.val_natAdd] <;> omega

theorem wins_written {a b} (rule : P.rule = .score a b) (ha : tame B a) (hb : tame B b) (unseen) (p : Point K (B.origin w).length) (side) :
    (setting (P.writtenOut B w) unseen v).Wins side (Spec.single p) ↔ verdict (sceneAt P v p) a b = side := by
  have only (side) : (P.writtenOut B w).rule.Wins (P.writtenOut B w).options v (Spec.single p) side ↔ side = verdict (sceneAt P v p) a b := by
    rw [verdict, ← value_written ha .A p rfl, ← value_written hb .B p rfl]
    generalize (P.writtenOut B w).options = C
    simp only [Problem.writtenOut, rule, Rule.Wins, favours_single]; rfl
  simp [setting, only, eq_comm]

omit [OrderedField K] [Exp K] in
theorem usesExp_written (h : (P.writtenOut B w).rule.usesExp) : P.rule.usesExp := by
  cases e : P.rule <;> simp only [Problem.writtenOut, e, Rule.usesExp, Bool.or_eq_true, reduceCtorEq] at h ⊢
  refine h.imp (usesExp_subst fun _ => ?_) (usesExp_subst fun _ => ?_) <;> cases List.find? _ _ <;> rfl

/-! ## The whole parameters -/

def isWhole (B : Blocks d) (k : Fin f) : Bool := ∃ i, ∃ term ∈ B.size i, k.val ∈ term.2

def ends : Condition 1 → List Int
  | .sign _ x c => [-1, 0, 1].map ((-c / x 0).floor + ·)
  | .and p q | .or p q => ends p ++ ends q
  | _ => []

def wholes (P : Problem d f) (B : Blocks d) : List Whole := (List.finRange f).filterMap fun k =>
  let near := (ends (P.ranges k)).mergeSort
  if isWhole B k then (near.reverse.find? fun t => (signsFrom (t - 1 : Int) (P.ranges k)).isPositive).map fun least =>
    ⟨k, least, near.find? fun t => (signsFrom (t + 1 : Int) (P.ranges k)).flip.isPositive⟩
  else none

omit [Exp K] in
theorem ranges_written (h : ∀ k, ((P.writtenOut B w).ranges k).Holds fun _ => v k) :
    (∀ k, (P.ranges k).Holds fun _ => v k) ∧ Within (wholes P B) w := by
  have each (k) : ((P.ranges k).Holds fun _ => v k) ∧ (isWhole B k → v k = embed (w k)) := by
    have := h k
    simp only [Problem.writtenOut] at this
    split at this
    · refine ⟨this.1, fun _ => ?_⟩
      have := this.2
      simp [Condition.Holds, Hold, dot, embed_neg] at this
      clear h; grind
    · exact ⟨this, fun whole => absurd (of_decide_eq_true whole) ‹_›⟩
  refine ⟨fun k => (each k).1, fun r m => ?_⟩
  simp only [wholes, List.mem_filterMap, Option.ite_none_right_eq_some, Option.map_eq_some_iff] at m
  obtain ⟨k, -, whole, least, found, rfl⟩ := m
  have signs (t : Int) := signsFrom_hold t (each k).1
  simp only [(each k).2 whole, ← embed_sub] at signs
  refine ⟨?_, fun top found => ?_⟩
  · have := embed_lt.1 (embed_zero (K := K) ▸ (signs _).pos (List.find?_some found :))
    have := Rat.intCast_lt_intCast.1 ((Rat.lt_iff_sub_pos _ _).2 this)
    show least ≤ w k; omega
  · have := (signs _).flip.pos (List.find?_some found :)
    rw [← embed_neg, ← embed_zero, embed_lt, Rat.neg_sub] at this
    have := Rat.intCast_lt_intCast.1 ((Rat.lt_iff_sub_pos _ _).2 this)
    show w k ≤ top; omega

end ExactRetarget.Checker.Sizes
