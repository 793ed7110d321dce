import Checker.Scenes
import Checker.Settings

/-! # Scenes whose options are not a problem's own list: when two give one value, and who wins in a rational one -/

namespace ExactRetarget.Checker.Shape

open Spec Signs
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f w : Nat}

/-- An option as a score sees it, with its sides. -/
structure Entry (K : Type) extends Seen K where
  (inA inB : Bool)

def belongs (inA inB : Bool) : SetName → Bool
  | .A => inA | .B => inB | _ => true

def Entry.isIn (s : SetName) (o : Entry K) : Bool := belongs o.inA o.inB s

def sceneOf (all : List (Entry K)) (coordinate : Fin w → K) : Scene K w :=
  ⟨fun s => (all.filter (·.isIn s)).map (·.toSeen), coordinate⟩

omit [OrderedField K] in
theorem mem_sceneOf {all : List (Entry K)} {c : Fin w → K} {s x} : x ∈ (sceneOf all c).sets s ↔ ∃ o ∈ all, o.isIn s ∧ o.toSeen = x := by
  simp [sceneOf, and_assoc]

noncomputable def entry (p : Point K d) (o : Choice d) : Entry K := ⟨seen p o, o.inA, o.inB⟩

variable [Exp K]

theorem sceneOf_fits {G : Given w} {all : List (Entry K)} {c} (laws : G.lawful → ExpLaws K) (A : ∃ o ∈ all, o.inA) (B : ∃ o ∈ all, o.inB)
    (each : ∀ o ∈ all, 0 < o.weight ∧ G.utility.Hold o.utility) (signs : ∀ i, (G.coordinate i).Hold (c i)) : G.Fits (sceneOf all c) := by
  refine ⟨laws, fun s => ?_, fun s _ m => ?_, fun s _ m => ?_, signs, fun s => ?_⟩
  · obtain ⟨o, m, h⟩ : ∃ o ∈ all, o.isIn s := by
      cases s
      case A => exact A
      case B => exact B
      all_goals exact A.imp fun _ h => ⟨h.1, rfl⟩
    exact List.ne_nil_of_mem (mem_sceneOf.2 ⟨o, m, h, rfl⟩)
  · obtain ⟨o, mo, -, rfl⟩ := mem_sceneOf.1 m; exact (each o mo).1
  · obtain ⟨o, mo, -, rfl⟩ := mem_sceneOf.1 m; exact (each o mo).2
  · have : all.filter (·.isIn .C) = all := List.filter_eq_self.2 fun _ _ => rfl
    exact ⟨_, by simpa only [sceneOf, this, List.map_append] using (List.filter_append_perm (·.isIn s) all).map (·.toSeen)⟩

theorem eval_subst {E : Scene K w} {g : Fin d → Score w} {c : Fin d → K} (h : ∀ i vs, eval E vs (g i) = c i) (x : Score d) (vs) :
    eval E vs (x.subst g) = eval ⟨E.sets, c⟩ vs x := by
  induction x generalizing vs
  case compare x y => rw [Score.subst, eval, eval, x, y]
  case ite t x y => rw [Score.subst, eval, eval, t, x, y]
  all_goals simp only [Score.subst, eval, *]

omit [OrderedField K] [Exp K] in
theorem usesExp_subst {g : Fin d → Score w} (plain : ∀ i, (g i).usesExp = false) {x : Score d} (h : (x.subst g).usesExp) : x.usesExp := by
  induction x
  case pow x y ih _ =>
    cases y <;> simp only [Score.usesExp]
    simp only [Score.subst, Score.usesExp, Bool.or_eq_true] at h ⊢
    exact h.imp_left ih
  all_goals simp only [Score.subst, Score.usesExp, Bool.or_eq_true, plain, reduceCtorEq] at h ⊢
  case ite t x y => exact h.imp (·.imp t x) y
  case sum x | greatest x | least x => exact x h
  all_goals rename_i x y; exact h.imp x y

/-- A side's score, in the scene of a list of options. -/
theorem value_sceneOf (C : List (Choice d)) (side) (p : Point K d) (v : Point K f) (x : Score (d + f)) :
    x.value (members C C side) C p v [] = eval ((sceneOf (C.map (entry p)) (p.extend v)).withX side) [] x := by
  have sets (s) : (sceneOf (C.map (entry p)) (p.extend v)).sets s = (members C C s).map (seen p) := by
    cases s <;> simp [sceneOf, List.filter_map, Function.comp_def, Entry.isIn, belongs, entry, members, List.filter_eq_self.2]
  rw [value_eq]
  refine congrArg (eval · [] x) ?_
  simp only [scene, Scene.withX, sets]; congr; funext s; cases s <;> rfl

/-! ## Scenes with one value -/

/-- The same options with the same total weights, however those are split. -/
def Alike (xs ys : List (Seen K)) : Prop := ∀ g : K → K → K,
  (xs.map fun o => o.weight * g o.utility o.mark).sum = (ys.map fun o => o.weight * g o.utility o.mark).sum ∧
  ∀ x, x ∈ xs.map (fun o => g o.utility o.mark) ↔ x ∈ ys.map fun o => g o.utility o.mark

omit [Exp K] in
theorem greatest_members {xs ys : List K} (h : ∀ x, x ∈ xs ↔ x ∈ ys) : greatest xs = greatest ys := by
  by_cases none : xs = []
  · rw [none, (List.eq_nil_iff_forall_not_mem (l := ys)).2 fun x m => List.not_mem_nil (none ▸ (h x).2 m)]
  have a := greatest_spec none
  have b := greatest_spec (List.ne_nil_of_mem ((h _).1 a.1))
  exact Std.le_antisymm (b.2 _ ((h _).1 a.1)) (a.2 _ ((h _).2 b.1))

theorem eval_alike {E F : Scene K w} (sets : ∀ s, Alike (E.sets s) (F.sets s)) (same : E.coordinate = F.coordinate) (x : Score w) :
    ∀ vs us : List (Seen K), vs.map (·.utility) = us.map (·.utility) ∧ vs.map (·.mark) = us.map (·.mark) → eval E vs x = eval F us x := by
  have bodies {E' F' : Scene K w} {b} {vs us : List (Seen K)} (h : vs.map (·.utility) = us.map (·.utility) ∧ vs.map (·.mark) = us.map (·.mark))
      (ih : ∀ vs us : List (Seen K), vs.map (·.utility) = us.map (·.utility) ∧ vs.map (·.mark) = us.map (·.mark) → eval E' vs b = eval F' us b) :
      ∃ g : K → K → K, (∀ o, eval E' (o :: vs) b = g o.utility o.mark) ∧ ∀ o, eval F' (o :: us) b = g o.utility o.mark :=
    ⟨fun u m => eval F' (⟨u, 0, m⟩ :: us) b, fun o => ih _ _ (by simpa using h),
      fun o => (ih (o :: us) _ ⟨rfl, rfl⟩).symm.trans (ih _ _ ⟨rfl, rfl⟩)⟩
  induction x <;> intro vs us h
  case number => rfl
  case outcome => exact congrFun same _
  case utility | mark => simp only [eval, ← List.getElem?_map, h]
  case exp x | log x => simp only [eval, x vs us h]
  case compare x y => rw [eval, eval, x vs us h, y vs us h]
  case ite t x y => rw [eval, eval, t vs us h, x vs us h, y vs us h]
  case sum s _ x => obtain ⟨g, a, b⟩ := bodies h x; simp only [eval, a, b, (sets s g).1]
  case greatest s _ x => obtain ⟨g, a, b⟩ := bodies h x; simp only [eval, a, b]; exact greatest_members (sets s g).2
  case least s _ x =>
    obtain ⟨g, a, b⟩ := bodies h x; simp only [eval, least_map, a, b]; exact congrArg _ (greatest_members (sets s (-g · ·)).2)
  all_goals rename_i x y; simp only [eval, x vs us h, y vs us h]

theorem verdict_alike {E F : Scene K w} (sets : ∀ s, Alike (E.sets s) (F.sets s)) (same : E.coordinate = F.coordinate) (a b) :
    verdict E a b = verdict F a b := by
  have each (side x) := eval_alike (E := E.withX side) (F := F.withX side) (fun _ => sets _) same x [] [] ⟨rfl, rfl⟩
  simp only [verdict, each]

/-- Every reduction is the greatest utility of a set. -/
def onlyBest : Score w → Bool
  | .number _ | .outcome _ | .utility _ | .mark _ => true
  | .exp x | .log x => onlyBest x
  | .add x y | .sub x y | .mul x y | .div x y | .pow x y | .max x y | .min x y | .compare _ x y => onlyBest x && onlyBest y
  | .ite x y z => onlyBest x && onlyBest y && onlyBest z
  | .greatest _ x => x = .utility 0
  | .sum .. | .least .. => false

theorem eval_onlyBest {E F : Scene K w} (sets : ∀ s, best true (E.sets s) = best true (F.sets s)) (same : E.coordinate = F.coordinate)
    {x : Score w} (h : onlyBest x) : eval E [] x = eval F [] x := by
  induction x <;> simp only [onlyBest, Bool.and_eq_true, decide_eq_true_eq, reduceCtorEq] at h
  case number | utility | mark => rfl
  case outcome => exact congrFun same _
  case exp x | log x => simp only [eval, x h]
  case compare x y => rw [eval, eval, x h.1, y h.2]
  case ite t x y => rw [eval, eval, t h.1.1, x h.1.2, y h.2]
  case greatest => subst h; exact sets _
  all_goals rename_i x y; simp only [eval, x h.1, y h.2]

/-! ## The winner in a rational scene -/

/-- The option's one coefficient is its utility. -/
noncomputable def rational (o : Choice 1) : Entry K := ⟨⟨embed (o.vector 0), embed o.weight, embed o.mark⟩, o.inA, o.inB⟩

def judge (a b : Score w) (options : List (Choice 1)) (coordinates : Point Rat w) : Option Winner :=
  let shift (x : Score w) : Score (1 + w) := x.subst (.outcome <| ·.natAdd 1)
  let P : Problem 1 w :=
    { ranges := fun _ => .always, options, rule := .score (shift a) (shift b), space := ⟨.reals, .always, .always, false⟩, generators := none, mdp := none }
  winnerAt P coordinates (.of fun _ => 1)

theorem value_shifted {n} (C : List (Choice n)) (side) (p : Point K n) (c : Point K w) (x : Score w) :
    (x.subst (.outcome <| ·.natAdd n)).value (members C C side) C p c [] = eval ((sceneOf (C.map (entry p)) c).withX side) [] x := by
  rw [value_sceneOf, eval_subst (c := c) fun i _ => by simp [eval, Scene.withX, sceneOf, Point.extend]]; rfl

theorem judge_sound {a b : Score w} (laws : (a.usesExp || b.usesExp) → ExpLaws K) {options c found} (h : judge a b options c = some found) :
    verdict (sceneOf (options.map rational) (c.embed : Point K w)) a b = found := by
  unfold judge at h
  have wins := fun laws => (wins_iff (K := K) laws h found).2 rfl
  replace wins := wins fun uses => laws (by
    simp only [Rule.usesExp, Bool.or_eq_true] at uses ⊢
    exact uses.imp (usesExp_subst fun _ => rfl) (usesExp_subst fun _ => rfl))
  have same : entry ((Spot.of fun _ : Fin 1 => 1).point.embed : Point K 1) = rational := by
    funext o; simp [entry, rational, seen, dot, Point.embed, Semiring.mul_one, Semiring.add_zero]
  rw [(favours_single ..).1 wins, verdict, ← same, ← value_shifted, ← value_shifted]; rfl

end ExactRetarget.Checker.Shape
