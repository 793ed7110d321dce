import Checker.Averages
import Checker.Convex

/-!
# `best-case`: A never wins

A score by rank is bounded by convexity. Any other that reads only the order of the utilities, such as one with a power that
is not whole, is tried at every ranking.
-/

namespace ExactRetarget.Checker

open Spec

variable {K : Type} [OrderedField K] {d f w : Nat}

/-- It reads θ nowhere; or, if `ranks`, only by comparing the utilities of two options that are being visited. -/
def ordinal (ranks : Bool) (around : Nat) : Score w → Bool
  | .number _ | .mark _ => true
  | .outcome _ | .utility _ => false
  | .compare _ x y => match x, y with
    | .utility j, .utility k => ranks && j < around && k < around
    | _, _ => ordinal ranks around x && ordinal ranks around y
  | .exp x | .log x => ordinal ranks around x
  | .add x y | .sub x y | .mul x y | .div x y | .pow x y | .max x y | .min x y =>
    ordinal ranks around x && ordinal ranks around y
  | .ite x y z => ordinal ranks around x && ordinal ranks around y && ordinal ranks around z
  | .sum _ x | .greatest _ x | .least _ x => ordinal ranks (around + 1) x

/-- At `ones` its utility is d·rank. -/
def ranked (o : Choice d) (rank : Rat) : Choice d := { o with vector := fun _ => rank }

def ones : Point Rat d := fun _ => 1

theorem utility_ones (rank : Rat) : utility (fun _ : Fin d => rank) ones = d * rank := by
  have : utility (fun _ : Fin d => rank) ones = (List.ofFn fun _ : Fin d => rank).sum := by
    simp only [utility, ones]; congr 2; grind
  rw [this]; clear this
  induction d with
  | zero => simp
  | succ d ih => rw [List.ofFn_succ, List.sum_cons, ih]; grind

theorem exists_ranks {α : Type} (C : List α) (u : α → K) : ∃ rank : α → Nat,
    (∀ o ∈ C, rank o < C.length) ∧ ∀ o ∈ C, ∀ p ∈ C, (u o < u p ↔ rank o < rank p) := by
  classical
  have grows (C : List α) (x y : K) (h : x ≤ y) :
      C.countP (u · < x) ≤ C.countP (u · < y) := List.countP_mono_left (by grind)
  refine ⟨fun o => C.countP (u · < u o), fun o ho => ?_, fun o ho p _ => ⟨fun less => ?_, fun less => ?_⟩⟩
  · obtain ⟨s, t, rfl⟩ := List.append_of_mem ho
    have := List.countP_le_length (p := (u · < u o)) (l := s)
    have := List.countP_le_length (p := (u · < u o)) (l := t)
    have : ¬u o < u o := by grind
    simp [this]; omega
  · obtain ⟨s, t, rfl⟩ := List.append_of_mem ho
    have := grows s (u o) (u p) (by grind)
    have := grows t (u o) (u p) (by grind)
    have : ¬u o < u o := by grind
    simp [this, less]; omega
  · exact Classical.byContradiction fun h => Nat.not_le.2 less (grows C _ _ (by grind))

variable [Exp K]

theorem value_ranked {ranks : Bool} {X C : List (Choice d)} {θ η : Point K d} {v v' : Point K f} {r : Choice d → Rat}
    (part : ∀ o ∈ X, o ∈ C) (order : ranks → ∀ o ∈ C, ∀ p ∈ C,
      (dot o.vector θ < dot p.vector θ ↔ dot (ranked o (r o)).vector η < dot (ranked p (r p)).vector η))
    (s : Score (d + f)) : ∀ visiting : List (Choice d), (∀ o ∈ visiting, o ∈ C) → ordinal ranks visiting.length s →
      s.value X C θ v visiting =
        s.value (X.map fun o => ranked o (r o)) (C.map fun o => ranked o (r o)) η v' (visiting.map fun o => ranked o (r o)) := by
  have sets (name) : members (X.map fun o => ranked o (r o)) (C.map fun o => ranked o (r o)) name =
      (members X C name).map fun o => ranked o (r o) := by
    cases name <;> simp [members, List.filter_map, Function.comp_def, ranked]
  have within (name o) (h : o ∈ members X C name) : o ∈ C := by cases name <;> simp_all [members]
  induction s <;> intro visiting inC h
  case compare s x y hx hy =>
    unfold ordinal at h
    split at h <;> simp only [Bool.and_eq_true, decide_eq_true_eq] at h
    · have a := order h.1.1 _ (inC _ (List.getElem_mem h.1.2)) _ (inC _ (List.getElem_mem h.2))
      have b := order h.1.1 _ (inC _ (List.getElem_mem h.2)) _ (inC _ (List.getElem_mem h.1.2))
      have indicator {p q : Prop} {_ : Decidable p} {_ : Decidable q} (h : p ↔ q) :
          (if p then 1 else 0 : K) = if q then 1 else 0 := by simp only [h]
      simp only [Score.value]
      refine indicator ?_
      simp only [List.getElem?_map, List.getElem?_eq_getElem h.1.2, List.getElem?_eq_getElem h.2,
        Option.map_some, Option.getD_some]
      have signs {a b c e : K} (_ : a < b ↔ c < e) (_ : b < a ↔ e < c) : s.Hold (a - b) ↔ s.Hold (c - e) := by
        clear hx hy order sets; grind [Signs.Hold]
      exact signs a b
    · simp only [Score.value]; rw [hx _ inC h.1, hy _ inC h.2]
  all_goals simp only [ordinal, Bool.and_eq_true, reduceCtorEq] at h
  all_goals simp only [Score.value]
  case mark k => cases e : visiting[k]? <;> simp [e, ranked]
  case exp x | log x => rw [x _ inC h]
  case ite x y z => rw [x _ inC h.1.1, y _ inC h.1.2, z _ inC h.2]
  case sum name _ body | greatest name _ body | least name _ body =>
    rw [sets, List.map_map]
    congr 1
    refine List.map_congr_left fun o ho => ?_
    rw [body (o :: visiting) (List.forall_mem_cons.2 ⟨within name o ho, inC⟩) h]; rfl
  all_goals rename_i x y; rw [x _ inC h.1, y _ inC h.2]

def rankings (ranks : Bool) (n : Nat) : List (List Rat) :=
  if ranks then tuples ((List.range n).map Nat.cast) n else [List.replicate n 0]

def BestCase.everyRanking (P : Problem d f) (a b : Score (d + f)) : Bool :=
  let ranks := !(ordinal false 0 a && ordinal false 0 b)
  ordinal ranks 0 a && ordinal ranks 0 b && 0 < d && (!ranks || P.options.length ≤ 6) &&
    (rankings ranks P.options.length).all fun ranking =>
      (winnerAt { P with options := List.zipWith ranked P.options ranking } (fun _ => 0) (.of ones)).any (· ≠ .A)

theorem BestCase.everyRanking_sound {P : Problem d f} {a b} (rule : P.rule = .score a b) (laws : P.rule.usesExp → ExpLaws K)
    (h : everyRanking P a b) (v : Point K f) (p) : (Linear.shares P v p).1 ≤ (Linear.shares P v p).2 := by
  unfold everyRanking at h
  generalize (!(ordinal false 0 a && ordinal false 0 b)) = ranks at h
  simp only [Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨⟨⟨ha, hb⟩, positive⟩, -⟩, never⟩ := h
  obtain ⟨r, tried, order⟩ : ∃ r : Choice d → Rat, P.options.map r ∈ rankings ranks P.options.length ∧
      (ranks → ∀ o ∈ P.options, ∀ o' ∈ P.options, (dot o.vector p < dot o'.vector p ↔
        dot (ranked o (r o)).vector (ones.embed : Point K d) < dot (ranked o' (r o')).vector ones.embed)) := by
    cases ranks
    · exact ⟨fun _ => 0, by simp [rankings, List.map_const'], nofun⟩
    obtain ⟨rank, small, order⟩ := exists_ranks P.options (dot ·.vector p)
    refine ⟨fun o => rank o, ?_, fun _ o ho o' ho' => ?_⟩
    · simpa [rankings] using mem_tuples (values := (List.range P.options.length).map Nat.cast)
        (xs := P.options.map fun o => rank o)
        (List.forall_mem_map.2 fun o ho => List.mem_map_of_mem (List.mem_range.2 (small o ho)))
    · simp only [order o ho o' ho', ranked, dot_embed, embed_lt, utility_ones,
        Rat.mul_lt_mul_left (Rat.natCast_pos.2 positive), Rat.natCast_lt_natCast]
  obtain ⟨w, won, notA⟩ := (Option.any_eq_true _ _).1 (never _ tried)
  have there := (wins_iff (K := K) (P := { P with options := List.zipWith ranked P.options (P.options.map r) })
    laws won w).2 rfl
  simp only [rule, Rule.Wins, atom, favours_single, Spot.point_of, List.zipWith_map_right, List.zipWith_self,
    List.filter_map] at there
  have same (test : Choice d → Bool) (s) (h : ordinal ranks 0 s) :=
    value_ranked (X := P.options.filter test) (v := v) (v' := Point.embed fun _ => 0)
      (fun _ h => (List.mem_filter.1 h).1) order s [] nofun h
  simp only [Linear.shares, rule, same _ a ha, same _ b hb]
  exact Std.not_lt.1 fun ahead => of_decide_eq_true notA (there.trans (Shape.winner_A.2 ahead))

open Convex in
omit [Exp K] in
theorem shared_cancels {α : Type} {C : List (Item K α)} {g : Item K α → K} (inA inB : α → Bool)
    (own : over C (fun o => inA o.option && !inB o.option) g ≤ over C (fun o => inB o.option && !inA o.option) g) :
    over C (inA ·.option) g ≤ over C (inB ·.option) g := by
  have shared : over C (inA ·.option) g - over C (fun o => inA o.option && !inB o.option) g =
      over C (inB ·.option) g - over C (fun o => inB o.option && !inA o.option) g := by
    simp only [over, ← sum_minus]
    exact congrArg _ (List.map_congr_left fun o _ => by
      by_cases a : inA o.option <;> by_cases b : inB o.option <;> simp [a, b, Lean.Grind.AddCommGroup.sub_self])
  grind

def weightOf (C : List (Choice d)) (test : Choice d → Bool) : Rat := ((C.filter test).map (·.weight)).sum

/-- `some false` if A wins in its best case. -/
def BestCase.byConvexity (P : Problem d f) (a b : Score (d + f)) : Option Bool :=
  let weight := weightOf P.options
  let W := weight fun _ => true
  if a = b ∧ P.options.all (0 ≤ ·.weight) then (Convex.byRank W a).map fun L =>
    L.on W - L.on (W - weight fun o => o.inA && !o.inB) ≤ L.on (weight fun o => o.inB && !o.inA) - L.on 0
  else none

open Convex in
theorem BestCase.byConvexity_sound {P : Problem d f} {a b} (rule : P.rule = .score a b) (h : byConvexity P a b = some true)
    (v : Point K f) (p) : (Linear.shares P v p).1 ≤ (Linear.shares P v p).2 := by
  simp only [byConvexity, Option.ite_none_right_eq_some, Option.map_eq_some_iff, decide_eq_true_eq, List.all_eq_true] at h
  obtain ⟨⟨rfl, positive⟩, L, found, best⟩ := h
  let item (o : Choice d) : Item K (Choice d) := ⟨dot o.vector p, embed o.weight, o⟩
  have filtered (test : Choice d → Bool) (g) (C : List (Choice d)) :
      over (C.map item) (test ·.option) g = (((C.filter test).map item).map fun o => o.weight * g o).sum := by
    induction C with
    | nil => rfl
    | cons o _ ih => cases e : test o <;> simp [over, item, e, Lean.Grind.AddCommMonoid.zero_add] at ih ⊢ <;> rw [ih]
  have weighs (test : Choice d → Bool) : over (P.options.map item) (test ·.option) = embed (weightOf P.options test) := by
    simp [filtered, weightOf, embed_sum, Function.comp_def, item, Lean.Grind.Semiring.mul_one]
  have total := weighs fun _ => true
  simp only at total
  have value (test : Choice d → Bool) := eval_byRank (E := Shape.scene (P.options.filter test) P.options v p) (C := P.options.map item)
    (X := (P.options.filter test).map item) (see := fun o => ⟨o.utility, o.weight, embed o.option.mark⟩)
    ⟨by rw [List.map_map]; rfl, fun _ => ⟨rfl, rfl⟩⟩ total found (by rw [List.map_map]; rfl)
  have weights : ∀ o ∈ P.options.map item, 0 ≤ o.weight := List.forall_mem_map.2 fun o m => Curve.embed_nonneg (positive o m)
  have convex := Curve.convex_sound (K := K) (value fun _ => true).1
  have most := at_most weights convex fun o => o.option.inA && !o.option.inB
  have least := at_least weights convex fun o => o.option.inB && !o.option.inA
  rw [total, weighs fun o => o.inA && !o.inB, ← embed_sub, Curve.value_embed, Curve.value_embed, ← embed_sub] at most
  rw [weighs fun o => o.inB && !o.inA, ← embed_zero, Curve.value_embed, Curve.value_embed, ← embed_sub] at least
  have own := Std.le_trans most (Std.le_trans (embed_le.2 best) least)
  simp only [Linear.shares, rule, Shape.value_eq, List.map_nil, (value _).2, ← filtered]
  exact shared_cancels (fun o : Choice d => o.inA) (fun o => o.inB) own

def BestCase.check (P : Problem d f) : Result (List Bound) :=
  match P.rule with
  | .score a b => do
    require (byConvexity P a b != some false) "A wins in its best case"
    covered ((byConvexity P a b = some true || everyRanking P a b) && (atomsOf P).all (Proper <| .of ·))
      "A is not shown to lose or tie at every ranking"
    .ok [.neverA]
  | _ => .error (.refused "the rule is not a score")

theorem BestCase.sound (P : Problem d f) : Sound P (BestCase.check P) := by
  intro bounds h
  unfold BestCase.check at h
  split at h
  case h_2 => cases h
  rename_i a b rule
  simp only [bind_ok, covered_ok, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq] at h
  obtain ⟨_, -, _, ⟨h, proper⟩, ⟨⟩⟩ := h
  refine List.forall_mem_singleton.2 fun K _ _ laws unseen S hS θ inΘ wins => ?_
  have le := h.elim (byConvexity_sound (K := K) rule) (everyRanking_sound rule laws)
  cases e : atomsOf P with
  | none =>
    obtain ⟨v, -, space, winner⟩ := settings_pointwise (by
      cases kind : P.space.candidates <;> simp [atomsOf, pointwise, rule, kind] at e ⊢) hS
    obtain ⟨p, rfl, -⟩ := (space θ).1 inΘ
    have le := le v p
    simp only [winner, who, Linear.shares, rule, Shape.winner_A] at wins le
    exact Std.not_lt.2 le wins
  | some atoms =>
    obtain ⟨v, -, rfl⟩ := hS
    have listed := inΘ.2
    simp only [atomsOf_some e, mixture_of, act_mixture] at listed
    obtain ⟨φ, -, rfl⟩ := listed
    have proper := Averages.proper_move (xs := .of atoms) (by simpa [e] using proper) φ
    simp only [wins_mixture (P := P) proper (by rw [rule])] at wins
    exact Std.not_lt.2 (Averages.expected_le proper fun _ _ => le v _) (Shape.winner_A.1 (wins.resolve_right (·.1 _ rfl)).symm)

end ExactRetarget.Checker
