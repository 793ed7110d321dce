import Checker.Extremes
import Checker.Flips

/-! # The scene at a point of Θ, and what the options show about the scenes at θ and at ψ·θ -/

namespace ExactRetarget.Checker.Shape

open Spec Signs
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f} {v : Point K f} {p : Point K d} {ψ : Perm d}

/-- X is C until a side is named. -/
def setOf (P : Problem d f) : SetName → List (Choice d) := members P.options P.options

theorem who_score [Exp K] {a b} (h : P.rule = .score a b) : who P v p = verdict (scene P.options P.options v p) a b := by
  have named (side) : scene (setOf P side) P.options v p = (scene P.options P.options v p).withX side := by
    simp only [scene, Scene.withX]; congr; funext s; cases s <;> rfl
  simp only [who, h, value_eq, verdict, ← named]; rfl

/-! ## Signs on Θ -/

/-- The signs of x − t, for an x that meets the condition. -/
def signsFrom (t : Rat) : Condition 1 → Signs
  | .sign s x c => if x 0 = 0 then any else (s.plus (ofNumber (-(x 0 * t + c)))).times (ofNumber (x 0))
  | .always => any
  | .never => ⟨false, false, false⟩
  | .and p q => (signsFrom t p).meet (signsFrom t q)
  | .or p q => (signsFrom t p).union (signsFrom t q)

theorem signsFrom_hold (t) {c : Condition 1} {y : K} (h : c.Holds fun _ => y) : (signsFrom t c).Hold (y - embed t) := by
  induction c with
  | sign s x c =>
    rw [signsFrom]; split
    · exact hold_any
    have : (embed (x 0) : K) ≠ 0 := by rwa [← embed_zero, Ne, embed_inj]
    refine ((Hold.plus h (hold_number _)).div (hold_number _)).cast ?_
    simp only [dot, List.ofFn_succ, List.ofFn_zero, List.sum_cons, List.sum_nil, embed_neg, embed_add, embed_mul]
    clear h; grind
  | always => exact hold_any
  | never => cases h
  | and _ _ p q => exact (p h.1).meet (q h.2)
  | or _ _ p q => exact h.elim (p · |>.left) (q · |>.right)

def signsAmong (values : List Rat) : Signs := ⟨values.any (· < 0), values.any (· = 0), values.any (0 < ·)⟩

theorem signsAmong_hold {values q} (m : q ∈ values) : (signsAmong values).Hold (embed q : K) := by
  simp only [hold_embed, has, signsAmong]; grind

def coordinateSigns (P : Problem d f) : Signs := (signsFrom 0 P.space.each).meet <|
  match P.space.candidates with
  | .grid values => signsAmong values
  | .orbit seed => signsAmong (List.ofFn seed)
  | .points listed => signsAmong (listed.flatMap List.ofFn)
  | _ => any

theorem minus_zero (x : K) : x - embed 0 = x := by rw [embed_zero]; grind

theorem coordinateSigns_hold (h : Allowed P v p) (i) : (coordinateSigns P).Hold (p i) := by
  refine ((signsFrom_hold 0 (h.passes.1 i)).cast (minus_zero _)).meet ?_
  have listed := h.2.2
  split <;> simp only [*, Perm.act_single] at listed
  case h_4 => exact hold_any
  all_goals obtain ⟨x, m, e⟩ := listed; obtain rfl := single_injective e; apply signsAmong_hold
  · exact m i
  · simp
  · exact List.mem_flatMap.2 ⟨x, m, by simp⟩

def dotSigns (each : Signs) (x : Point Rat d) : Signs := (signsAmong (List.ofFn x)).times each |>.orZero

theorem dotSigns_hold {each : Signs} (h : ∀ i, each.Hold (p i)) (x) : (dotSigns each x).Hold (dot x p) :=
  dot_sum x p ▸ hold_sum_orZero fun i _ => (signsAmong_hold (by simp)).times (h i)

def given (P : Problem d f) : Given (d + f) :=
  let each := coordinateSigns P
  { lawful := P.rule.usesExp
    utility := weak (P.options.all fun o => !(dotSigns each o.vector).negative) (P.options.all fun o => !(dotSigns each o.vector).positive)
    coordinate := fun i => i.addCases (fun _ => each) fun k => signsFrom 0 (P.ranges k) }

/-- Each side has an option, and each option has some weight. -/
def weighted (P : Problem d f) : Bool := P.options.any (·.inA) && P.options.any (·.inB) && P.options.all (0 < ·.weight)

theorem weighted_fits [Exp K] {G : Given (d + f)} (laws : G.lawful → ExpLaws K) (w : weighted P)
    (utility : ∀ o ∈ P.options, G.utility.Hold (dot o.vector p)) (coordinate : ∀ i, (G.coordinate i).Hold (p.extend v i)) :
    G.Fits (scene P.options P.options v p) := by
  simp only [weighted, Bool.and_eq_true, List.any_eq_true, List.all_eq_true, decide_eq_true_eq] at w
  have inC {s o} (m : o ∈ members P.options P.options s) : o ∈ P.options := by
    cases s <;> first | exact m | exact (List.mem_filter.1 m).1
  refine ⟨laws, fun s => ?_, fun s => List.forall_mem_map.2 fun o m => embed_pos (w.2 o (inC m)),
    fun s => List.forall_mem_map.2 fun o m => utility o (inC m), coordinate, fun s => ?_⟩
  · obtain ⟨⟨⟨a, ma, ha⟩, b, mb, hb⟩, -⟩ := w
    clear utility coordinate inC
    cases s <;> simp [scene, members] <;> grind
  · have part (g) : ∃ rest, ((P.options.filter g).map (seen p) ++ rest).Perm (P.options.map (seen p)) :=
      ⟨_, List.map_append ▸ (List.filter_append_perm g _).map _⟩
    cases s
    case A | B => exact part _
    all_goals exact ⟨[], by simp [scene, members]⟩

theorem given_fits [Exp K] (laws : P.rule.usesExp → ExpLaws K) (w : weighted P) (h : Allowed P v p) :
    (given P).Fits (scene P.options P.options v p) := by
  refine weighted_fits laws w (fun o m => ?_) fun i => ?_
  · have := dotSigns_hold (coordinateSigns_hold h) o.vector
    exact hold_weak (fun e => this.nonneg (by simpa using List.all_eq_true.1 e o m))
      fun e => this.nonpos (by simpa using List.all_eq_true.1 e o m)
  · cases i using Fin.addCases <;> simp only [given, Point.extend, Fin.addCases_left, Fin.addCases_right]
    · exact coordinateSigns_hold h _
    · exact (signsFrom_hold 0 (h.1 _)).cast (minus_zero _)

/-! ## One set inside another -/

def fitsIn {α : Type} [DecidableEq α] : List α → List α → Bool
  | [], _ => true
  | x :: xs, ys => x ∈ ys && fitsIn xs (ys.erase x)

theorem fitsIn_perm {α : Type} [DecidableEq α] {xs ys : List α} (h : fitsIn xs ys) : ∃ rest, (xs ++ rest).Perm ys := by
  induction xs generalizing ys with
  | nil => exact ⟨ys, .refl _⟩
  | cons x xs ih =>
    simp only [fitsIn, Bool.and_eq_true, decide_eq_true_eq] at h
    obtain ⟨rest, p⟩ := ih h.2
    exact ⟨rest, (p.cons x).trans (List.perm_cons_erase h.1).symm⟩

/-- The option that is worth at θ what this one is worth at ψ·θ, with only the coefficients that are not 0. -/
def written (ψ : Perm d) (o : Choice d) : List (Fin d × Rat) × Rat × Rat :=
  (((List.finRange d).filter fun i => o.vector (ψ.to i) != 0).map fun i => (i, o.vector (ψ.to i)), o.weight, o.mark)

noncomputable def read (p : Point K d) (o : List (Fin d × Rat) × Rat × Rat) : Seen K :=
  ⟨(o.1.map fun entry => embed entry.2 * p entry.1).sum, embed o.2.1, embed o.2.2⟩

theorem read_written (o : Choice d) : read p (written ψ o) = seen (ψ.move p) o := by
  rw [seen, dot_move, dot_sum]
  simp only [read, written, Perm.move, Perm.inv, Seen.mk.injEq, and_true]
  induction List.finRange d with
  | nil => rfl
  | cons i _ ih => by_cases h : o.vector (ψ.to i) = 0 <;> simp [h, ← ih, Semiring.zero_mul, AddCommMonoid.zero_add]

def lies (φ ψ : Perm d) (xs ys : List (Choice d)) : Bool := fitsIn (xs.map (written φ)) (ys.map (written ψ))

theorem lies_inside {φ xs ys} (h : lies φ ψ xs ys) (p : Point K d) : Inside (xs.map (seen (φ.move p))) (ys.map (seen (ψ.move p))) := by
  obtain ⟨rest, e⟩ := fitsIn_perm h
  exact ⟨rest.map (read p), by simpa [Function.comp_def, read_written] using e.map (read p)⟩

/-! ## Outdoing -/

abbrev Mixtures (d : Nat) := List (Point Rat d × List (Rat × Point Rat d))

def mixed (parts : List (Rat × Point Rat d)) : Point Rat d := fun i => (parts.map fun part => part.1 * part.2 i).sum

theorem mixed_le {up} {top : K} {parts : List (Rat × Point Rat d)} (h : ∀ part ∈ parts, 0 < part.1 ∧ facing up (dot part.2 p) ≤ top) :
    facing up (dot (mixed parts) p) ≤ embed (parts.map (·.1)).sum * top := by
  induction parts with
  | nil => rw [show mixed [] = fun _ : Fin d => 0 from rfl, dot_nothing]; simp [facing, Semiring.zero_mul, AddCommGroup.neg_zero]
  | cons part rest ih =>
    obtain ⟨⟨w, le⟩, others⟩ := List.forall_mem_cons.1 h
    have a := OrderedRing.mul_le_mul_of_nonneg_left le (Std.le_of_lt (embed_pos w))
    have b := ih others
    rw [show mixed (part :: rest) = fun i => part.1 * part.2 i + mixed rest i from rfl, dot_added, dot_scaled]
    clear h ih others le
    cases up <;> simp only [facing, List.map, List.sum_cons, embed_add, if_true, Bool.false_eq_true, if_false] at a b ⊢ <;> grind

def sparse (x : Point Rat d) : List (Fin d × Rat) := (written .one ⟨x, false, false, 0, 0⟩).1

theorem dot_sparse (x : Point Rat d) : dot x p = ((sparse x).map fun entry => embed entry.2 * p entry.1).sum :=
  (congrArg Seen.utility (read_written (ψ := .one) ⟨x, false, false, 0, 0⟩)).symm

def vectors (options : List (Choice d)) : List (List (Fin d × Rat)) := options.map (sparse ·.vector)

/-- At each θ, one of the options is as extreme as x. -/
def outdone (each : Signs) (mixtures : Mixtures d) (up : Bool) (options : List (List (Fin d × Rat))) (x : Point Rat d) : Bool :=
  let listed (y : Point Rat d) := options.contains (sparse y)
  listed x || mixtures.any fun (y, parts) =>
    same y x && (parts.map (·.1)).sum = 1 && parts.all (fun part => 0 < part.1 && listed part.2) &&
      (dotSigns each fun i => mixed parts i + -1 * x i).within (weak up !up)

theorem outdone_le {each : Signs} (signs : ∀ i, each.Hold (p i)) {mixtures up options x} (h : outdone each mixtures up (vectors options) x) :
    facing up (dot x p) ≤ best up (options.map (seen p)) := by
  have listed {y} (h : (vectors options).contains (sparse y)) : facing up (dot y p) ≤ best up (options.map (seen p)) := by
    obtain ⟨o, m, e⟩ := List.mem_map.1 (List.contains_iff_mem.1 h)
    rw [dot_sparse, ← e, ← dot_sparse]
    exact le_greatest (List.mem_map_of_mem (f := seen p) m) fun o => facing up o.utility
  simp only [outdone, Bool.or_eq_true, List.any_eq_true, List.all_eq_true, Bool.and_eq_true, same_iff, decide_eq_true_eq] at h
  obtain h | ⟨⟨_, parts⟩, -, ⟨⟨-, total⟩, each⟩, lead⟩ := h
  · exact listed h
  have a := mixed_le fun part m => ⟨(each part m).1, listed (each part m).2⟩
  have b := (dotSigns_hold signs _).within lead
  rw [total, embed_one, Semiring.one_mul] at a
  rw [dot_added, dot_scaled, embed_neg, embed_one] at b
  refine Std.le_trans ?_ a
  clear listed each signs a lead
  cases up <;> simp [facing, Hold, weak] at b ⊢ <;> grind

/-- The first vector of x's mixture, if that alone outdoes x; or else x. -/
def raised (each : Signs) (mixtures : Mixtures d) (x : Point Rat d) : Point Rat d :=
  (((mixtures.reverse.find? (same ·.1 x)).bind (·.2.head?)).map (·.2) |>.filter fun y =>
    !(dotSigns each fun i => y i + -1 * x i).negative).getD x

theorem le_raised {each : Signs} (signs : ∀ i, each.Hold (p i)) (mixtures x) : dot x p ≤ dot (raised each mixtures x) p := by
  unfold raised
  cases e : Option.filter _ _ with
  | none => exact Std.le_refl _
  | some y =>
    have := (dotSigns_hold signs fun i => y i + -1 * x i).nonneg (by simpa using (Option.filter_eq_some_iff.1 e).2)
    rw [dot_added, dot_scaled, embed_neg, embed_one] at this
    clear e signs; simp only [Option.getD_some]; grind

/-- From the scene at ψ·θ to that at θ. -/
def bridge (P : Problem d f) (mixtures : Mixtures d) (ψ : Perm d) : Bridge (d + f) :=
  let beats := outdone (coordinateSigns P) mixtures
  { inside := fun s t => lies ψ .one (setOf P s) (setOf P t)
    around := fun s t => lies .one ψ (setOf P t) (setOf P s)
    keeps := fun i => (widen f ψ).back i = i
    reached := fun up s t =>
      let others := vectors (setOf P t)
      !(setOf P s).isEmpty && (setOf P s).all fun o => beats up others (ψ.inv.move o.vector)
    below := fun s t => !mixtures.isEmpty && lies .one .one
      ((setOf P s).map fun o => { o with vector := raised (coordinateSigns P) mixtures (ψ.inv.move o.vector) }) (setOf P t)
    rivals := fun up =>
      let B := vectors (setOf P .B)
      let C := vectors P.options
      P.options.all fun o => beats up B o.vector || beats up C (ψ.move o.vector) }

theorem bridge_spans (here : Allowed P v p) (there : Allowed P v (ψ.move p)) (mixtures) :
    (bridge P mixtures ψ).Spans (scene P.options P.options v (ψ.move p)) (scene P.options P.options v p) := by
  refine ⟨⟨fun _ _ h => lies_inside h p, fun _ _ h => lies_inside h p, fun i h => ?_, fun up s t h => ?_, fun s t h => ?_⟩, fun up h => ?_⟩
  · simp only [scene, extend_move]; exact congrArg _ (of_decide_eq_true h).symm
  · obtain ⟨some, each⟩ := Bool.and_eq_true_iff.1 h
    refine greatest_le (by simpa [scene, setOf] using some) (List.forall_mem_map.2 fun o m => ?_)
    rw [seen, dot_move]; exact outdone_le (coordinateSigns_hold here) (List.all_eq_true.1 each o m)
  · refine ⟨(setOf P s).map fun o => (seen (ψ.move p) o, dot (raised (coordinateSigns P) mixtures (ψ.inv.move o.vector)) p),
      by rw [List.map_map]; rfl, List.forall_mem_map.2 fun o _ => ?_, ?_⟩
    · rw [seen, dot_move]; exact le_raised (coordinateSigns_hold here) ..
    · have := lies_inside (Bool.and_eq_true_iff.1 h).2 p
      rw [List.map_map] at this ⊢; exact this
  · refine List.forall_mem_map.2 fun o m => (Bool.or_eq_true_iff.1 (List.all_eq_true.1 h o m)).imp
      (outdone_le (coordinateSigns_hold here)) fun h => ?_
    have := outdone_le (coordinateSigns_hold there) h
    rwa [dot_move, inv_move] at this

end ExactRetarget.Checker.Shape
