import Checker.Points
import Checker.Census
import Checker.Signs

/-! # One family for every orbit, in a space of single points; and the permutations that evidently keep the space -/

namespace ExactRetarget.Checker

open Spec Lean.Grind

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f} {v : Point K f} {p : Point K d} {ψ : Perm d}

theorem finRange_permuted (ψ : Perm d) : ((List.finRange d).map ψ.to).Perm (List.finRange d) :=
  (List.perm_ext_iff_of_nodup (List.pairwise_map.2 ((List.nodup_finRange d).imp fun ne e => ne (by simpa using congrArg ψ.back e)))
    (List.nodup_finRange d)).2 fun i => by simpa using ⟨ψ.back i, ψ.to_back i⟩

theorem dot_move (x : Point Rat d) (ψ : Perm d) (p : Point K d) : dot x (ψ.move p) = dot (ψ.inv.move x) p := by
  rw [dot_sum, dot_sum, ← sum_permuted (finRange_permuted ψ)]
  simp [Perm.move, Perm.inv, Function.comp_def]

theorem dot_scaled (c : Rat) (x : Point Rat d) (p : Point K d) : dot (fun i => c * x i) p = embed c * dot x p := by
  simp only [dot_sum, embed_mul]
  induction List.finRange d <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind

theorem dot_added (x y : Point Rat d) (p : Point K d) : dot (fun i => x i + y i) p = dot x p + dot y p := by
  simp only [dot_sum, embed_add]
  induction List.finRange d <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind

theorem dot_unit (i : Fin d) (p : Point K d) : dot (fun j => if j = i then 1 else 0) p = p i := by
  have picks (l : List (Fin d)) (h : l.Nodup) : (l.map fun j => embed (if j = i then 1 else 0) * p j).sum = if i ∈ l then p i else 0 := by
    induction l with
    | nil => rfl
    | cons j rest ih =>
      rw [List.nodup_cons] at h
      by_cases e : j = i <;> simp_all [Semiring.one_mul, Semiring.zero_mul, Semiring.add_zero, AddCommMonoid.zero_add, eq_comm (a := i)]
  rw [dot_sum, picks _ (List.nodup_finRange d), if_pos (List.mem_finRange i)]

theorem dot_nothing (p : Point K d) : dot (fun _ => 0) p = 0 := by
  simpa [Semiring.zero_mul] using dot_scaled 0 (fun _ => 0) p

@[simp] theorem inv_move {α : Type} (ψ : Perm d) (p : Fin d → α) : ψ.inv.move (ψ.move p) = p := by
  funext i; simp [Perm.move, Perm.inv]

/-- The same permutation, on the outcomes and the free parameters. -/
def widen (f : Nat) (ψ : Perm d) : Perm (d + f) where
  to i := i.addCases (fun i => (ψ.to i).castAdd f) (·.natAdd d)
  back i := i.addCases (fun i => (ψ.back i).castAdd f) (·.natAdd d)
  inverse i := by cases i using Fin.addCases <;> simp

omit [OrderedField K] in
theorem extend_move (ψ : Perm d) (p : Point K d) (v : Point K f) :
    Point.extend (ψ.move p) v = (widen f ψ).move (p.extend v) := by
  funext i; cases i using Fin.addCases <;> simp [Point.extend, Perm.move, widen]

/-- The point is in Θ. -/
def Allowed (P : Problem d f) (v : Point K f) (p : Point K d) : Prop :=
  (∀ k, (P.ranges k).Holds fun _ => v k) ∧ P.space.Holds (InGroup P.generators) v (single p)

theorem Allowed.passes (h : Allowed P v p) : P.space.Passes v p := h.2.1 p (single_ne_zero.2 rfl)

/-! ## Keeping the space -/

/-- The condition at ψ·θ, as one at θ. -/
def pulled (ψ : Perm d) : Condition d → Condition d
  | .sign s x c => .sign s (ψ.inv.move x) c
  | .and p q => .and (pulled ψ p) (pulled ψ q)
  | .or p q => .or (pulled ψ p) (pulled ψ q)
  | c => c

theorem pulled_holds (c : Condition d) : (pulled ψ c).Holds p ↔ c.Holds (ψ.move p) := by
  induction c <;> simp [pulled, Condition.Holds, dot_move, *]

def conjuncts : Condition d → List (Condition d)
  | .and p q => p :: conjuncts q
  | .always => []
  | p => [p]

def disjuncts : Condition d → List (Condition d)
  | .or p q => p :: disjuncts q
  | .never => []
  | p => [p]

/-- Whether the second follows from the first by the order of parts, and the signs of forms. -/
def entails (p q : Condition d) : (depth : Nat := 200) → Bool
  | 0 => false
  | depth + 1 => match p, q with
    | .sign s x c, .sign t y e =>
      s.within t && c = e && same x y || s.flip.within t && -1 * c = e && same (fun i => -1 * x i) y
    | _, .and .. | _, .always => (conjuncts q).all fun b => (conjuncts p).any (entails · b depth)
    | _, .or .. | _, .never => (disjuncts p).all fun a => (disjuncts q).any (entails a · depth)
    | _, _ => false

theorem entails_holds {a b : Condition d} {depth} (h : entails a b depth) (k : a.Holds p) : b.Holds p := by
  have all (c : Condition d) : c.Holds p ↔ ∀ x ∈ conjuncts c, x.Holds p := by
    fun_induction conjuncts c <;> simp [Condition.Holds, *]
  have any (c : Condition d) : c.Holds p ↔ ∃ x ∈ disjuncts c, x.Holds p := by
    clear all; fun_induction disjuncts c <;> simp [Condition.Holds, *]
  induction depth generalizing a b with
  | zero => cases h
  | succ depth ih =>
    unfold entails at h
    split at h <;>
      simp only [Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq, same_iff, List.all_eq_true, List.any_eq_true, reduceCtorEq] at h
    case h_1 =>
      rcases h with ⟨⟨h, rfl⟩, rfl⟩ | ⟨⟨h, rfl⟩, rfl⟩
      · exact Signs.Hold.within k h
      · exact ((Signs.Hold.flip k).within h).cast (by rw [dot_scaled, embed_mul, embed_neg, embed_one]; clear ih all any; grind)
    case h_2 | h_3 => exact (all _).2 fun y m => let ⟨x, m, e⟩ := h y m; ih e ((all _).1 k x m)
    case h_4 | h_5 =>
      obtain ⟨x, m, k⟩ := (any _).1 k
      obtain ⟨y, m, e⟩ := h x m
      exact (any _).2 ⟨y, m, ih e k⟩

def keepsWhere (P : Problem d f) (ψ : Perm d) : Bool := entails P.space.where (pulled (widen f ψ) P.space.where)

theorem passes_move (h : P.space.Passes v p) (holds : P.space.where.Holds (Point.extend (ψ.move p) v)) : P.space.Passes v (ψ.move p) :=
  ⟨fun _ => h.1 _, holds, fun distinct i j e => by simpa using congrArg ψ.to (h.2.2 distinct _ _ e)⟩

theorem keepsWhere_passes (e : keepsWhere P ψ) (h : P.space.Passes v p) : P.space.Passes v (ψ.move p) :=
  passes_move h (extend_move ψ p v ▸ (pulled_holds _).1 (entails_holds e h.2.1))

def keepsSpace (P : Problem d f) (ψ : Perm d) : Bool :=
  match P.space.candidates with
  | .distribution _ => false
  | .points listed =>
    if f = 0 then listed.all fun x => !filtered P.space (fun _ => 0) x ||
      listed.any (same (ψ.move x)) && filtered P.space (fun _ => 0) (ψ.move x)
    else listed.all (fun x => listed.any (same (ψ.move x))) && keepsWhere P ψ
  | _ => keepsWhere P ψ

theorem Allowed.move (h : Allowed P v p) (inG : InGroup P.generators ψ) (keeps : keepsSpace P ψ) : Allowed P v (ψ.move p) := by
  have evident (e : keepsWhere P ψ) := keepsWhere_passes e h.passes
  refine ⟨h.1, ?_⟩
  have listed := h.2.2
  simp only [Space.Holds, single_ne_zero, forall_eq]
  unfold keepsSpace at keeps
  cases e : P.space.candidates <;> simp only [e, reduceCtorEq] at keeps listed ⊢
  case reals => exact ⟨evident keeps, _, rfl⟩
  case grid =>
    obtain ⟨x, m, e⟩ := listed
    exact ⟨evident keeps, ψ.move x, fun _ => m _, single_injective e ▸ rfl⟩
  case orbit =>
    obtain ⟨φ, m, e⟩ := listed
    exact ⟨evident keeps, ψ.comp φ, inG.comp m, by rw [Perm.comp_act, ← e, Perm.act_single]⟩
  case points =>
    obtain ⟨x, m, e⟩ := listed
    obtain rfl := single_injective e
    split at keeps
    · subst f
      obtain rfl : v = Point.embed fun _ => 0 := funext (·.elim0)
      have := List.all_eq_true.1 keeps x m
      simp [(filtered_iff _ _).1 h.passes] at this
      exact ⟨(filtered_iff _ (ψ.move x)).2 this.2, _, this.1, rfl⟩
    · simp at keeps
      exact ⟨evident keeps.2, _, keeps.1 x m, rfl⟩

/-! ## From points to bounds -/

variable [Exp K]

/-- The rule names a winner at every point, and Θ holds only single points. -/
def pointwise (P : Problem d f) : Bool :=
  (P.rule matches .score .. | .bandit _ | .tree _) && !(P.space.candidates matches .distribution _)

theorem settings_pointwise (plain : pointwise P) {unseen S} (h : P.settings K P.options unseen S) : ∃ v,
    S.G = InGroup P.generators ∧ (∀ θ, S.Θ θ ↔ ∃ p, θ = single p ∧ Allowed P v p) ∧
    ∀ w p, S.Wins w (single p) ↔ who P v p = w := by
  obtain ⟨v, ranges, rfl⟩ := h
  rw [pointwise, Bool.and_eq_true] at plain
  refine ⟨v, rfl, fun θ => ⟨fun h => ?_, fun ⟨_, e, h⟩ => e ▸ h.2⟩, fun w p => ?_⟩
  · obtain ⟨p, rfl⟩ : ∃ p, θ = single p := by
      have := h.2
      cases e : P.space.candidates <;> simp only [e, Perm.act_single] at this plain <;> grind
    exact ⟨p, rfl, ranges, h⟩
  · have only (w) : P.rule.Wins P.options v (single p) w ↔ w = who P v p := by
      cases e : P.rule <;> simp [e, Rule.Wins, who, favours_single] at plain ⊢
      exact ⟨fun ⟨_, e, h⟩ => single_injective e ▸ h, fun h => ⟨_, rfl, h⟩⟩
    simp [only, eq_comm]

/-- Wherever A wins in Θ, this holds of the image under ψ. -/
def Sends (P : Problem d f) (ψ : Perm d) (goal : Prop → Winner → Prop) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) → ∀ (v : Point K f) p,
    Allowed P v p → who P v p = .A → goal (Allowed P v (ψ.move p)) (who P v (ψ.move p))

def Flips (P : Problem d f) (ψ : Perm d) : Prop := Sends P ψ fun allowed w => allowed ∧ w = .B

def Parts (P : Problem d f) (ψ : Perm d) : Prop := Sends P ψ fun allowed w => allowed → w ≠ .A

theorem Flips.parts (h : Flips P ψ) : Parts P ψ := fun K _ _ laws v p a w _ => by simp [(h K laws v p a w).2]

theorem Parts.never (plain : pointwise P) (h : Parts P .one) : Shown P .neverA := by
  intro K _ _ laws _ S hS θ hθ wins
  obtain ⟨v, _, space, rule⟩ := settings_pointwise plain hS
  obtain ⟨p, rfl, allowed⟩ := (space θ).1 hθ
  exact h K laws v p allowed ((rule _ _).1 wins) allowed ((rule _ _).1 wins)

/-- Definition 3.5, with the same permutations on every orbit. -/
theorem degree_of_family (plain : pointwise P) {family : List (Element P)} (flips : ∀ φ ∈ family, Flips P φ.1)
    (parts : family.Pairwise fun φ χ => Parts P (χ.1.inv.comp φ.1)) : Shown P (.degreeAtLeast family.length) := by
  intro K _ _ laws _ S hS _ _
  obtain ⟨v, group, space, rule⟩ := settings_pointwise plain hS
  refine ⟨fun i => family[i].1, fun i => by rw [group]; exact family[i].2, fun η orbit wins i => ?_⟩
  obtain ⟨p, rfl, allowed⟩ := (space η).1 orbit.1
  have image := flips family[i] (by simp) K laws v p allowed ((rule _ _).1 wins)
  rw [Perm.act_single]
  refine ⟨(rule _ _).2 image.2, (space _).2 ⟨_, rfl, image.1⟩, fun j η' ne orbit' wins' e => ?_⟩
  obtain ⟨q, rfl, allowed'⟩ := (space η').1 orbit'.1
  rw [Perm.act_single] at e
  rw [rule] at wins wins'
  have apart {i j : Fin family.length} (lt : i < j) {p q} (e : family[i].1.move p = family[j].1.move q)
      (hp : Allowed P v p) (hq : Allowed P v q) (wp : who P v p = .A) : who P v q ≠ .A := by
    have h := List.pairwise_iff_getElem.1 parts i j i.2 j.2 lt K laws v p hp wp
    have : (family[j.1].1.inv.comp family[i.1].1).move p = q := (congrArg family[j].1.inv.move e).trans (inv_move ..)
    rw [this] at h; exact h hq
  rcases (by omega : i < j ∨ j < i) with lt | lt
  · exact apart lt (single_injective e) allowed allowed' wins wins'
  · exact apart lt (single_injective e).symm allowed' allowed wins' wins

end ExactRetarget.Checker
