import Checker.Cover

/-!
# `best-case`: A never wins

The kernel tries one ranking, by a lemma on convexity. Here a score that reads only the order of the utilities is tried
at every ranking, which is shorter to prove and serves for a few options.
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

def BestCase.check (P : Problem d f) : Result (List Bound) :=
  match P.rule with
  | .score a b => do
    let ranks := !(ordinal false 0 a && ordinal false 0 b)
    covered (ordinal ranks 0 a && ordinal ranks 0 b) "the score reads more than the order of the utilities"
    covered (0 < d && !(P.space.candidates matches .distribution _)) "distributions are not covered"
    covered (!ranks || P.options.length ≤ 6) "there are too many rankings to try"
    let winners := (rankings ranks P.options.length).map fun ranking =>
      winnerAt { P with options := List.zipWith ranked P.options ranking } (fun _ => 0) (.of ones)
    covered (winners.all (·.any (· ≠ .A))) "A is not shown to lose or tie at every ranking"
    .ok [.neverA]
  | _ => .error (.refused "the rule is not a score")

theorem BestCase.sound (P : Problem d f) : Sound P (BestCase.check P) := by
  intro bounds h bound listed K _ _ laws unseen
  unfold BestCase.check at h
  split at h
  case h_2 => cases h
  rename_i a b rule
  generalize (!(ordinal false 0 a && ordinal false 0 b)) = ranks at h
  simp only [bind_ok, covered_ok, Bool.and_eq_true, List.all_map, List.all_eq_true, decide_eq_true_eq] at h
  obtain ⟨_, ⟨ha, hb⟩, _, ⟨positive, points⟩, _, _, _, never, h⟩ := h
  cases h; cases List.mem_singleton.1 listed
  rintro _ ⟨v, _, rfl⟩ θ ⟨_, inΘ⟩ wins
  obtain ⟨p, rfl⟩ : ∃ p, θ = single p := by
    cases e : P.space.candidates <;> simp only [e] at inΘ points
    case reals => exact inΘ
    case grid | points => obtain ⟨_, _, h⟩ := inΘ; exact ⟨_, h⟩
    case orbit => obtain ⟨φ, _, h⟩ := inΘ; exact ⟨_, h.trans (φ.act_single _)⟩
    case distribution => cases points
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
    List.filter_map] at there wins
  have same (test : Choice d → Bool) (s) (h : ordinal ranks 0 s) :=
    value_ranked (X := P.options.filter test) (v := v) (v' := Point.embed fun _ => 0)
      (fun _ h => (List.mem_filter.1 h).1) order s [] nofun h
  have here := wins.resolve_right fun h => h.1 _ rfl
  rw [same _ a ha, same _ b hb] at here
  exact of_decide_eq_true notA (there.trans here.symm)

end ExactRetarget.Checker
